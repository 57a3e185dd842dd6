#pragma once

#include <map>

#include "tds_gateway/tds/bytes.hpp"

// MS-TDS 2.2.6.5.
namespace scd::tds {

enum class PreloginOption : uint8_t { Version, Encryption, Instance, Thread, Mars, Trace, FederatedAuthentication };
enum class Encryption : uint8_t { Off, On, NotSupported, Required };

// The version that the gateway gives as its own: that of SQL Server 2022.
inline constexpr uint8_t product_version[] = {16, 0, 1000 / 256, 1000 % 256};

struct Prelogin {
    std::map<PreloginOption, Bytes> options;

    [[nodiscard]] bool is_on(PreloginOption option) const;
    [[nodiscard]] Encryption encryption() const;
};

Prelogin decode_prelogin(ByteView payload);
Bytes encode(const Prelogin& prelogin);

// What the gateway sends to a warehouse.
Prelogin prelogin_request(Encryption encryption, bool federated);

// Holds only options that the client sent, since ODBC hangs up on others. Agrees to MARS if asked.
Prelogin prelogin_answer(const Prelogin& request, Encryption encryption);

}  // namespace scd::tds
