# Only the program and the tests link this.
find_package(SQLite3 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(scd_embedded STATIC ${sources})
target_link_libraries(scd_embedded PUBLIC scd_warehouse PRIVATE SQLite3::SQLite3 OpenSSL::Crypto)
