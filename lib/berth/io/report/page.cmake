# Builds the report's page into the library. The scripts share one scope, in this order.
set(files elements numbers axes time_plot planet solids raster fleet scene mission comparison run_page suite_page
          sweep_page main)
list(TRANSFORM files APPEND .js)
list(APPEND files page.html style.css)
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_LIST_DIR}/page/)
berth_embed(berth_io report_page ${files})
