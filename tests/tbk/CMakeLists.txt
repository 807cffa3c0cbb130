terrabake_test(tbk terrabake_tbk_writer terrabake_mesh)
target_compile_definitions(tbk_tests PRIVATE FROZEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/frozen")

add_executable(decode_bench decode_bench.cpp)
terrabake_configure(decode_bench)
target_link_libraries(decode_bench PRIVATE terrabake_tbk)
