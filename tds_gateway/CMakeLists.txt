find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tds_gateway STATIC ${sources})
target_compile_definitions(tds_gateway PUBLIC SCD_VERSION="${PROJECT_VERSION}")
# GCC 12 misreads the allocator of Asio's coroutine frames.
target_compile_options(tds_gateway PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
target_link_libraries(tds_gateway PUBLIC scd_core OpenSSL::SSL Boost::headers PRIVATE CLI11::CLI11 spdlog::spdlog)

add_executable(scd-gateway main.cpp)
target_link_libraries(scd-gateway PRIVATE tds_gateway)
