# Compiles text files into a target, so that an installed berth needs nothing from the checkout.
#
# berth_embed(TARGET NAME FILE...) writes embedded/NAME.inc, in which each file is one {"file name", "its text"} pair.
# Include it inside the braces of an array.
function(berth_embed target name)
  set(pairs "")
  foreach(path IN LISTS ARGN)
    get_filename_component(path ${path} ABSOLUTE)
    get_filename_component(file_name ${path} NAME)
    file(READ ${path} text)
    string(APPEND pairs "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  # Written aside and copied, so that nothing is rebuilt unless a file has changed.
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  file(WRITE ${output}.next "${pairs}")
  file(COPY_FILE ${output}.next ${output} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
