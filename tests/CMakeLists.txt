include(${doctest_DIR}/doctest.cmake)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${sources})
target_link_libraries(test_support PUBLIC tilesim_check doctest::doctest fmt::fmt
                                          nlohmann_json::nlohmann_json)
# Tests may look inside any layer.
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/guest.cpp PROPERTIES
                            COMPILE_DEFINITIONS TILESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set(own_cache XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

# One test program per folder, from every .cpp file in it. Guest kernels are .cc files.
function(add_test_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX binary/fuzz_target.cpp)  # A program has room for one such entry.
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  target_precompile_headers(${name}_tests PRIVATE ${common_headers} <doctest/doctest.h> <fmt/format.h>)
  doctest_discover_tests(${name}_tests TEST_PREFIX "${name}: "
                         PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300
                                    ENVIRONMENT ${own_cache})
endfunction()

add_test_folder(isa tilesim_isa Boost::headers)
add_test_folder(models tilesim_models)
add_test_folder(sim Boost::headers Eigen3::Eigen)
target_sources(sim_tests PRIVATE isa/aie/float/oracle.cpp)
set_source_files_properties(sim/aie/jit/host_code_test.cpp sim/aie/jit/strips_test.cpp PROPERTIES
                            COMPILE_OPTIONS "-isystem${LLVM_INCLUDE_DIRS}")
add_test_folder(examples Eigen3::Eigen)

# Fast paths follow the host's vector unit, so test them on lesser ones too.
foreach(level baseline avx2)
  foreach(folder isa sim)
    set(name "${folder}: fast paths on a host with ${level}")
    add_test(NAME ${name} COMMAND ${folder}_tests "--test-suite=fast paths")
    set_tests_properties(${name} PROPERTIES COST 100 ENVIRONMENT "TILESIM_HOST=${level};${own_cache}")
  endforeach()
endforeach()

add_executable(design_platform ${PROJECT_SOURCE_DIR}/examples/designs/platform.cpp)
target_link_libraries(design_platform PRIVATE tilesim_models)
add_test(NAME "examples: a SystemC platform links the array" COMMAND design_platform)

# These are guided by coverage only in the `fuzz` preset. Elsewhere they can replay inputs.
# With libFuzzer, clang links libstdc++ ahead of a shared ASan, which then refuses to start.
set(libfuzzer -fsanitize=fuzzer -static-libsan)
add_executable(design_fuzzer sim/aie/design/fuzz_target.cpp)
target_link_libraries(design_fuzzer PRIVATE tilesim_sim ${libfuzzer})
file(GLOB seeds CONFIGURE_DEPENDS sim/aie/design/*.mlir ../examples/designs/*.mlir)
add_test(NAME "sim: the fuzz target replays its seeds" COMMAND design_fuzzer ${seeds})
add_executable(binary_fuzzer sim/aie/binary/fuzz_target.cpp)
target_include_directories(binary_fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(binary_fuzzer PRIVATE tilesim_sim ${libfuzzer})
file(GLOB seeds CONFIGURE_DEPENDS sim/aie/binary/*.s ../examples/assembly/*.s)
add_test(NAME "sim: the fuzz target of machine code replays its seeds" COMMAND binary_fuzzer ${seeds})

# One test for each file, so that they run side by side.
function(add_pytest_files python)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    add_test(NAME ${file} COMMAND ${python} -m pytest -q ${PROJECT_SOURCE_DIR}/${file})
  endforeach()
  set_tests_properties(${files} PROPERTIES TIMEOUT 600 COST 100
                       ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;PYTHONDONTWRITEBYTECODE=1;${own_cache}")
  set(files ${files} PARENT_SCOPE)
endfunction()

function(preload_sanitizer)
  if(TILESIM_SANITIZE)
    # Python does not free its own objects at exit.
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 "LD_PRELOAD=set:${sanitizer_runtime} libstdc++.so.6" LSAN_OPTIONS=set:detect_leaks=0)
  endif()
endfunction()

file(GLOB_RECURSE command_tests CONFIGURE_DEPENDS *_test.py)
list(FILTER command_tests EXCLUDE REGEX tests/sim/apps/python/)
add_pytest_files(${TEST_PYTHON} ${command_tests})
# Their hosts load our XRT into a program that was not built for it.
list(FILTER files INCLUDE REGEX "apps/xrt/|examples/(install|manual)_test")
preload_sanitizer(${files})

if(TILESIM_PYTHON)
  # The package is tested as it is installed, in the layout of a wheel.
  set(site ${PROJECT_BINARY_DIR}/site)
  foreach(component runtime python toolchain)
    add_test(NAME "package: ${component}" COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR}
                                                  --component ${component} --prefix ${site}/tilesim)
    set_tests_properties("package: ${component}" PROPERTIES FIXTURES_SETUP package)
  endforeach()
  set_tests_properties("package: toolchain" PROPERTIES DEPENDS "package: runtime")
  add_pytest_files(${Python_EXECUTABLE} sim/apps/python/*_test.py ../examples/levers/test_*.py
                   ../examples/designs/test_*.py)
  set_tests_properties(${files} PROPERTIES FIXTURES_REQUIRED package
                       ENVIRONMENT_MODIFICATION PYTHONPATH=set:${site})
  preload_sanitizer(${files})
endif()
