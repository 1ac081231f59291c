# What `tilesim exec` shares with the library.
add_library(tilesim_handover STATIC handover.cpp)
expose_headers(tilesim_handover own ${PROJECT_SOURCE_DIR} sim/apps/xrt)
target_link_libraries(tilesim_handover PUBLIC tilesim_html fmt::fmt LLVM)
target_include_directories(tilesim_handover SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})

# The whole simulator is inside it, so a host needs no other package.
file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(tilesim_xrt SHARED ${sources})
add_library(tilesim::xrt ALIAS tilesim_xrt)
target_include_directories(tilesim_xrt PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tilesim_xrt PRIVATE tilesim_handover)
target_link_options(tilesim_xrt PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                        LINKER:-z,nodelete)
target_precompile_headers(tilesim_xrt PRIVATE ${common_headers} <fmt/format.h> <nlohmann/json.hpp>)
target_compile_options(tilesim_handover PUBLIC -Wno-deprecated-declarations)
set_target_properties(tilesim_xrt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                             INSTALL_RPATH_USE_LINK_PATH ON)
