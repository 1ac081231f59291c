#include "sim/compile/large_stack.hpp"

#include <future>
#include <optional>
#include <utility>

// This header forgets <utility>, so it comes after.
#include <llvm/Support/thread.h>

namespace tilesim::compile {

void on_large_stack(const std::function<void()>& work) {
  // clang recurses once per operator of an expression, and generated code has long ones.
  constexpr std::optional<unsigned> stack_bytes = 1U << 30;
  std::packaged_task<void()> task(work);
  std::future<void> done = task.get_future();
  llvm::thread(stack_bytes, std::move(task)).join();
  done.get();
}

}  // namespace tilesim::compile
