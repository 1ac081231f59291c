#pragma once

#include <cstdint>
#include <optional>

namespace tilesim::riscv {

/// A scalar load or store that is about to execute.
struct Access {
  std::uint64_t pc, address;
  unsigned size;
  bool is_store;
};

class Watcher {
 public:
  virtual void on_access(const Access& access) = 0;
  virtual void on_landmark() = 0;

 protected:
  ~Watcher() = default;
};

/// What a watcher is told of, as by a debugger's watchpoints. Code is decoded to suit, so a run
/// pays only for what it asks for.
struct Watch {
  Watcher* watcher = nullptr;
  std::uint64_t begin = 0, size = 0;           ///< Each access that starts in these bytes.
  std::optional<std::uint64_t> landmark = {};  ///< Each arrival at this instruction.
};

}  // namespace tilesim::riscv
