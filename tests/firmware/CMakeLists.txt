# A project of its own, as a flight team's would be. test_firmware.py builds it for the Cortex-M4F.
cmake_minimum_required(VERSION 3.22)
project(firmware LANGUAGES C CXX)

set(BERTH_CORE_ONLY ON)
add_subdirectory(../.. berth)

foreach(real float double)
  add_executable(mission_${real} mission.c board.c)
  target_compile_definitions(mission_${real} PRIVATE USE_${real})
  target_link_libraries(mission_${real} PRIVATE berth::c)
  target_link_options(mission_${real} PRIVATE -nostartfiles -Wl,--gc-sections -T${PROJECT_SOURCE_DIR}/board.ld)
  set_target_properties(mission_${real} PROPERTIES C_STANDARD 99 LINKER_LANGUAGE C)
endforeach()
