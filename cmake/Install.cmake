include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/terrabake)

# Installs terrabake_MODULE for each module, as the part of the package that find_package calls `component`.
function(terrabake_install_modules component)
    foreach(module ${ARGN})
        # These are headers alone and appear in no installed header, so a user of the library needs neither.
        get_target_property(links terrabake_${module} INTERFACE_LINK_LIBRARIES)
        list(TRANSFORM links REPLACE "^(.*(glm|nlohmann_json)::.*)$" "$<BUILD_INTERFACE:\\1>")
        set_target_properties(terrabake_${module} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}")
        install(TARGETS terrabake_${module} EXPORT terrabake-${component}
                ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/terrabake
                INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endforeach()
    install(EXPORT terrabake-${component} NAMESPACE terrabake:: DESTINATION ${package_folder})
endfunction()

terrabake_install_modules(tbk core tbk)
install(FILES include/terrabake/error.h include/terrabake/tbk.h include/terrabake/terrain.h include/terrabake/world.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/terrabake)

configure_package_config_file(cmake/terrabakeConfig.cmake.in package/terrabakeConfig.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
# A program that asks for an older release works with this one.
write_basic_package_version_file(package/terrabakeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/terrabakeConfig.cmake
              ${PROJECT_BINARY_DIR}/package/terrabakeConfigVersion.cmake cmake/AddTerrain.cmake
        DESTINATION ${package_folder})

if(NOT TERRABAKE_BAKER)
    return()
endif()

list(REMOVE_ITEM baker_modules deploy)
terrabake_install_modules(terrabake ${baker_modules} tbk_writer)
# Building the program is then enough for installing, even where it does not link every module.
foreach(module ${baker_modules})
    add_dependencies(terrabake_cli terrabake_${module})
endforeach()
install(FILES include/terrabake/bake.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/terrabake)
install(TARGETS terrabake_cli EXPORT terrabake-cli)
install(EXPORT terrabake-cli NAMESPACE terrabake:: DESTINATION ${package_folder})

install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/terrabake PATTERN baked EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# cli/CMakeLists.txt makes these with the program.
if(NOT CMAKE_CROSSCOMPILING)
    set(made ${PROJECT_BINARY_DIR}/cli)
    install(FILES ${made}/terrabake.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${made}/terrabake.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
            RENAME terrabake)
    install(FILES ${made}/_terrabake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
    install(FILES ${made}/terrabake.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/DebianPackage.cmake)
endif()
