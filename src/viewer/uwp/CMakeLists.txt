# The HoloLens app. scripts/package-hololens.ps1 builds it with Visual Studio, which packs and signs it.
# The cross build only checks it: MinGW links it for x64, and cmake/windows/uwp-arm64.cmake compiles it for ARM64.
if(NOT WINDOWS_STORE AND NOT TERRABAKE_CROSS_DIR)
    return()
endif()

set(TERRABAKE_PUBLISHER "CN=terrabake" CACHE STRING "The subject of the certificate that signs the HoloLens app")
set(TERRABAKE_SAMPLE "" CACHE FILEPATH "The .tbk that the HoloLens app shows until it is sent another")
set(TERRABAKE_OPENXR_LOADER "" CACHE FILEPATH "openxr_loader.dll for ARM64 UWP")

enable_language(C)
add_library(terrabake_uwp OBJECT main.cpp local_folder.c)
terrabake_configure(terrabake_uwp)
target_link_libraries(terrabake_uwp PUBLIC terrabake_headset windowsapp)

string(REPLACE "&" "&amp;" publisher_xml "${TERRABAKE_PUBLISHER}")
string(REPLACE "<" "&lt;" publisher_xml "${publisher_xml}")
string(REPLACE "\"" "&quot;" publisher_xml "${publisher_xml}")
include(${PROJECT_SOURCE_DIR}/cmake/windows/AppVersion.cmake)
terrabake_app_version(app_version)
configure_file(Package.appxmanifest.in Package.appxmanifest @ONLY)

add_executable(terrabake-hololens WIN32 ${CMAKE_CURRENT_BINARY_DIR}/Package.appxmanifest)
target_link_libraries(terrabake-hololens PRIVATE terrabake_uwp)
if(MINGW)
    target_link_options(terrabake-hololens PRIVATE -municode)
    return()
endif()

configure_file(${TERRABAKE_SAMPLE} sample.tbk COPYONLY)
set(beside_the_app ${CMAKE_CURRENT_BINARY_DIR}/sample.tbk ${TERRABAKE_OPENXR_LOADER})
file(GLOB logos Assets/*.png)
target_sources(terrabake-hololens PRIVATE ${beside_the_app} ${logos})
set_source_files_properties(${beside_the_app} ${logos} PROPERTIES VS_DEPLOYMENT_CONTENT 1)
set_source_files_properties(${logos} PROPERTIES VS_DEPLOYMENT_LOCATION Assets)
set_target_properties(terrabake-hololens PROPERTIES VS_WINDOWS_TARGET_PLATFORM_MIN_VERSION 10.0.18362.0)
