# Libraries that tests put between the program and its GPU. They are built into tests/gpu/shims.
find_library(LAVAPIPE_LIBRARY vulkan_lvp)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h)
if(NOT LAVAPIPE_LIBRARY OR NOT VULKAN_INCLUDE_DIR)
    return()
endif()

# NAME.json is what VK_DRIVER_FILES takes.
function(add_driver_manifest name library)
    file(GENERATE OUTPUT ${name}.json CONTENT
         "{\"file_format_version\": \"1.0.1\", \"ICD\": {\"api_version\": \"1.3.0\", \"library_path\": \"${library}\"}}")
endfunction()

function(add_shim name source)
    add_library(${name} MODULE ${source})
    rumple_configure(${name})
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET default PREFIX "")
    target_include_directories(${name} SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${WGPU_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(test_gpu ${name})
endfunction()

add_shim(shader_tap shader_tap.cpp)
add_driver_manifest(software ${LAVAPIPE_LIBRARY})
foreach(kind discrete integrated)
    string(TOUPPER ${kind} type)
    add_shim(${kind}_driver faulty_driver.cpp)
    target_compile_definitions(${kind}_driver PRIVATE
        LAVAPIPE="${LAVAPIPE_LIBRARY}" TEST_GPU_NAME="Faulty ${kind}"
        TEST_GPU_TYPE=VK_PHYSICAL_DEVICE_TYPE_${type}_GPU)
    add_driver_manifest(${kind} $<TARGET_FILE:${kind}_driver>)
endforeach()
target_compile_definitions(test_gpu PRIVATE RUMPLE_SHIMS="${CMAKE_CURRENT_BINARY_DIR}")
