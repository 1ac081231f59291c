#pragma once

#include <functional>
#include <memory>
#include <optional>

// Python runs its signal handlers only on its main thread, and only between instructions. So the
// engine works on a thread of its own, while the main one watches for Ctrl-C.
namespace tilesim::python {

void run_interruptibly(std::function<void()> work);

/// Does the work without the GIL, and raises whatever a signal handler does meanwhile. Work that is
/// inside the compiler then finishes in the background, so it must own all that it uses.
template <class Work>
auto interruptibly(Work work) {
  const auto result = std::make_shared<std::optional<decltype(work())>>();
  run_interruptibly([result, work = std::move(work)] { result->emplace(work()); });
  return std::move(**result);
}

/// For such work to call Python. It runs on the caller's thread, with the GIL.
void with_python(const std::function<void()>& errand);

}  // namespace tilesim::python
