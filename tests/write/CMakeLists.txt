terrabake_test(write terrabake_write terrabake_scatter terrabake_mesh)

# scripts/test.sh installs Khronos's validator here.
set(validator ${PROJECT_SOURCE_DIR}/build/node_modules/gltf-validator)
find_program(NODE_PROGRAM node)
add_test(NAME gltf_validator
         COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/validate_glb.cjs $<TARGET_FILE:terrabake_cli> ${validator}
                 ${PROJECT_SOURCE_DIR}/data/mountain.obj)
if(NOT NODE_PROGRAM OR NOT EXISTS ${validator})
    set_tests_properties(gltf_validator PROPERTIES DISABLED ON)
endif()

# three.js has meshopt's decoder.
set(node_modules ${PROJECT_SOURCE_DIR}/build/node_modules)
find_program(GLTFPACK_PROGRAM gltfpack)
add_test(NAME small_glb COMMAND ${NODE_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/small_glb.mjs $<TARGET_FILE:terrabake_cli>
                                ${node_modules} ${PROJECT_SOURCE_DIR}/data)
if(NOT NODE_PROGRAM OR NOT GLTFPACK_PROGRAM OR NOT EXISTS ${node_modules}/three)
    set_tests_properties(small_glb PROPERTIES DISABLED ON)
endif()
