# terrabake_add_terrain(<target> INPUT <file> [OUTPUT <file>...] [CONFIG <file.toml>] [OPTIONS <flag>...])
#
# Adds a target to `all` that bakes INPUT, and bakes it again when the program, the options or any file that the bake
# drew on changes. INPUT, CONFIG and paths in OPTIONS start from the current source folder, and OUTPUT from the current
# build folder; it defaults to <target>.tbk. The target's TERRABAKE_OUTPUTS property lists the outputs' full paths.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(terrabake_add_terrain target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "INPUT;CONFIG" "OUTPUT;OPTIONS")
    if(NOT DEFINED arg_INPUT OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Write terrabake_add_terrain(<target> INPUT <file> [OUTPUT <file>...] "
                            "[CONFIG <file.toml>] [OPTIONS <flag>...])")
    endif()

    # A cross build, or one of the reader alone, bakes with the program that is installed on this machine.
    if(TARGET terrabake::cli AND NOT CMAKE_CROSSCOMPILING AND NOT TERRABAKE_PROGRAM)
        set(program terrabake::cli)
    else()
        find_program(TERRABAKE_PROGRAM terrabake NO_CMAKE_FIND_ROOT_PATH REQUIRED)
        set(program "${TERRABAKE_PROGRAM}")
    endif()

    if(NOT DEFINED arg_OUTPUT)
        set(arg_OUTPUT "${target}.tbk")
    endif()
    set(outputs "")
    set(folders "")
    set(flags ${arg_OPTIONS})
    foreach(output IN LISTS arg_OUTPUT)
        cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
        cmake_path(GET output PARENT_PATH folder)
        list(APPEND outputs "${output}")
        list(APPEND folders "${folder}")
        list(APPEND flags -o "${output}")
    endforeach()
    cmake_path(ABSOLUTE_PATH arg_INPUT NORMALIZE OUTPUT_VARIABLE input)
    if(DEFINED arg_CONFIG)
        cmake_path(ABSOLUTE_PATH arg_CONFIG NORMALIZE)
        list(APPEND flags --config "${arg_CONFIG}")
    endif()

    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.terrabake.d")
    add_custom_command(OUTPUT ${outputs}
                       COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
                       COMMAND "${program}" bake "${input}" ${flags} --depfile "${depfile}" --quiet
                       DEPENDS "${program}" "${input}"
                       DEPFILE "${depfile}"
                       WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                       COMMENT "Baking ${target}"
                       VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${outputs})
    set_target_properties(${target} PROPERTIES TERRABAKE_OUTPUTS "${outputs}")
endfunction()

cmake_policy(POP)
