cmake_minimum_required(VERSION 3.22)
project(flight_app LANGUAGES C)

find_package(berth 1 REQUIRED COMPONENTS c)
add_executable(flight_app onboard_mass.c)
target_link_libraries(flight_app PRIVATE berth::c)
