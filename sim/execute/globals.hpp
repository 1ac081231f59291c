#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/execute/guest_memory.hpp"

namespace llvm {
class Constant;
class DataLayout;
class GlobalValue;
class Module;
}  // namespace llvm

namespace tilesim::execute {

/// A kernel's globals, as they stand at the top of data memory before the first call.
struct GlobalImage {
  Extent extent;
  std::vector<std::uint8_t> bytes;
  std::vector<Region> regions;
};

/// Gives each global and function an address, as the linker would.
class Globals {
 public:
  explicit Globals(const llvm::Module& module);

  [[nodiscard]] const GlobalImage& image() const { return image_; }

  /// The value of a constant that is a pointer, or an integer made from one.
  [[nodiscard]] std::uint64_t evaluate(const llvm::Constant& constant) const;

 private:
  void write(const llvm::Constant& constant, std::uint64_t offset);

  const llvm::DataLayout& layout_;
  std::unordered_map<const llvm::GlobalValue*, std::uint64_t> pointers_;
  GlobalImage image_;
};

}  // namespace tilesim::execute
