cmake_minimum_required(VERSION 3.25)
project(jolt_drivers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Jolt's headers must see the build type that its library was built with.
set(CMAKE_BUILD_TYPE Distribution)
set(CMAKE_CXX_FLAGS_DISTRIBUTION -O2)

find_package(Jolt REQUIRED)
foreach(kind cloth rigid soft)
    add_executable(jolt_${kind} ${kind}.cpp)
    target_compile_options(jolt_${kind} PRIVATE -Wall -Wextra -Wshadow -Werror)
    target_link_libraries(jolt_${kind} PRIVATE Jolt::Jolt)
endforeach()
