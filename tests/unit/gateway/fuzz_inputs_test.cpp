#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "tests/fuzz/targets.hpp"

TEST_CASE("gateway: the saved fuzzer inputs do no harm") {
    using namespace scd;
    for (const auto& [folder, target] :
         {std::pair("tds_messages", &fuzz::tds_messages), std::pair("smp", &fuzz::smp),
          std::pair("batch", &fuzz::batch), std::pair("definition", &fuzz::definition)}) {
        int replayed = 0;
        for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(SCD_FUZZ_INPUTS) / folder)) {
            std::ifstream file(entry.path(), std::ios::binary);
            const Bytes input{std::istreambuf_iterator<char>(file), {}};
            const auto run = target;
            const std::string path = entry.path();
            INFO(path);
            CHECK_NOTHROW(run(input));
            ++replayed;
        }
        CHECK(replayed > 0);
    }
}
