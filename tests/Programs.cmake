# Tests that drive programs, in pytest.

# One test for the test_*.py of a folder. Further arguments are NAME=VALUE for its environment.
function(berth_add_python_tests folder)
  add_test(NAME ${folder} COMMAND Python::Interpreter -B -m pytest -q -s -rs -p no:cacheprovider ${folder}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment BERTH_BUILD_DIR=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_BINARY_DIR}/python ${ARGN})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

foreach(real float double)
  add_executable(mission_${real} firmware/mission.c firmware/host.c)
  berth_configure(mission_${real})
  target_compile_definitions(mission_${real} PRIVATE USE_${real})
  target_link_libraries(mission_${real} PRIVATE berth::c)
  set_target_properties(mission_${real} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
endforeach()

berth_add_python_tests(cli BERTH_PROGRAM=$<TARGET_FILE:berth_cli> BERTH_SHARED_DIR=${BERTH_SHARED_DIR})
berth_add_python_tests(docs)
berth_add_python_tests(examples)
berth_add_python_tests(firmware)
berth_add_python_tests(launcher)
berth_add_python_tests(package)
if(BERTH_PYTHON)
  berth_add_python_tests(python)
endif()
# These compile programs of their own, so a sanitized build has nothing to learn from them.
set_tests_properties(firmware launcher package PROPERTIES LABELS unsanitized COST 100)
set_tests_properties(docs PROPERTIES LABELS unsanitized)  # Its examples import the Python package.
