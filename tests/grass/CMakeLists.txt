terrabake_test(grass terrabake_grass terrabake_mesh)

add_executable(grass_bench grass_bench.cpp)
terrabake_configure(grass_bench)
target_include_directories(grass_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(grass_bench PRIVATE terrabake_grass terrabake_mesh)
