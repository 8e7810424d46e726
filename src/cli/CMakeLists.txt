find_package(CLI11 REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)

if(RUMPLE_GPU)
    rumple_layer(cli PUBLIC rumple_verify PRIVATE rumple_render CLI11::CLI11 ZLIB::ZLIB
                     EXCLUDE main.cpp no_pictures.cpp)
else()
    rumple_layer(cli PUBLIC rumple_verify PRIVATE CLI11::CLI11 ZLIB::ZLIB
                     EXCLUDE main.cpp pictures.cpp staging.cpp)
endif()
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS
                            RUMPLE_VERSION="${PROJECT_VERSION}")

# The Blender add-on goes into the program, so that the two are always of one version.
set(addon ${PROJECT_SOURCE_DIR}/python/rumple_blender)
file(GLOB addon_files CONFIGURE_DEPENDS ${addon}/*.py ${addon}/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${addon_files})
set(addon_entries "")
foreach(file IN LISTS addon_files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(REPLACE "RUMPLE_VERSION" ${PROJECT_VERSION} text "${text}")
    string(APPEND addon_entries "        {\"${name}\", R\"addon(${text})addon\"},\n")
endforeach()
configure_file(blender_addon_files.cpp.in blender_addon_files.cpp @ONLY)
set(addon_source ${CMAKE_CURRENT_BINARY_DIR}/blender_addon_files.cpp)
target_sources(rumple_cli PRIVATE ${addon_source})
set_source_files_properties(${addon_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(rumple main.cpp)
rumple_configure(rumple)
target_link_libraries(rumple PRIVATE rumple_cli)
set_target_properties(rumple PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET rumple-fbx)
    add_dependencies(rumple rumple-fbx)
endif()
