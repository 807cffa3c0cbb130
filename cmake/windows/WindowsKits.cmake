# The folder of the Windows SDKs. Their installer is a 32-bit program, and the registry's 64-bit view may name another
# folder or none. CMake's own query can choose the view only from 3.24.
function(terrabake_find_windows_kits result)
    execute_process(COMMAND reg query "HKLM\\SOFTWARE\\Microsoft\\Windows Kits\\Installed Roots" /v KitsRoot10 /reg:32
                    OUTPUT_VARIABLE answer ERROR_QUIET)
    set(folder "")
    if(answer MATCHES "REG_SZ +([^\r\n]*[^\r\n\\\\])")
        string(REPLACE "\\" "/" folder "${CMAKE_MATCH_1}")
    endif()
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()
