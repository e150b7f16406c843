# `cpack` in a build folder makes a tarball and a .deb of all that is installed.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR berth)
set(CPACK_PACKAGE_CONTACT "The berth project" CACHE STRING "The maintainer that packages name")
set(CPACK_PACKAGE_DESCRIPTION "A program, a C++ library and a C API that keep a spacecraft's mass tree and propagate
its orbit and attitude through staging, docking and deployment.")
set(CPACK_PACKAGE_FILE_NAME berth-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES /\\.git ^${PROJECT_SOURCE_DIR}/build ^${PROJECT_SOURCE_DIR}/results/ __pycache__)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The program runs without these. Building against the libraries takes them.
file(STRINGS cmake/packages.txt lines REGEX "^program ")
string(REGEX MATCHALL "[^ ;]+-dev" development_packages "${lines}")
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
