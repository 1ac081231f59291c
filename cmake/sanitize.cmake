# The runtime is shared, since Python must load it before the package's module.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET sanitizer_runtime PARENT_PATH runtime_folder)
set(sanitizers -fsanitize=address,undefined)
add_compile_options(${sanitizers} -fno-sanitize-recover=all)
# tilesim_isa hands these on, to whatever links an installed library too.
set(sanitizer_link_options ${sanitizers} -shared-libsan -Wl,-rpath,${runtime_folder})
