#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/aie/jit/runtime/guest_memory.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// A kernel's globals, as they stand before the first call. They lie at the top of data memory, or
/// in the bank that a section `.aie.bankN` names.
struct GlobalImage {
  std::vector<Extent> blocks;       ///< The stretches that they fill, from the top down.
  std::vector<std::uint8_t> bytes;  ///< Of all data memory.
  std::vector<Region> regions;
  std::vector<std::uint64_t> pointers;  ///< That they hold.

  void load(GuestMemory& memory) const;
};

/// Gives each global and function an address, as the linker would.
class Globals {
 public:
  explicit Globals(const llvm::Module& module);

  [[nodiscard]] const GlobalImage& image() const { return image_; }

  /// The value of a constant that is a pointer, or an integer made from one.
  [[nodiscard]] std::uint64_t evaluate(const llvm::Constant& constant) const;

 private:
  void place(const std::vector<const llvm::GlobalVariable*>& globals, std::optional<unsigned> bank);
  void write(const llvm::Constant& constant, std::uint64_t offset);

  const llvm::DataLayout& layout_;
  std::unordered_map<const llvm::GlobalValue*, std::uint64_t> pointers_;
  GlobalImage image_;
};

}  // namespace tilesim::jit
