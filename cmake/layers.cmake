# The settings that all of Rumple's targets share.
function(rumple_configure target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden
                                               COMPILE_WARNING_AS_ERROR ${RUMPLE_WARNINGS_AS_ERRORS})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8)
    else()
        # Designated initialisers leave fields at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -fno-math-errno
                                                 -Wno-missing-field-initializers)
    endif()
endfunction()

# Makes the library rumple_NAME from every source file in this folder and those below it.
function(rumple_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "PUBLIC;PRIVATE;EXCLUDE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(layer_EXCLUDE)
        list(REMOVE_ITEM sources ${layer_EXCLUDE})
    endif()
    add_library(rumple_${name} STATIC ${sources})
    rumple_configure(rumple_${name})
    target_link_libraries(rumple_${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()
