# A project of someone else's. The tests copy it out of the tree, with a map.png, a mask.png and a recipe.toml.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

option(READER_ONLY "Use terrabake::tbk and nothing of the baker" OFF)

if(GIT_URL)
    if(READER_ONLY)
        set(TERRABAKE_BAKER OFF)
    endif()
    include(FetchContent)
    FetchContent_Declare(terrabake GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(terrabake)
elseif(READER_ONLY)
    find_package(terrabake 1.0 REQUIRED COMPONENTS tbk)
else()
    find_package(terrabake 1.0 REQUIRED)
endif()

# A shared library, as an engine's plug-in would be.
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE terrabake::tbk)
add_executable(reader reader.cpp)
target_link_libraries(reader PRIVATE plugin)

if(NOT READER_ONLY)
    add_executable(baker baker.cpp)
    target_link_libraries(baker PRIVATE terrabake::terrabake)

    terrabake_add_terrain(ground INPUT map.png OUTPUT assets/ground.tbk assets/ground.obj CONFIG recipe.toml
                          OPTIONS --mesh grid --grass-mask mask.png)
endif()
