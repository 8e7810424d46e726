# The engine for a browser, compiled by Emscripten. tools/build-web runs it.

# What needs threads, another program, or a library that is packaged only as a native binary. Unless
# the studio has no use for it, src/web has what takes its place.
set(rumple_native_sources
    core/crew.cpp core/workers.cpp
    formats/codecs.cpp formats/fbx/outline.cpp formats/fbx/reader.cpp formats/fbx/records.cpp
    formats/usd/openusd.cpp
    graph/cache/entry.cpp
    render/encoders.cpp render/mp4.cpp
    studio/editing/background.cpp studio/editing/platform.cpp
    cli/blender_addon.cpp cli/demo.cpp cli/program.cpp cli/verify.cpp cli/zip_archive.cpp)

# The rest are compiled for size, as the user waits for the download.
set(rumple_hot_targets "_(core|geometry|collision|solids|rigid|deformable|classic|water|world)$")

# The other libraries are headers, which are the same for every processor.
set(RUMPLE_HEADERS "" CACHE PATH "The folder with the headers of the libraries that Rumple uses")
add_compile_options("SHELL:-idirafter ${RUMPLE_HEADERS}" "SHELL:-idirafter ${RUMPLE_HEADERS}/eigen3"
                    -msimd128 -fwasm-exceptions)
# The site is published, and its assertions would name the folder that it was built in.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
add_compile_definitions(FMT_HEADER_ONLY HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC)
add_link_options(-fwasm-exceptions)
