#include "isa/aie/operation.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "isa/aie/float/functions.hpp"
#include "isa/aie/integer/functions.hpp"
#include "isa/aie/sparse/functions.hpp"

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

template <auto function, class... Parameters>
constexpr Semantics bind(void (*)(Context&, Register&, Parameters...)) {
  static_assert(sizeof...(Parameters) <= max_operands);
  return {[](Context& context, Register& result, const Operands& operands) {
            [&]<std::size_t... index>(std::index_sequence<index...>) {
              function(context, result, operand_as<Parameters>(operands[index])...);
            }(std::index_sequence_for<Parameters...>{});
          },
          sizeof...(Parameters)};
}

template <auto function>
constexpr Semantics bind(std::nullptr_t) {
  return {};
}

// The table's vocabulary.
using namespace slot;
using enum Effect;
using enum Evidence;
using enum Flow;
constexpr std::nullptr_t not_modelled = nullptr;
constexpr std::nullopt_t absent = std::nullopt;
constexpr Issue on(Slots slots, std::uint8_t latency, Evidence evidence) {
  return {slots, latency, evidence};
}

constexpr Operation table[] = {
#define OPERATION(name, function, effect, flow, aie2, aie2p) \
  {#name, bind<function>(function), effect, flow, aie2, aie2p},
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
