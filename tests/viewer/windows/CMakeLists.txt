add_library(faulty_d3d11 MODULE faulty_d3d11.c)
target_compile_options(faulty_d3d11 PRIVATE -Wall)
# As long a name as d3d11.dll.
set_target_properties(faulty_d3d11 PROPERTIES PREFIX "" OUTPUT_NAME fault
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty)
