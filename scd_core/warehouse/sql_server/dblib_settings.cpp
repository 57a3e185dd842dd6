#include "scd_core/warehouse/sql_server/dblib_settings.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "scd_core/values/error.hpp"
#include "scd_core/warehouse/sql_server/dblib_values.hpp"

namespace scd::dblib {

void ignore_environment() {
    for (const char* name : {"TDSHOST", "TDSPORT", "TDSVER"}) {
        unsetenv(name);
    }
}

const char* describe_server(const std::string& host, int port) {
    constexpr const char* server = "scd-gateway";
    static const int file = memfd_create("freetds.conf", MFD_CLOEXEC);
    const std::string settings = fmt::format("[{}]\nhost = {}\nport = {}\n", server, host, port);
    if (ftruncate(file, 0) != 0 || pwrite(file, settings.data(), settings.size(), 0) != std::ssize(settings)) {
        fail("The gateway cannot write FreeTDS's settings.");
    }
    dbsetifile(fmt::format("/proc/self/fd/{}", file).data());
    return server;
}

}  // namespace scd::dblib
