cmake_minimum_required(VERSION 3.22)
project(estimator LANGUAGES CXX)

include(FetchContent)
set(BERTH_CORE_ONLY ON)
FetchContent_Declare(berth GIT_REPOSITORY ${BERTH_URL} GIT_TAG main)
FetchContent_MakeAvailable(berth)

add_executable(estimator main.cpp)
target_link_libraries(estimator PRIVATE berth::core)
