find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Kerberos REQUIRED IMPORTED_TARGET krb5-gssapi krb5)

# A library of the sources in FOLDERS, which may include only what it USES.
function(add_gateway_layer name)
  cmake_parse_arguments(layer "" "" "FOLDERS;USES;HIDES" ${ARGN})
  list(TRANSFORM layer_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${layer_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_compile_definitions(${name} PUBLIC SCD_VERSION="${PROJECT_VERSION}")
  # GCC misreads the allocator of Asio's coroutine frames and an empty std::optional, and takes a file in a unity build
  # for a header.
  target_compile_options(${name} PUBLIC
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_HIDES})
endfunction()

add_gateway_layer(gateway_tds FOLDERS tds USES scd_sql)
add_gateway_layer(gateway_transport FOLDERS transport USES gateway_tds OpenSSL::SSL Boost::headers)
add_gateway_layer(gateway_kerberos FOLDERS kerberos USES gateway_tds PkgConfig::Kerberos)
add_gateway_layer(gateway_catalog FOLDERS catalog USES scd_procedures)
add_gateway_layer(gateway_router FOLDERS router USES gateway_catalog gateway_tds scd_sql_server)
add_gateway_layer(gateway_service FOLDERS service USES gateway_router gateway_transport gateway_kerberos
                  HIDES spdlog::spdlog)
add_gateway_layer(gateway_session FOLDERS session USES gateway_service)
add_gateway_layer(gateway_doctor FOLDERS doctor USES gateway_session)
add_gateway_layer(gateway_program FOLDERS program USES gateway_doctor scd_embedded HIDES CLI11::CLI11)

add_executable(scd-gateway program/main.cpp)
target_link_libraries(scd-gateway PRIVATE gateway_program)

include(GNUInstallDirs)
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/scd-gateway)
target_compile_definitions(gateway_doctor PRIVATE SCD_DATA_FROM_PROGRAM="${data_from_program}")
