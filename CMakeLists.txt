cmake_minimum_required(VERSION 3.25)
project(tilesim VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# A fused multiply-add on the host would change the words we compute.
add_compile_options(-Wall -Wextra -ffp-contract=off)

find_package(fmt REQUIRED)

add_subdirectory(isa)
add_subdirectory(models)
add_subdirectory(sim)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
