find_package(CURL 7.77 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

terrabake_module(deploy terrabake_core terrabake_tbk)
if(WIN32)
    target_link_libraries(terrabake_deploy PRIVATE CURL::libcurl)
    target_compile_definitions(terrabake_deploy PRIVATE TERRABAKE_LINKS_LIBCURL)
else()
    # libcurl is loaded when it is first needed (see libcurl.h), so only its headers are used here.
    target_include_directories(terrabake_deploy SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
endif()
target_link_libraries(terrabake_deploy PRIVATE terrabake_platform nlohmann_json::nlohmann_json PkgConfig::minizip)
