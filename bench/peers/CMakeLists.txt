cmake_minimum_required(VERSION 3.25)
project(peer_drivers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Jolt's headers must see the build type that its library was built with.
set(CMAKE_BUILD_TYPE Distribution)
set(CMAKE_CXX_FLAGS_DISTRIBUTION -O2)

add_compile_options(-Wall -Wextra -Wshadow -Werror)

find_package(Jolt REQUIRED)
foreach(kind cloth rigid soft rods)
    add_executable(jolt_${kind} jolt_${kind}.cpp)
    target_link_libraries(jolt_${kind} PRIVATE Jolt::Jolt)
endforeach()

find_package(Bullet MODULE REQUIRED)
foreach(kind cloth rigid)
    add_executable(bullet_${kind} bullet_${kind}.cpp)
    target_include_directories(bullet_${kind} SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(bullet_${kind} PRIVATE ${BULLET_LIBRARIES})
endforeach()
