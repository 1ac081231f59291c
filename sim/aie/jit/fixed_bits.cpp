#include "sim/aie/jit/fixed_bits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::jit {

std::vector<FixedBits> fixed_bits_of(const llvm::CallInst& placeholder, const Site& site) {
  std::vector<FixedBits> all(site.row == nullptr ? 0 : placeholder.arg_size() - 1);
  for (const auto& [fixed, operand] : llvm::zip(all, placeholder.args())) {
    const llvm::Type* type = operand->getType();
    if (!type->isIntegerTy() || type->getIntegerBitWidth() > 32) continue;
    const llvm::KnownBits bits =
        llvm::computeKnownBits(operand, placeholder.getDataLayout()).zext(64);
    fixed = {(bits.Zero | bits.One).getZExtValue(), bits.One.getZExtValue()};
  }
  return all;
}

llvm::Value* showing(FixedBits bits, llvm::Value* operand, llvm::IRBuilder<>& builder) {
  if (bits.mask == 0) return operand;
  llvm::Value* ones = llvm::ConstantInt::get(operand->getType(), bits.ones);
  return ~bits.mask == 0 ? ones : builder.CreateOr(builder.CreateAnd(operand, ~bits.mask), ones);
}

void keep_fixed_bits(llvm::Function& function, const Image& image) {
  for (llvm::CallInst* call : placeholders_in(function)) {
    HostBuilder builder(*call);
    const std::vector fixed = fixed_bits_of(*call, HostBuilder::site_of(*call, image));
    for (const auto& [bits, operand] : llvm::zip(fixed, call->args()))
      operand.set(showing(bits, operand, builder));
  }
}

std::string expansion_key(const llvm::CallInst& placeholder, const Site& site,
                          std::span<const FixedBits> operands) {
  std::vector<std::uint64_t> numbers{site.bytes, site.granule, site.writes, site.counts_clamps};
  for (const Shape shape : llvm::concat<const Shape>(site.operands, llvm::ArrayRef(site.result)))
    numbers.insert(numbers.end(), {shape.size, shape.lane_size});
  for (const auto [mask, ones] : operands) numbers.insert(numbers.end(), {mask, ones});
  if (site.row == nullptr) return fmt::to_string(numbers);
  return fmt::format("{} {} {} {}", site.row->name, numbers, site.live_lanes.to_string(),
                     placeholder.getAttributes().getFnAttrs().getAsString());
}

}  // namespace tilesim::jit
