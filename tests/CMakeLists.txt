find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

set(BERTH_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Other people's files, which some tests read in place and skip without")

add_library(berth_test_helpers OBJECT)
berth_configure(berth_test_helpers)
berth_add_folders(berth_test_helpers helpers)
target_include_directories(berth_test_helpers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(berth_test_helpers
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BERTH_SHARED_DIR="${BERTH_SHARED_DIR}")
target_link_libraries(berth_test_helpers PUBLIC berth::core doctest::doctest fmt::fmt)

# One program, test_<name>, for the tests in a folder. Further arguments are the libraries that it links.
function(berth_add_tests folder)
  string(MAKE_C_IDENTIFIER "test_${folder}" name)
  add_executable(${name})
  berth_configure(${name})
  berth_add_folders(${name} ${folder})
  target_compile_options(${name} PRIVATE -O1)  # Tests take longer to compile than to run.
  target_link_libraries(${name} PRIVATE berth_test_helpers ${ARGN})
  add_test(NAME ${folder} COMMAND ${name})
endfunction()

berth_add_tests(core)
berth_add_tests(io_text berth::berth nlohmann_json::nlohmann_json)
berth_add_tests(sim berth::berth)
berth_add_tests(c berth::c)
include(Programs.cmake)
berth_add_tests(mechanism berth::berth)
berth_add_tests(sweep berth::berth)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GEOGRAPHICLIB REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(ERFA REQUIRED IMPORTED_TARGET erfa)
berth_add_tests(environment berth::berth PkgConfig::GEOGRAPHICLIB PkgConfig::ERFA)
berth_add_tests(io_environment berth::berth nlohmann_json::nlohmann_json)
berth_add_tests(validation berth::berth)
berth_add_tests(io/logs berth::berth)
berth_add_tests(shapes berth::berth)
berth_add_tests(io/parts berth::berth)

# Only the preset "fuzz" links this with libFuzzer. Elsewhere it is compiled, so that it is checked and cannot go stale.
add_library(fuzz_entry OBJECT fuzz/fuzz_parsers.cpp)
berth_configure(fuzz_entry)
target_compile_options(fuzz_entry PRIVATE -O0)
target_link_libraries(fuzz_entry PUBLIC berth::berth)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers)
  target_link_libraries(fuzz_parsers PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()
