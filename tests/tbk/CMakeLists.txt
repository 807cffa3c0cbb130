terrabake_test(tbk terrabake_tbk_writer terrabake_mesh)
target_compile_definitions(tbk_tests PRIVATE FROZEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/frozen")

foreach(bench decode_bench queries_bench)
    add_executable(${bench} ${bench}.cpp)
    terrabake_configure(${bench})
    target_link_libraries(${bench} PRIVATE terrabake_tbk)
endforeach()
