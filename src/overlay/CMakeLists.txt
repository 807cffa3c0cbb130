pkg_check_modules(harfbuzz REQUIRED IMPORTED_TARGET harfbuzz>=4)
pkg_check_modules(fribidi REQUIRED IMPORTED_TARGET fribidi)
find_file(TERRABAKE_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          DOC "The font that is compiled in, from Debian's fonts-dejavu-core" REQUIRED)

terrabake_module(overlay terrabake_core terrabake_field terrabake_material terrabake_mesh TBB::tbb)
target_link_libraries(terrabake_overlay PRIVATE PkgConfig::harfbuzz PkgConfig::fribidi terrabake_platform)
if(NOT TERRABAKE_CROSS_DIR AND harfbuzz_LINK_LIBRARIES MATCHES "libharfbuzz\\.so")
    # The linker then finds no use for it, and leaves it out.
    target_compile_definitions(terrabake_overlay PRIVATE TERRABAKE_LOADS_HARFBUZZ)
endif()

# The font becomes a string literal, which compiles far faster than a list of numbers.
set(font_text ${CMAKE_CURRENT_BINARY_DIR}/built_in_font.inc)
file(SHA256 ${TERRABAKE_FONT} font_digest)
if(NOT EXISTS ${font_text} OR NOT font_digest STREQUAL TERRABAKE_FONT_DIGEST)
    file(READ ${TERRABAKE_FONT} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(REPEAT "...." 500 piece)  # Visual Studio limits each piece of a literal.
    string(REGEX REPLACE "(${piece})" "\\1\"\n\"" escaped "${escaped}")
    file(WRITE ${font_text} "\"${escaped}\"\n")
    set(TERRABAKE_FONT_DIGEST ${font_digest} CACHE INTERNAL "")
endif()
target_include_directories(terrabake_overlay PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(TERRABAKE_INSTALL)
    # The font's licence asks that its notice go with every copy.
    include(GNUInstallDirs)
    install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}
            RENAME copyright.DejaVu OPTIONAL)
endif()
