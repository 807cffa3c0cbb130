# Gives WebP::webp. vcpkg's libwebp has a CMake package, and Debian 12's has none.
find_package(WebP CONFIG QUIET)
if(WebP_FOUND OR TARGET WebP::webp)
    set(WebP_FOUND TRUE)
    return()
endif()

find_path(WebP_INCLUDE_DIR webp/decode.h)
find_library(WebP_LIBRARY webp)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WebP REQUIRED_VARS WebP_LIBRARY WebP_INCLUDE_DIR)
if(WebP_FOUND)
    add_library(WebP::webp UNKNOWN IMPORTED)
    set_target_properties(WebP::webp PROPERTIES IMPORTED_LOCATION ${WebP_LIBRARY}
                                                INTERFACE_INCLUDE_DIRECTORIES ${WebP_INCLUDE_DIR})
endif()
