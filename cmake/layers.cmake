# A library that a layer links. The build for a browser links none: see web.cmake.
macro(rumple_find_package name)
    if(NOT EMSCRIPTEN)
        find_package(${name} REQUIRED GLOBAL ${ARGN})
    endif()
endmacro()

# The settings that all of Rumple's targets share.
function(rumple_configure target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(NOT EMSCRIPTEN)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               COMPILE_WARNING_AS_ERROR ${RUMPLE_WARNINGS_AS_ERRORS})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8)
    elseif(EMSCRIPTEN)
        target_compile_options(${target} PRIVATE -fno-math-errno)
        if(NOT target MATCHES ${rumple_hot_targets})
            target_compile_options(${target} PRIVATE -Os)
        endif()
    else()
        # Designated initialisers leave fields at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -fno-math-errno
                                                 -Wno-missing-field-initializers)
    endif()
    if(CMAKE_UNITY_BUILD)
        # Most of a file's time goes to its headers, so files are compiled in batches. GCC then takes
        # each for a header. A kernel includes itself for each instruction set, and stays apart.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
        get_target_property(sources ${target} SOURCES)
        foreach(source IN LISTS sources)
            file(STRINGS ${source} is_kernel REGEX "^#define HWY_TARGET_INCLUDE")
            if(is_kernel)
                set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
            endif()
        endforeach()
    endif()
endfunction()

# Makes the library rumple_NAME from every source file in this folder and those below it.
function(rumple_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "PUBLIC;PRIVATE;EXCLUDE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(EMSCRIPTEN)
        list(TRANSFORM rumple_native_sources REPLACE "^${name}/" "" OUTPUT_VARIABLE native)
        list(APPEND layer_EXCLUDE ${native})
        list(FILTER layer_PUBLIC INCLUDE REGEX "^rumple_")
        list(FILTER layer_PRIVATE INCLUDE REGEX "^rumple_")
    endif()
    if(layer_EXCLUDE)
        list(REMOVE_ITEM sources ${layer_EXCLUDE})
    endif()
    add_library(rumple_${name} STATIC ${sources})
    rumple_configure(rumple_${name})
    target_link_libraries(rumple_${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()

# Sets `entries` to C++ initialisers {name, text}, one for each file that matches `pattern`.
# `name_part` is STEM or FILENAME.
function(rumple_embed entries pattern name_part)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(all "")
    foreach(file IN LISTS files)
        cmake_path(GET file ${name_part} name)
        file(READ ${file} text)
        string(APPEND all "        {\"${name}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    set(${entries} "${all}" PARENT_SCOPE)
endfunction()
