cmake_minimum_required(VERSION 4.4)
project(scd-gateway VERSION 0.5.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "This needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "See docs/install.md.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# Most of a file's compile time goes to the same few headers, so a folder's files are compiled together.
option(CMAKE_UNITY_BUILD "Compile several source files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
option(SCD_WERROR "Treat compiler warnings as errors" OFF)
option(SCD_TESTS "Build the unit tests" ON)
option(SCD_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
set(SCD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${SCD_WERROR}>:-Werror>)

if(SCD_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SCD_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${SCD_SANITIZE} -fno-sanitize-recover=undefined -fno-omit-frame-pointer
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SCD_SANITIZE})
else()
  # The system's C++ runtime may be older than the compiler's. Ours is kept private, so the system's libraries use theirs.
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(scd_core)
add_subdirectory(tds_gateway)
add_subdirectory(packaging)
if(SCD_TESTS)
  add_subdirectory(tests)
endif()
