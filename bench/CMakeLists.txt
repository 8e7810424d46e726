add_executable(water_substep water_substep.cpp)
target_link_libraries(water_substep PRIVATE rumple_water)

add_executable(running_world running_world.cpp)
target_link_libraries(running_world PRIVATE rumple_world)

if(TARGET rumple_formats)
    add_executable(stray_points stray_points.cpp)
    target_link_libraries(stray_points PRIVATE rumple_formats)
endif()

if(TARGET rumple_gpu AND TARGET rumple_graph)
    add_executable(gpu_kernels gpu_kernels.cpp)
    target_link_libraries(gpu_kernels PRIVATE rumple_graph rumple_gpu)
endif()
