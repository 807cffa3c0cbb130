terrabake_test(scatter terrabake_scatter terrabake_mesh terrabake_write)

foreach(subject grass scatter)
    add_executable(${subject}_bench ${subject}_bench.cpp)
    terrabake_configure(${subject}_bench)
    target_include_directories(${subject}_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${subject}_bench PRIVATE terrabake_scatter terrabake_mesh)
endforeach()
