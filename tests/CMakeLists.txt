find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(rumple_test_support STATIC ${support_sources})
rumple_configure(rumple_test_support)
target_include_directories(rumple_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rumple_test_support PUBLIC rumple_geometry GTest::gtest_main GTest::gmock)

# It replaces `new`, which must not be inlined into the tests.
set_source_files_properties(world/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The folder tests/LAYER holds the tests of src/LAYER, and becomes the program test_LAYER.
foreach(layer IN LISTS layers)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    if(NOT RUMPLE_GPU)
        list(FILTER sources EXCLUDE REGEX /device_[a-z_]+.cpp)
    endif()
    if(sources)
        add_executable(test_${layer} ${sources})
        rumple_configure(test_${layer})
        target_link_libraries(test_${layer} PRIVATE rumple_${layer} rumple_test_support)
        gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST)
    endif()
endforeach()

if(TARGET test_graph AND TARGET rumple_gpu)
    target_link_libraries(test_graph PRIVATE rumple_gpu)
    target_link_libraries(test_render PRIVATE rumple_gpu)
endif()

if(TARGET test_gpu AND LINUX)
    add_subdirectory(gpu/shims)
endif()

if(TARGET test_formats)
    target_link_libraries(test_formats PRIVATE draco::draco meshoptimizer::meshoptimizer)
endif()

if(TARGET rumple-fbx)
    add_dependencies(test_formats rumple-fbx)
    set_source_files_properties(formats/fbx_test.cpp PROPERTIES COMPILE_DEFINITIONS RUMPLE_READS_FBX)
endif()

if(TARGET test_cli)
    target_link_libraries(test_graph PRIVATE rumple_verify)
    add_dependencies(test_cli rumple)
    target_compile_definitions(test_cli PRIVATE RUMPLE_PROGRAM="$<TARGET_FILE:rumple>"
                                                RUMPLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

if(TARGET rumple_graph)
    add_subdirectory(fuzz)
endif()
