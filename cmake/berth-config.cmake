# find_package(berth) gives berth::core, berth::c and berth::berth, as far as they are installed.
# With COMPONENTS it gives only those named: core needs Eigen alone, and c needs nothing.
include(CMakeFindDependencyMacro)

set(_berth_wanted ${berth_FIND_COMPONENTS})
if(NOT _berth_wanted)
  set(_berth_wanted core c berth)
endif()

if("c" IN_LIST _berth_wanted)
  include("${CMAKE_CURRENT_LIST_DIR}/c-targets.cmake")
  set(berth_c_FOUND TRUE)
endif()

if("core" IN_LIST _berth_wanted OR "berth" IN_LIST _berth_wanted)
  find_dependency(Eigen3 3.4 NO_MODULE)
  include("${CMAKE_CURRENT_LIST_DIR}/core-targets.cmake")
  set(berth_core_FOUND TRUE)
endif()

if("berth" IN_LIST _berth_wanted AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/berth-targets.cmake")
  find_dependency(fmt)
  find_dependency(nlohmann_json)
  find_dependency(pugixml)
  find_dependency(tinyobjloader)
  find_dependency(Threads)
  find_dependency(PkgConfig)
  pkg_check_modules(ERFA REQUIRED QUIET IMPORTED_TARGET erfa)
  include("${CMAKE_CURRENT_LIST_DIR}/berth-targets.cmake")
  set(berth_berth_FOUND TRUE)
endif()

foreach(_berth_component IN LISTS berth_FIND_COMPONENTS)
  if(berth_FIND_REQUIRED_${_berth_component} AND NOT berth_${_berth_component}_FOUND)
    set(berth_FOUND FALSE)
    set(berth_NOT_FOUND_MESSAGE "The component '${_berth_component}' is not installed. A whole berth has core, c and berth.")
  endif()
endforeach()
unset(_berth_wanted)
