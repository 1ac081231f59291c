// The operations that give no command: views of the host's buffers, assertions and hints.
#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/sequence/step.hpp"

namespace tilesim::design {
namespace {

// A transfer takes only its start from a view, and brings strides of its own.
void take_view(const Step& step) {
  const Op& op = step.op;
  const Terms terms = op.terms();
  std::ignore = step.scope.index(terms[0], Value::Kind::host_buffer);
  Value view = step.scope[terms[0]];
  const MemRef whole = any_memref_type(terms);
  const auto offsets =
      terms.has("[") ? step.scope.counts(terms.inside("[")) : std::vector<std::int64_t>();
  if (op.name == "memref.reinterpret_cast" && offsets != std::vector<std::int64_t>{0})
    refuse(op.place, "a 'memref.reinterpret_cast' with an offset, in a sequence,");
  if (op.name != "memref.reinterpret_cast" && offsets.size() > whole.strides.size())
    reject(op.place, "this has more offsets than dimensions");
  for (std::size_t axis = 0; axis < std::min(offsets.size(), whole.strides.size()); ++axis) {
    if (offsets[axis] != 0 && whole.strides[axis] == 0)
      refuse(op.place, "a view of a memref with dynamic strides, in a sequence,");
    const std::int64_t elements = offsets[axis] * whole.strides[axis];
    if (elements < 0 || elements > UINT32_MAX) exceed(op.place, "a view starts below 4 GiB");
    view.start += elements * whole.element->bytes();
  }
  std::ignore = view_type(op);
  step.scope.define(op.result(), view);
}

void assume_alignment(const Step& step) {
  step.scope.define(step.op.result(), step.scope[step.op.terms()[0]]);
  step.op.terms().skip();  // Host buffers start on a page.
}

void assert_condition(const Step& step) {
  const std::string_view message = step.op.terms().first(Term::Kind::string).text;
  if (step.scope.integer(step.op.terms()[0]) == 0)
    reject(step.op.place, fmt::format("with these arguments, this fails: {}", message));
}

void assert_field(const Step& step) {
  const std::int64_t value = step.scope.integer(step.operands()[0]);
  const std::int64_t most = step.op.required("max")[0].integer();
  if (value < 0 || value > most)
    exceed(step.op.place, fmt::format("this field holds 0 to {}, not {}", most, value));
}

void assert_divisible(const Step& step) {
  const std::int64_t value = step.scope.integer(step.operands()[0]);
  const std::int64_t divisor = step.op.required("divisor")[0].integer(1, INT32_MAX);
  const bool is_exempt = step.op.flag("allow_unit") && value == 1;
  if (value % divisor != 0 && !is_exempt)
    exceed(step.op.place, fmt::format("a DMA needs a multiple of {} here, not {}", divisor, value));
}

// No other program competes for the array.
void preempt(const Step& step) { std::ignore = step.op.required("level")[0].integer(0, UINT8_MAX); }

constexpr Rule rules[] = {
    {"memref.subview", take_view, Rule::quiet},
    {"memref.view", take_view, Rule::quiet},
    {"memref.cast", take_view, Rule::quiet},
    {"memref.reinterpret_cast", take_view, Rule::quiet},
    {"memref.assume_alignment", assume_alignment, Rule::quiet},
    {"cf.assert", assert_condition},
    {"aiex.npu.assert_bd_field", assert_field},
    {"aiex.npu.assert_bd_divisible", assert_divisible},
    {"aiex.npu.preempt", preempt},
};

}  // namespace

std::span<const Rule> view_rules() { return rules; }

}  // namespace tilesim::design
