#include "isa/aie/operation.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "isa/aie/functions.hpp"

namespace tilesim::aie {
namespace {

template <class Parameter>
Parameter operand_as(const Register& operand) {
  if constexpr (std::is_same_v<Parameter, const Register&>) {
    return operand;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the call.
  } else if constexpr (std::is_same_v<Parameter, Pointer>) {
    return Pointer{operand.get<std::uint64_t>(0)};
  } else if constexpr (std::is_same_v<Parameter, bool>) {
    return operand.get<std::uint64_t>(0) != 0;
  } else {
    return operand.get<Parameter>(0);
  }
}

// `Call` is a generic lambda, so that a function which is never called here needs no definition.
template <Trait traits, class Call, class... Parameters>
constexpr Semantics bind(Call, std::type_identity<void(Context&, Register&, Parameters...)>) {
  static_assert(sizeof...(Parameters) <= max_operands);
  Semantics semantics{nullptr, sizeof...(Parameters)};
  if constexpr ((traits | Trait::not_modelled) != traits &&
                (traits | Trait::needs_array) != traits) {
    semantics.compute = [](Context& context, Register& result, const Operands& operands) {
      [&]<std::size_t... index>(std::index_sequence<index...>) {
        Call{}(context, result, operand_as<Parameters>(operands[index])...);
      }(std::index_sequence_for<Parameters...>{});
    };
  }
  return semantics;
}

// The table's vocabulary. In AIE2P's column, `same` stands for what is in AIE2's.
using namespace slot;
using enum Effect;
using enum Flow;
using enum Trait;
constexpr Issue on(Slots slots, std::uint8_t latency) { return {slots, latency}; }
constexpr std::optional<Issue> absent;

// The vec slot of AIE2 and AIE2P. It reads its accumulators late, so a chain of integer sums issues
// every 2 bundles, and one of float sums every 4 or 3.
constexpr Issue integer_mac2{.slots = vec, .latency = 5, .accumulator_stage = 3, .bypass = true};
constexpr Issue integer_mac2p{.slots = vec, .latency = 6, .accumulator_stage = 4, .bypass = true};
constexpr Issue float_mac2{.slots = vec, .latency = 6, .accumulator_stage = 3};
constexpr Issue float_mac2p{.slots = vec, .latency = 6, .accumulator_stage = 4};

constexpr Operation table[] = {
// clang-format off
#define OPERATION(name, effect, flow, aie2, aie2p, traits, operands)                              \
  {Opcode::name, #name,                                                                           \
   bind<traits>([](auto&&... all) { op::name(all...); }, std::type_identity<decltype(op::name)>()), \
   effect, flow, aie2, []([[maybe_unused]] auto same) { return aie2p; }(aie2), traits},
// clang-format on
#include "isa/aie/include/tilesim/operations/all.inc"
#undef OPERATION
};

}  // namespace

std::span<const Operation> operations() { return table; }

const Operation* find_operation(std::string_view name) {
  const auto* row = std::ranges::find(table, name, &Operation::name);
  return row == std::end(table) ? nullptr : row;
}

}  // namespace tilesim::aie
