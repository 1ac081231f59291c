find_package(Boost REQUIRED)
find_package(doctest REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
include(${doctest_DIR}/doctest.cmake)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${sources})
target_link_libraries(test_support PUBLIC tilesim_sim doctest::doctest fmt::fmt
                                          nlohmann_json::nlohmann_json)
set_source_files_properties(support/guest.cpp PROPERTIES
                            COMPILE_DEFINITIONS TILESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One test program per folder, from every .cpp file in it. Guest kernels are .cc files.
function(add_test_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  doctest_discover_tests(${name}_tests TEST_PREFIX "${name}: "
                         PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)
endfunction()

add_test_folder(isa tilesim_isa Boost::headers)
add_test_folder(models tilesim_models)
add_test_folder(sim Boost::headers Eigen3::Eigen)
add_test_folder(examples Eigen3::Eigen)

# Debian's Python, since its NumPy and pytest are the ones that scripts/install-packages installs.
find_program(TEST_PYTHON python3 REQUIRED HINTS /usr/bin)
add_test(NAME "sim: the command line"
         COMMAND ${TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/sim/cli)
set_tests_properties("sim: the command line" PROPERTIES ENVIRONMENT TILESIM=$<TARGET_FILE:tilesim>)
