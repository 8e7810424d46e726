rumple_find_package(nlohmann_json)
rumple_find_package(FastFloat)
rumple_find_package(ICU COMPONENTS uc)
rumple_find_package(simdutf)
rumple_find_package(uriparser CONFIG COMPONENTS char)
rumple_find_package(draco)
rumple_find_package(meshoptimizer)
rumple_find_package(ZLIB)

file(GLOB assimp_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fbx/assimp/*.cpp)
rumple_layer(formats PUBLIC rumple_geometry
                     PRIVATE nlohmann_json::nlohmann_json ICU::uc simdutf::simdutf
                             uriparser::uriparser draco::draco meshoptimizer::meshoptimizer
                             FastFloat::fast_float ZLIB::ZLIB ${CMAKE_DL_LIBS}
                     EXCLUDE ${assimp_sources})

set(RUMPLE_CHECKOUT "" CACHE PATH "The checkout whose tools/provide installs OpenUSD and Assimp on demand")

# The scripts that OpenUSD's Python runs go into the program.
rumple_embed(script_entries ${CMAKE_CURRENT_SOURCE_DIR}/usd/*.py FILENAME)
configure_file(built_in.cpp.in built_in.cpp @ONLY)
target_sources(rumple_formats PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Assimp may be installed after the first build. These globs then have CMake run again.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
    file(GLOB watched CONFIGURE_DEPENDS ${prefix}/lib/cmake/assimp*)
endforeach()
find_package(assimp 6 CONFIG QUIET)
if(assimp_FOUND)
    add_executable(rumple-fbx ${assimp_sources})
    rumple_configure(rumple-fbx)
    target_link_libraries(rumple-fbx PRIVATE rumple_formats assimp::assimp)
    # CMake would leave a folder inside the checkout off the installed library path, and would pad
    # the built one with an empty entry, which means the current folder.
    set_target_properties(rumple-fbx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                INSTALL_RPATH $<TARGET_FILE_DIR:assimp::assimp>
                                                BUILD_WITH_INSTALL_RPATH ON)
endif()
