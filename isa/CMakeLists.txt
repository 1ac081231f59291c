file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tilesim_isa ${sources})
target_include_directories(tilesim_isa PUBLIC ${PROJECT_SOURCE_DIR})
