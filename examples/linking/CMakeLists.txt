cmake_minimum_required(VERSION 3.25)
project(linking C CXX)

find_package(tilesim REQUIRED)
add_executable(linking main.cpp)
target_link_libraries(linking PRIVATE tilesim::sim)
