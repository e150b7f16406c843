find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ERFA REQUIRED IMPORTED_TARGET erfa)

add_library(berth_library STATIC)
add_library(berth::berth ALIAS berth_library)
set_target_properties(berth_library PROPERTIES OUTPUT_NAME berth POSITION_INDEPENDENT_CODE ON)
berth_configure(berth_library)
target_compile_options(berth_library PRIVATE -fno-semantic-interposition)
target_compile_definitions(berth_library PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
berth_add_unit(berth_library models support shapes mechanism environment validation)
berth_add_unit(berth_library flights sim sweep)
berth_add_unit(berth_library inputs io/text io/environment io/parts io/scenario)
berth_add_unit(berth_library outputs io/results io/logs io/sweep io/report)
set_source_files_properties(environment/detail/harmonics_kernel.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -ffp-contract=fast)
target_link_libraries(berth_library
  PUBLIC berth::core
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml tinyobjloader::tinyobjloader PkgConfig::ERFA
          Threads::Threads)
include(io/report/page.cmake)
