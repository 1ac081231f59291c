#include "sim/aie/jit/shortcuts/proof.hpp"

#include <map>

#include "isa/host.hpp"

namespace tilesim::shortcuts {
namespace {

using namespace numeric::binary32;

/// Asking whether any lane is true costs far more than `|`. So comparisons first gather in the
/// form that the host leaves them in: as bits with AVX-512, and else as lanes of ones.
Lanes is_any_true(llvm::IRBuilder<>& builder, llvm::ArrayRef<Lanes> conditions) {
  constexpr unsigned register_bits = 256, most_bits = 16;
  llvm::MapVector<llvm::Type*, llvm::Value*> gathered;
  const auto add = [&](const Lanes& piece) {
    llvm::Value*& so_far = gathered[piece.value()->getType()];
    so_far = so_far == nullptr ? piece.value() : builder.CreateOr(so_far, piece.value());
  };
  const auto add_pieces = [&](const Lanes& whole, unsigned size) {
    for (unsigned first = 0; first < whole.count(); first += size) add(whole.part(first, size));
  };
  for (const Lanes& each : conditions) {
    const Lanes condition(builder, each.value());
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(each.value());
    const unsigned bits =
        comparison != nullptr ? comparison->getOperand(0)->getType()->getScalarSizeInBits() : 1;
    if (bits * condition.count() % register_bits != 0) {
      add(condition);
    } else if (host_level() != HostLevel::avx512) {
      add_pieces(condition.resized(bits, true).as_lanes_of(32), register_bits / 32);
    } else {
      add_pieces(condition,
                 bits == 32 ? std::min(condition.count(), most_bits) : condition.count());
    }
  }
  Lanes any(builder, builder.getFalse());
  for (const auto& [type, lanes] : gathered) any = Lanes(builder, lanes).any() | any;
  return any;
}

Lanes folded(llvm::ArrayRef<Lanes> all, const auto& each, const auto& both) {
  Lanes result = each(all.front());
  for (const Lanes& lanes : all.drop_front()) result = both(result, each(lanes));
  return result;
}

// Shifting drops the sign. The offset sends a zero to the far end of the signed numbers, which
// hosts compare in one instruction.
Lanes is_any_nonzero_below(llvm::ArrayRef<Lanes> all, std::uint32_t least) {
  const unsigned unused = 32 - all.front().bits();
  const std::uint32_t offset = ~sign_bit >> unused;
  const auto size = [&](const Lanes& lanes) { return (lanes << 1) + offset; };
  return folded(all, size, [](const Lanes& a, const Lanes& b) { return a.min(b, true); })
      .signed_less(2 * (least >> unused) + offset);
}

Lanes is_any_not_finite(llvm::ArrayRef<Lanes> all) {
  const std::uint32_t field = infinity >> (32 - all.front().bits());
  const auto exponent = [&](const Lanes& lanes) { return lanes & field; };
  return folded(all, exponent, [](const Lanes& a, const Lanes& b) { return a.max(b, true); })
      .equals(field);
}

}  // namespace

Lanes is_nonzero_below(const Lanes& lanes, std::uint32_t least) {
  return is_any_nonzero_below(lanes, least);
}

Lanes is_not_finite(const Lanes& lanes) { return is_any_not_finite(lanes); }

void Proof::need_factors(const LaneSources& sources, std::uint32_t least, bool need_finite) {
  for (const auto [value, lane] : sources) {
    if (value == nullptr) continue;
    Factors& factors = factors_[value];
    factors.lanes.insert(lane);
    factors.least = std::max(factors.least, least);
    factors.need_finite |= need_finite;
  }
}

void Proof::add_sum(const Lanes& floats, bool is_finite) { sums_[floats.value()] = !is_finite; }

bool Proof::has_sums_in(const LaneSources& sources) const {
  return llvm::all_of(sources, [&](const LaneSource& source) {
    return source.value == nullptr || sums_.contains(source.value);
  });
}

void Proof::extend(const Proof& later) {
  llvm::append_range(failures_, later.failures_);
  for (const auto& [value, factors] : later.factors_) {
    Factors& known = factors_[value];
    known.lanes.set_union(factors.lanes);
    known.least = std::max(known.least, factors.least);
    known.need_finite |= factors.need_finite;
  }
  for (const LaneSources& sources : later.passed_on_) {
    const auto* sum = sums_.find(sources.front().value);
    const auto is_in_place = [&](const auto& each) {
      return each.value().value == sum->first && each.value().lane == each.index();
    };
    if (sum != sums_.end() && llvm::all_of(llvm::enumerate(sources), is_in_place) &&
        sum->first->getType()->getPrimitiveSizeInBits() == 32 * sources.size()) {
      sums_[sum->first] = false;
    }
  }
  for (const auto& sum : later.sums_) sums_.insert(sum);
}

Lanes Proof::fails(llvm::IRBuilder<>& builder) const {
  std::vector<Lanes> conditions = failures_;
  // Vectors of one length that need the same are tested together, by their extremes.
  std::map<std::tuple<unsigned, std::uint32_t, bool>, std::vector<Lanes>> alike;
  for (const auto& [value, factors] : factors_) {
    // Other lanes may hold anything.
    LaneSources used(std::bit_ceil(*llvm::max_element(factors.lanes) + 1));
    for (const unsigned lane : factors.lanes) used[lane] = {value, lane};
    alike[{used.size(), factors.least, factors.need_finite}].push_back(assemble(builder, used, 16));
  }
  for (const auto& [needs, halves] : alike) {
    const auto [count, least, need_finite] = needs;
    conditions.push_back(is_any_nonzero_below(halves, least));
    if (need_finite) conditions.push_back(is_any_not_finite(halves));
  }
  for (const auto& [floats, needs_test] : sums_) {
    if (needs_test) conditions.push_back(is_not_finite(Lanes(builder, floats).as_lanes_of(32)));
  }
  return is_any_true(builder, conditions);
}

}  // namespace tilesim::shortcuts
