find_package(CLI11 REQUIRED GLOBAL)

if(RUMPLE_GPU)
    rumple_layer(cli PUBLIC rumple_verify PRIVATE rumple_render CLI11::CLI11
                     EXCLUDE main.cpp no_pictures.cpp)
else()
    rumple_layer(cli PUBLIC rumple_verify PRIVATE CLI11::CLI11
                     EXCLUDE main.cpp pictures.cpp staging.cpp)
endif()
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS
                            RUMPLE_VERSION="${PROJECT_VERSION}")

add_executable(rumple main.cpp)
rumple_configure(rumple)
target_link_libraries(rumple PRIVATE rumple_cli)
set_target_properties(rumple PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
