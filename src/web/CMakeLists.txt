file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT EMSCRIPTEN)
    # Never linked. So the usual build checks these files too, and needs no Emscripten.
    add_library(rumple_web OBJECT ${sources})
    rumple_configure(rumple_web)
    target_link_libraries(rumple_web PRIVATE rumple_studio rumple_gpu nlohmann_json::nlohmann_json)
    return()
endif()

add_executable(engine ${sources})
rumple_configure(engine)
target_link_libraries(engine PRIVATE rumple_cli rumple_studio)
# At -O2 the link would run Binaryen, which conda-forge has only in a version that is too old.
target_link_options(engine PRIVATE
    -O1 -Wl,--compress-relocations,--strip-all --no-entry --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sFORCE_FILESYSTEM
    -sEXPORTED_RUNTIME_METHODS=FS
    -sEXPORTED_FUNCTIONS=_rumple_start,_rumple_receive,_rumple_tick,_rumple_has_work,_rumple_work)
set_target_properties(engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
