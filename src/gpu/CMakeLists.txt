if(EMSCRIPTEN)
    rumple_layer(gpu PUBLIC rumple_world)  # src/web has WebGPU's functions.
    return()
endif()

# wgpu-native ships no CMake package.
find_library(WGPU_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu REQUIRED)

rumple_layer(gpu PUBLIC rumple_world ${WGPU_LIBRARY} PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(rumple_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${WGPU_INCLUDE_DIR}>)
