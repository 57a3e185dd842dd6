#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    scd::fuzz::definition({data, size});
    return 0;
}
