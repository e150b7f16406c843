# The Python that the tests run in and the package is built for.

if(BERTH_PYTHON OR BERTH_BUILD_TESTS)
  # Debian's is the one that sees the packages which tests/run installs, whatever comes first on the path.
  if(BERTH_BUILD_TESTS AND NOT DEFINED Python_EXECUTABLE AND EXISTS /usr/bin/python3)
    set(Python_EXECUTABLE /usr/bin/python3)
  endif()
  if(BERTH_PYTHON)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  else()
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  endif()
endif()
