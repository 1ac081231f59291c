# Each layer is a library that sees its own headers and those of the layers that it links, so an
# include that points up or across is a missing file. Its include folders hold only links to them.

# Lets `target` and its users include these files or folders, by their paths from `root`.
function(expose_headers target kind root)
  set(view ${PROJECT_BINARY_DIR}/layers/${target}/${kind})
  file(REMOVE_RECURSE ${view})
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${root} ${ARGN})
  foreach(path IN LISTS paths)
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${root}/${path} ${view}/${path} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>)
endfunction()

# The library tilesim_NAME, from a folder of the checkout. The layers after it are those it uses.
function(add_layer folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(tilesim_${name} STATIC ${sources})
  expose_headers(tilesim_${name} own ${PROJECT_SOURCE_DIR} ${folder})
  list(TRANSFORM ARGN PREPEND tilesim_)
  target_link_libraries(tilesim_${name} PUBLIC ${ARGN})
endfunction()
