find_package(ICU 69 REQUIRED COMPONENTS i18n uc)
find_library(DBLIB sybdb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/scd_core/embedded/")
add_library(scd_core STATIC ${sources})
target_include_directories(scd_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(scd_core PUBLIC fmt::fmt Threads::Threads PRIVATE OpenSSL::Crypto
                      ICU::i18n ICU::uc ${DBLIB})

add_subdirectory(embedded)
