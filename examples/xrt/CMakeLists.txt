cmake_minimum_required(VERSION 3.25)
project(host CXX)

find_package(tilesim REQUIRED COMPONENTS xrt)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE tilesim::xrt)
