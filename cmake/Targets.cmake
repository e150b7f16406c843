# Settings shared by every target of this project. None of them reaches a user's own targets.

function(berth_configure target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${BERTH_WARNINGS_AS_ERRORS}>:-Werror>
    # GCC 12 sees an overlap that is not there in "text" + std::string (its bug 105329).
    $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-Wno-restrict>
    # No fused multiply-add unless it is asked for, so that scalar and vector code round alike.
    -ffp-contract=off -fno-math-errno)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BERTH_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Adds the sources under each folder to the target. A folder is one unity file.
function(berth_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    target_sources(${target} PRIVATE ${sources})
    if(sources)
      set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
