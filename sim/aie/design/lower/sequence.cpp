#include "sim/aie/design/lower/sequence.hpp"

#include <fmt/format.h>

#include "sim/aie/design/lower/register_writes.hpp"
#include "sim/aie/design/lower/tasks.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Values = std::vector<Value>;

class Interpreter {
 public:
  Interpreter(Design& design, Configuration& configuration)
      : design_(design), scope_(design.scope), tasks_(design, configuration, scope_, sequence_) {}

  Sequence run(const Op& op, std::span<const std::int64_t> scalars) {
    std::int64_t index = 0;
    for (const SequenceParameter& parameter : read_parameters(op)) {
      scope_.define(parameter.name->read(), parameter.buffer
                                                ? Value{Value::Kind::host_buffer, index}
                                                : Value{Value::Kind::integer, scalars[index]});
      ++index;
    }
    const auto body = op.region();
    refuse_unread(op);
    run_region(body);
    return std::move(sequence_);
  }

 private:
  // Returns what the region yields.
  Values run_region(std::span<const Op> ops) {
    for (const Op& op : ops) {
      count_step(op);
      if (op.name == "scf.yield") {
        Values values = values_of(op.terms());
        refuse_unread(op);
        return values;
      }
      run_op(op);
      // Of a loop or a choice, only the operations that ran have been read.
      (op.name.starts_with("scf.") ? refuse_unread : refuse_unread_within)(op);
      sequence_.sources.resize(sequence_.commands.size(), &op);
    }
    return {};
  }

  void count_step(const Op& op) {
    if (++steps_ + sequence_.commands.size() <= max_sequence_steps) return;
    reject(op.place, fmt::format("a runtime sequence may take {} steps", max_sequence_steps));
  }

  void run_op(const Op& op) {
    if (scope_.evaluate(op) || tasks_.lower(op) ||
        lower_register_write(op, scope_, design_, sequence_.commands))
      return;
    const std::string_view name = op.name;
    if (name == "scf.for") {
      loop(op);
    } else if (name == "scf.if") {
      const std::array branches{op.region(0), op.region(1)};
      std::ignore = op.terms().has("else");
      define_results(op, run_region(branches[scope_.integer(op.terms()[0]) != 0 ? 0 : 1]));
    } else if (name == "cf.assert") {
      const std::string_view message = op.terms().first(Kind::string).text;
      if (scope_.integer(op.terms()[0]) == 0)
        reject(op.place, fmt::format("with these arguments, this fails: {}", message));
    } else if (name == "memref.subview" || name == "memref.view" || name == "memref.cast" ||
               name == "memref.reinterpret_cast") {
      take_view(op);
    } else if (name == "memref.assume_alignment") {
      scope_.define(op.result(), scope_[op.terms()[0]]);
      op.terms().skip();  // Host buffers start on a page.
    } else if (name == "aie.trace.host_config" || name == "aie.trace.start_config") {
      op.terms().skip();  // A note says so.
      design_.trace_setup = design_.trace_setup.value_or(op.place);
    } else if (name == "aiex.npu.load_pdi") {
      // The array starts as this leaves it.
      if (op.required("device_ref")[0].read() != design_.name || !sequence_.commands.empty()) {
        refuse(op.place, "reconfiguring the array with 'aiex.npu.load_pdi'");
      }
    } else if (name != "aie.end") {
      op.refuse();
    }
  }

  // A transfer takes only its start from a view, and brings strides of its own.
  void take_view(const Op& op) {
    const Terms terms = op.terms();
    std::ignore = scope_.index(terms[0], Value::Kind::host_buffer);
    Value view = scope_[terms[0]];
    const MemRef whole = memref_type(terms);
    const auto offsets =
        terms.has("[") ? scope_.counts(terms.inside("[")) : std::vector<std::int64_t>();
    if (op.name == "memref.reinterpret_cast" && offsets != std::vector<std::int64_t>{0})
      refuse(op.place, "a 'memref.reinterpret_cast' with an offset, in a sequence,");
    if (op.name != "memref.reinterpret_cast" && offsets.size() > whole.strides.size())
      reject(op.place, "this has more offsets than dimensions");
    for (std::size_t axis = 0; axis < std::min(offsets.size(), whole.strides.size()); ++axis) {
      const std::int64_t elements = offsets[axis] * whole.strides[axis];
      if (elements < 0 || elements > UINT32_MAX) exceed(op.place, "a view starts below 4 GiB");
      view.start += elements * whole.element->bytes();
    }
    std::ignore = view_type(op);
    scope_.define(op.result(), view);
  }

  [[nodiscard]] Values values_of(const Terms& terms) const {
    Values values;
    for (const Term* name : terms.all(Kind::value)) values.push_back(scope_[*name]);
    return values;
  }

  void define_results(const Op& op, const Values& values) {
    if (values.size() < op.results.size()) reject(op.place, "this yields too few values");
    for (std::size_t at = 0; at < op.results.size(); ++at)
      scope_.define(op.results[at], values[at]);
  }

  void loop(const Op& op) {
    const bool is_unsigned = op.terms()[0].is("unsigned");
    const Terms terms = op.terms().from(is_unsigned ? 1 : 0);
    const std::string_view counter = terms[0].read();
    const std::int64_t first = scope_.integer(terms[2]);
    const std::int64_t end = scope_.integer(terms.at("to")[0]);
    const std::int64_t step = scope_.integer(terms.at("step")[0]);
    if (step <= 0) reject(op.place, "a step must be positive");
    if (is_unsigned && (first < 0 || end < 0))
      refuse(op.place, "an unsigned loop with the top bit of a bound set");
    const auto body = op.region();
    const auto carried = terms.has("iter_args") ? terms.inside("(").items() : std::vector<Terms>();
    Values values;
    std::vector<std::string_view> names;
    for (const Terms& item : carried) {
      names.push_back(item[0].read());
      values.push_back(scope_[item[2]]);
    }
    for (std::int64_t index = first; index < end;) {
      count_step(op);
      scope_.define(counter, {Value::Kind::integer, index});
      for (std::size_t at = 0; at < carried.size(); ++at) scope_.define(names[at], values[at]);
      values = run_region(body);
      if (values.size() != carried.size())
        reject(op.place, "the loop must yield a value for each that it carries");
      if (__builtin_add_overflow(index, step, &index)) break;
    }
    define_results(op, values);
  }

  Design& design_;
  Scope scope_;
  Sequence sequence_;
  Tasks tasks_;
  std::size_t steps_ = 0;
};

}  // namespace

std::vector<SequenceParameter> read_parameters(const Op& sequence) {
  std::vector<SequenceParameter> parameters;
  if (!sequence.terms().has("(")) return parameters;
  for (const Terms& item : sequence.terms().inside("(").items()) {
    const auto buffer = item.has("memref") ? std::optional(memref_type(item)) : std::nullopt;
    parameters.push_back({&item[0], buffer ? buffer->element : &scalar_type(item[2]), buffer});
    if (!buffer && parameters.back().type->is_float())
      refuse(item.place(), "a float argument of a sequence");
  }
  return parameters;
}

Sequence lower_sequence(const Op& op, std::span<const std::int64_t> scalars, Design& design,
                        Configuration& configuration) {
  return Interpreter(design, configuration).run(op, scalars);
}

}  // namespace tilesim::design
