# What the tests in this folder run beside terrabake.exe.
if(NOT TERRABAKE_BAKER)
    return()
endif()

add_executable(bystander EXCLUDE_FROM_ALL bystander.cpp)
terrabake_configure(bystander)
target_link_libraries(bystander PRIVATE terrabake_core)
target_link_options(bystander PRIVATE -municode)

# A gdal.dll with none of GDAL's functions, and a library that it needs.
add_library(needed SHARED EXCLUDE_FROM_ALL needed.c)
add_library(gdal SHARED EXCLUDE_FROM_ALL hollow_gdal.c)
target_link_libraries(gdal PRIVATE needed)
set_target_properties(bystander gdal needed PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/beside)

add_custom_target(baker_tests DEPENDS terrabake_cli terrabake-viewer bystander gdal)
