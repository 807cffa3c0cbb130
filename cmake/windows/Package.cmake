# A zip of the desktop viewer that runs where it is unpacked. scripts/package_viewer.sh makes it on Debian.
install(TARGETS terrabake-viewer RUNTIME DESTINATION .)
if(TARGET openxr_loader)
    install(TARGETS openxr_loader RUNTIME DESTINATION .)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/docs/viewer.md DESTINATION . RENAME README.md)
install(FILES ${PROJECT_SOURCE_DIR}/docs/hololens.md DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/docs/images/viewer.jpg ${PROJECT_SOURCE_DIR}/docs/images/headset.jpg
        DESTINATION images)
if(TERRABAKE_SAMPLE)
    install(FILES ${TERRABAKE_SAMPLE} DESTINATION . RENAME sample.tbk)
endif()

if(TERRABAKE_CROSS_DIR)
    # The libraries inside the program ask that their notices go with it.
    foreach(package fmtlib libjsoncpp libwebp libzstd meshoptimizer openxr-sdk-source)
        install(FILES ${TERRABAKE_CROSS_DIR}/src/${package}/debian/copyright DESTINATION notices RENAME ${package}.txt)
    endforeach()
    foreach(package libcli11-dev libglm-dev libstb-dev libxxhash-dev mingw-w64-common)
        # Slim container images leave these files out.
        file(REAL_PATH /usr/share/doc/${package}/copyright notice)
        install(FILES ${notice} DESTINATION notices RENAME ${package}.txt OPTIONAL)
    endforeach()
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME terrabake-viewer-${PROJECT_VERSION}-windows-x64)
set(CPACK_STRIP_FILES ON)
include(CPack)
