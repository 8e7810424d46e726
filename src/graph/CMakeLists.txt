rumple_find_package(nlohmann_json)
rumple_find_package(zstd)

rumple_layer(graph PUBLIC rumple_world rumple_formats
                   PRIVATE nlohmann_json::nlohmann_json FastFloat::fast_float zstd::libzstd_shared
                   EXCLUDE device_chain.cpp no_device_chain.cpp)

# Each file in nodes/ is a type of node. The list names them all, so no linker can drop one.
file(GLOB node_files CONFIGURE_DEPENDS nodes/*.cpp)
set(node_declarations "")
set(node_entries "")
foreach(file IN LISTS node_files)
    cmake_path(GET file STEM name)
    string(APPEND node_declarations "NodeType ${name}_node();\n")
    string(APPEND node_entries "        ${name}_node(),\n")
endforeach()

# Each file in examples/ goes into the program, so that it runs from anywhere.
rumple_embed(example_entries ${PROJECT_SOURCE_DIR}/examples/*.json STEM)

configure_file(bundled.cpp.in bundled.cpp @ONLY)
target_sources(rumple_graph PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/bundled.cpp)

set(patterns "")
foreach(layer IN LISTS layers)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/src/${layer}/*.h ${PROJECT_SOURCE_DIR}/src/${layer}/*.cpp)
    if(layer STREQUAL graph)
        break()
    endif()
endforeach()
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS ${patterns} ${PROJECT_SOURCE_DIR}/include/*.h)
list(JOIN engine_sources "\n" lines)
file(CONFIGURE OUTPUT engine_sources.txt CONTENT "@lines@" @ONLY)
add_custom_command(
    OUTPUT engine_digest.cpp
    COMMAND ${CMAKE_COMMAND} -DLIST=engine_sources.txt -DOUTPUT=engine_digest.cpp
            "-DSETTINGS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}"
            -P ${PROJECT_SOURCE_DIR}/cmake/engine_digest.cmake
    DEPENDS ${engine_sources} VERBATIM)
target_sources(rumple_graph PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/engine_digest.cpp)

if(RUMPLE_GPU)
    target_link_libraries(rumple_graph PRIVATE rumple_gpu)
    set_source_files_properties(simulation/devices.cpp PROPERTIES COMPILE_DEFINITIONS RUMPLE_GPU)
    target_sources(rumple_graph PRIVATE device_chain.cpp)
else()
    target_sources(rumple_graph PRIVATE no_device_chain.cpp)
endif()
