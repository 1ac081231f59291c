// What C++ programs call in libstdc++, under the mangled names. With no exceptions, a throw aborts.
#include <stdio.h>
#include <stdlib.h>

#if __riscv_xlen == 32
#define SIZE_T "j"
#else
#define SIZE_T "m"
#endif
#define ALIGN_T "St11align_val_t"

/// Defines the function whose symbol is `symbol`, as another name for `function`.
#define DEFINE(name, symbol, function) \
  extern __typeof__(function)(name) __asm__(symbol) __attribute__((weak, alias(#function)))

static void fail(const char* what) {
  fprintf(stderr, "terminated: %s\n", what);
  abort();
}
static void fail_to_allocate(void) { fail("out of memory"); }
static void fail_to_call(void) { fail("a call with no function"); }

static void* allocate_aligned(size_t bytes, size_t alignment) {
  void* memory = aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (!memory) fail_to_allocate();
  return memory;
}
static void* allocate(size_t bytes) { return allocate_aligned(bytes, 16); }
static void release(void* memory) { free(memory); }

DEFINE(new_object, "_Znw" SIZE_T, allocate);
DEFINE(new_array, "_Zna" SIZE_T, allocate);
DEFINE(new_aligned_object, "_Znw" SIZE_T ALIGN_T, allocate_aligned);
DEFINE(new_aligned_array, "_Zna" SIZE_T ALIGN_T, allocate_aligned);
DEFINE(delete_object, "_ZdlPv", release);
DEFINE(delete_array, "_ZdaPv", release);
DEFINE(delete_sized_object, "_ZdlPv" SIZE_T, release);
DEFINE(delete_sized_array, "_ZdaPv" SIZE_T, release);
DEFINE(delete_aligned_object, "_ZdlPv" ALIGN_T, release);
DEFINE(delete_aligned_array, "_ZdaPv" ALIGN_T, release);
DEFINE(delete_sized_aligned_object, "_ZdlPv" SIZE_T ALIGN_T, release);
DEFINE(delete_sized_aligned_array, "_ZdaPv" SIZE_T ALIGN_T, release);

DEFINE(bad_alloc, "_ZSt17__throw_bad_allocv", fail_to_allocate);
DEFINE(bad_array_length, "_ZSt28__throw_bad_array_new_lengthv", fail_to_allocate);
DEFINE(length_error, "_ZSt20__throw_length_errorPKc", fail);
DEFINE(logic_error, "_ZSt19__throw_logic_errorPKc", fail);
DEFINE(out_of_range, "_ZSt24__throw_out_of_range_fmtPKcz", fail);
DEFINE(bad_function_call, "_ZSt25__throw_bad_function_callv", fail_to_call);
DEFINE(pure_virtual, "__cxa_pure_virtual", fail_to_call);
