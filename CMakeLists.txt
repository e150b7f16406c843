cmake_minimum_required(VERSION 3.22)
project(berth VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Dynamics of spacecraft that stage, dock, deploy and burn propellant")

option(BERTH_CORE_ONLY "Build only berth::core and berth::c, which need nothing but Eigen" OFF)
option(BERTH_BUILD_TESTS "Build the tests and the examples" OFF)
option(BERTH_INSTALL "Make the rules that install and package berth" ${PROJECT_IS_TOP_LEVEL})
option(BERTH_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
option(BERTH_UNITY "Compile each folder as one file: quick from scratch, slow after an edit" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(lib)
if(NOT BERTH_CORE_ONLY)
  add_subdirectory(apps)
  if(BERTH_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
if(BERTH_INSTALL)
  include(cmake/Install.cmake)
endif()
