set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})

# The folder of src/platform that this system takes.
if(WIN32)
    set(TERRABAKE_SYSTEM windows)
else()
    set(TERRABAKE_SYSTEM posix)
endif()

# The settings that every target of ours shares.
function(terrabake_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    # Most of a compiler's or linter's time goes into headers, which it then reads once a target.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TERRABAKE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /bigobj /utf-8 /fp:precise $<$<BOOL:${TERRABAKE_WERROR}>:/WX>)
        return()
    endif()
    # A fused multiply-add rounds differently, and a bake must give the same bytes on every processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${TERRABAKE_WERROR}>:-Werror>)
    if(TERRABAKE_QUICK)
        target_compile_options(${target} PRIVATE -O1)
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY AND NOT WIN32)
        # An engine may link the libraries into a plug-in. The flag keeps such code as fast as a program's.
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(TERRABAKE_SANITIZE)
        # Those left out are slow to compile, and AddressSanitizer finds most of what they would.
        target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all
                               -fno-sanitize=null,object-size,vptr)
        target_link_options(${target} PUBLIC -fsanitize=address,undefined)
    endif()
endfunction()

# A static library terrabake_NAME of every source in the calling folder and below; further arguments are what it links.
function(terrabake_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(terrabake_${name} STATIC ${sources})
    terrabake_configure(terrabake_${name})
    target_link_libraries(terrabake_${name} PUBLIC ${ARGN})
endfunction()
