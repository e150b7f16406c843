find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_executable(berth_cli)
berth_configure(berth_cli)
berth_add_folders(berth_cli berth)
set_target_properties(berth_cli PROPERTIES OUTPUT_NAME berth)
target_compile_options(berth_cli PRIVATE -O1)  # Nothing here is hot, and the option parser is slow to optimise.
target_link_libraries(berth_cli PRIVATE berth::berth CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
