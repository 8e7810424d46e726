rumple_find_package(PNG)
rumple_find_package(GIF)

rumple_layer(render PUBLIC rumple_geometry PRIVATE rumple_gpu rumple_formats PNG::PNG GIF::GIF)

# The shaders become one module, as adjacent string literals.
set(literals "")
foreach(name frame shadows surfaces floor)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${name}.wgsl)
    file(READ shaders/${name}.wgsl text)
    string(APPEND literals "R\"wgsl(${text})wgsl\"\n")
endforeach()
file(CONFIGURE OUTPUT shaders.inc CONTENT "@literals@" @ONLY)
target_include_directories(rumple_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
