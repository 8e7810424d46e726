rumple_find_package(Threads)

rumple_layer(studio PUBLIC rumple_staging Threads::Threads EXCLUDE server/serve.cpp server/server.cpp)

# Node.js is looked for only when the page is built, so that the other targets do without it.
set(page ${PROJECT_SOURCE_DIR}/studio)
set(packages ${page}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${packages} COMMAND npm ci --loglevel=error WORKING_DIRECTORY ${page}
                   DEPENDS ${page}/package-lock.json COMMENT "Installing the page's packages" VERBATIM)
if(EMSCRIPTEN)
    add_custom_target(studio_packages DEPENDS ${packages})
    return()
endif()

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${page}/src/*)
add_custom_command(
    OUTPUT page.cpp
    COMMAND node ${page}/build.js page
    COMMAND ${CMAKE_COMMAND} -DFOLDER=page -DOUTPUT=page.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
    DEPENDS ${packages} ${page}/build.js ${page_sources} ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
    COMMENT "Building the studio's page" VERBATIM)

# Its own CMake package would add OpenSSL and compression, which loopback has no use for.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
add_library(rumple_server STATIC server/serve.cpp server/server.cpp)
rumple_configure(rumple_server)
set_target_properties(rumple_server PROPERTIES UNITY_BUILD OFF)
target_sources(rumple_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_include_directories(rumple_server SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(rumple_server PUBLIC rumple_studio)
