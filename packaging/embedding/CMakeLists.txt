cmake_minimum_required(VERSION 3.25)
project(flag LANGUAGES CXX)

find_package(rumple REQUIRED)
add_executable(flag flag.cpp)
target_link_libraries(flag PRIVATE rumple::rumple)
