find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_library(CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

# Kernels see the declarations of a 32-bit C and C++ library. None of its code is ever linked.
find_path(GUEST_LIBC_INCLUDE stdio.h REQUIRED PATHS /usr/i686-linux-gnu/include NO_DEFAULT_PATH)
find_path(GUEST_LIBCXX_INCLUDE cstdint REQUIRED PATHS ${GUEST_LIBC_INCLUDE}/c++/12 NO_DEFAULT_PATH)
set_source_files_properties(compile/guest_headers.cpp PROPERTIES COMPILE_DEFINITIONS
  "GUEST_LIBCXX_INCLUDE=\"${GUEST_LIBCXX_INCLUDE}\";\
GUEST_LIBCXX_TARGET_INCLUDE=\"${GUEST_LIBCXX_INCLUDE}/i686-linux-gnu\";\
GUEST_CLANG_INCLUDE=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include\";\
GUEST_LIBC_INCLUDE=\"${GUEST_LIBC_INCLUDE}\"")

# A contract's reference is compiled for the host when it is checked.
find_path(EIGEN_INCLUDE Eigen/Core REQUIRED PATH_SUFFIXES eigen3)
set_source_files_properties(check/reference.cpp PROPERTIES COMPILE_DEFINITIONS
  "HOST_COMPILER=\"${LLVM_TOOLS_BINARY_DIR}/clang++\";EIGEN_INCLUDE=\"${EIGEN_INCLUDE}\"")
set_source_files_properties(data/resources.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")

file(GLOB sources CONFIGURE_DEPENDS
  compile/*.cpp data/*.cpp execute/*.cpp operators/*.cpp remarks/*.cpp report/*.cpp run/*.cpp schedule/*.cpp
  check/*.cpp design/*.cpp html/*.cpp riscv/*.cpp shortcuts/*.cpp)
add_library(tilesim_sim ${sources})
target_include_directories(tilesim_sim SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(tilesim_sim
  PUBLIC tilesim_isa
  PRIVATE tilesim_models ${CLANG_LIBRARY} LLVM fmt::fmt nlohmann_json::nlohmann_json
          tomlplusplus::tomlplusplus)
target_precompile_headers(tilesim_sim PRIVATE ${common_headers} <fmt/format.h> <nlohmann/json.hpp>
  <llvm/Analysis/LoopInfo.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
# libstdc++ 12's own stable_sort calls a function that it deprecates.
target_compile_options(tilesim_sim PRIVATE -Wno-deprecated-declarations)
add_subdirectory(compile/riscv_runtime)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tilesim ${sources})
target_link_libraries(tilesim PRIVATE tilesim_sim CLI11::CLI11 fmt::fmt)
target_compile_definitions(tilesim PRIVATE TILESIM_VERSION="${PROJECT_VERSION}")
target_precompile_headers(tilesim PRIVATE ${common_headers} <fmt/format.h>)
set_target_properties(tilesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(TILESIM_PYTHON "Build the Python package. Python_EXECUTABLE must have nanobind" OFF)
if(TILESIM_PYTHON)
  add_subdirectory(python)
endif()
