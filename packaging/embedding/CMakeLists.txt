cmake_minimum_required(VERSION 3.25)
project(flag LANGUAGES CXX)

find_package(rumple REQUIRED)
foreach(program flag crates)
    add_executable(${program} ${program}.cpp)
    target_link_libraries(${program} PRIVATE rumple::rumple)
endforeach()
