cmake_minimum_required(VERSION 3.22)
project(ground_tool LANGUAGES CXX)

find_package(berth 1 REQUIRED)
add_executable(ground_tool main.cpp)
target_link_libraries(ground_tool PRIVATE berth::berth)
