# Kept out of bin/, where the viewer would load it in place of the real one.
add_library(faulty_d3d11 MODULE faulty_d3d11.c)
target_compile_options(faulty_d3d11 PRIVATE -Wall)
set_target_properties(faulty_d3d11 PROPERTIES PREFIX "" OUTPUT_NAME d3d11
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty)
