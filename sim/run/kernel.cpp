#include "sim/run/kernel.hpp"

#include <future>
#include <utility>

// This header forgets <utility>, so it comes after.
#include <llvm/Support/thread.h>

#include "sim/execute/executable.hpp"

namespace tilesim {
namespace {
// clang recurses once per operator of an expression, and generated code has long ones.
constexpr std::optional<unsigned> compiler_stack_bytes = 1U << 30;
}  // namespace

Kernel::Kernel(const BuildRequest& request) {
  std::packaged_task build([&] { return std::make_shared<const execute::Executable>(request); });
  auto built = build.get_future();
  llvm::thread(compiler_stack_bytes, std::move(build)).join();
  executable_ = built.get();
}

aie::Architecture Kernel::target() const { return executable_->target; }
std::span<const Signature> Kernel::entries() const { return executable_->signatures; }
const std::string& Kernel::warnings() const { return executable_->warnings; }

}  // namespace tilesim
