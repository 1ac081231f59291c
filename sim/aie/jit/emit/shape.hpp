#pragma once

#include <llvm/IR/DerivedTypes.h>

#include <optional>

#include "sim/aie/jit/runtime/site.hpp"

namespace tilesim::jit {

/// How a guest value sits in a Register. Empty where it cannot: a struct, or too wide a vector.
inline std::optional<Shape> shape_of(const llvm::Type* type) {
  if (type->isVoidTy()) return Shape{};
  if (type->isPointerTy()) return Shape{8, 8};
  const unsigned lane_bits = type->getScalarSizeInBits();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (lane_bits == 0 || (vector != nullptr && lane_bits % 8 != 0)) return std::nullopt;
  const std::uint64_t lane_size = (lane_bits + 7) / 8;
  const std::uint64_t size = lane_size * (vector != nullptr ? vector->getNumElements() : 1);
  if (size > aie::Register::capacity) return std::nullopt;
  return Shape{static_cast<std::uint16_t>(size), static_cast<std::uint16_t>(lane_size)};
}

}  // namespace tilesim::jit
