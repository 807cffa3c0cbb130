# What terrabake.exe needs beyond the baker's build for any system.

set(stack_bytes 8388608)  # As on Linux.
if(MSVC)
    target_sources(terrabake_cli PRIVATE ${CMAKE_CURRENT_LIST_DIR}/program.manifest)
    target_link_options(terrabake_cli PRIVATE /STACK:${stack_bytes})
    return()
endif()

enable_language(RC)
target_sources(terrabake_cli PRIVATE ${CMAKE_CURRENT_LIST_DIR}/program.rc)
target_link_options(terrabake_cli PRIVATE LINKER:--stack=${stack_bytes})
set(widening _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
set(utf8_paths ${CMAKE_CURRENT_LIST_DIR}/mingw_utf8_paths.cpp)
target_sources(terrabake_cli PRIVATE ${utf8_paths})
set_source_files_properties(${utf8_paths} TARGET_DIRECTORY terrabake_cli
                            PROPERTIES COMPILE_DEFINITIONS widen_utf8=__wrap_${widening})
target_link_options(terrabake_cli PRIVATE LINKER:--wrap=${widening})

# GNU's linker takes half a minute over this program. Debian's MinGW ignores -fuse-ld, so LLVM's stands in for collect2.
find_program(TERRABAKE_LLD ld.lld)
if(TERRABAKE_LLD)
    file(GENERATE OUTPUT linker/collect2 CONTENT "#!/bin/sh\nexec '${TERRABAKE_LLD}' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    target_link_options(terrabake_cli PRIVATE -B${PROJECT_BINARY_DIR}/linker -fno-use-linker-plugin)
endif()
# The viewer's scripts build `all`, and need not wait for the baker.
set_target_properties(terrabake_cli PROPERTIES EXCLUDE_FROM_ALL ON)

# GCC keeps AVX's registers on a stack that Windows does not align for them.
foreach(module ${baker_modules})
    get_target_property(links terrabake_${module} LINK_LIBRARIES)
    if("hwy::hwy" IN_LIST links)
        target_compile_options(terrabake_${module} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endforeach()

if(TERRABAKE_QUICK)
    # With so little optimising, a third of each module's time would go into the same headers.
    set(headers algorithm array chrono filesystem fmt/format.h fstream functional glm/glm.hpp map memory mutex optional
                set span tbb/parallel_for.h vector)
    list(TRANSFORM headers REPLACE ".+" "<\\0>")
    target_precompile_headers(terrabake_field PRIVATE ${headers})
    list(FILTER baker_modules EXCLUDE REGEX "^(field|platform|vegetation|world|world_view)$")
    foreach(module ${baker_modules} tbk_writer)
        target_link_libraries(terrabake_${module} PRIVATE TBB::tbb)
        target_precompile_headers(terrabake_${module} REUSE_FROM terrabake_field)
    endforeach()
endif()
