#include "sim/aie/design/lower/sequence/interpreter.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "sim/aie/design/lower/sequence/verifier.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Values = std::vector<Value>;

const Rule* rule_for(const Op& op) {
  static const auto rules = [] {
    std::unordered_map<std::string_view, const Rule*> by_name;
    for (const auto table : {task_rules(), register_rules(), reset_rules(), parameter_rules(),
                             view_rules(), trace_rules()}) {
      for (const Rule& rule : table) by_name[rule.operation] = &rule;
    }
    return by_name;
  }();
  const auto found = rules.find(op.name);
  return found == rules.end() ? nullptr : found->second;
}

// One call of one sequence.
class Interpreter {
 public:
  Interpreter(const Op& sequence, const Design& design, Lowering& lowering, std::size_t& steps)
      : sequence_(sequence),
        design_(design),
        scope_(design.scope),
        lowering_(lowering),
        steps_(steps) {}

  Scope& scope() { return scope_; }

  void run() {
    if (opens_with_parameter_sync(sequence_, design_)) sync_parameters(step(sequence_));
    lowering_.stream.attribute_to(sequence_);
    const auto body = sequence_.region();
    refuse_unread(sequence_);
    run_region(body);
    lowering_.tasks.push_waiting_slices();
    stop_trace(step(sequence_));
    lowering_.stream.attribute_to(sequence_);
  }

 private:
  Step step(const Op& op) { return {op, sequence_, design_, scope_, lowering_}; }

  // Returns what the region yields.
  Values run_region(std::span<const Op> ops) {
    for (const Op& op : ops) {
      count_step(op);
      if (op.name.ends_with(".yield")) {
        Values values = values_of(op.terms());
        refuse_unread(op);
        return values;
      }
      run_op(op);
      // Of a loop or a choice, only the operations that ran have been read.
      const bool runs_regions =
          op.name.starts_with("scf.") || op.name == "affine.for" || op.name == "aiex.configure";
      (runs_regions ? refuse_unread : refuse_unread_within)(op);
      lowering_.stream.attribute_to(op);
    }
    return {};
  }

  void count_step(const Op& op) {
    if (++steps_ + lowering_.stream.sequence.commands.size() <= max_sequence_steps) return;
    reject(op.place, fmt::format("a runtime sequence may take {} steps", max_sequence_steps));
  }

  void run_op(const Op& op) {
    if (scope_.evaluate(op)) return;
    const std::string_view name = op.name;
    if (const Rule* rule = rule_for(op)) {
      if (rule->order == Rule::ordered) lowering_.tasks.push_waiting_slices();
      rule->lower(step(op));
    } else if (name == "aiex.configure") {
      configure(op);
    } else if (name == "aiex.run" && configured_ != nullptr) {
      call(op);
    } else if (name == "scf.for" || name == "affine.for") {
      loop(op);
    } else if (name == "scf.if") {
      const std::array branches{op.region(0), op.region(1)};
      std::ignore = op.terms().has("else");
      define_results(op, run_region(branches[scope_.integer(op.terms()[0]) != 0 ? 0 : 1]));
    } else if (name == "scf.index_switch") {
      choose_case(op);
    } else if (name != "aie.end") {
      op.refuse();
    }
  }

  void configure(const Op& op) {
    lowering_.tasks.push_waiting_slices();
    load_device(step(op));
    lowering_.stream.attribute_to(op);
    configured_ = &lowering_.module.design_named(*loaded_device(op));
    run_region(op.region());
    configured_ = nullptr;
  }

  void call(const Op& op) {
    const Op& callee = called_sequence(op, *configured_);
    Interpreter inner(callee, *configured_, lowering_, steps_);
    bind_arguments(op, scope_, callee, inner.scope());
    inner.run();
  }

  void choose_case(const Op& op) {
    const Terms terms = op.terms();
    const std::int64_t chooser = scope_.integer(terms[0]);
    const Term* chosen = nullptr;
    for (std::size_t at = 2; at < terms.size(); ++at) {
      if (terms[at].kind != Kind::region) continue;
      terms[at].is_read = true;
      const bool is_default = terms[at - 1].is("default");
      const bool matches =
          is_default || (terms[at - 2].is("case") && terms[at - 1].integer() == chooser);
      if (matches && chosen == nullptr) chosen = &terms[at];
    }
    if (chosen == nullptr) reject(op.place, "a 'default' is missing");
    define_results(op, run_region(chosen->ops));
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
    const auto bounds = loop_bounds(terms);
    const std::int64_t first = scope_.integer(op, bounds[0]);
    const std::int64_t end = scope_.integer(op, bounds[1]);
    const std::int64_t step = terms.has("step") ? scope_.integer(terms.at("step")[0]) : 1;
    if (step <= 0) reject(op.place, "a step must be positive");
    if (is_unsigned && (first < 0 || end < 0))
      refuse(op.place, "an unsigned loop with the top bit of a bound set");
    const auto body = op.region();
    const auto carried = terms.has("iter_args") ? terms.after("iter_args").inside("(").items()
                                                : std::vector<Terms>();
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

  const Op& sequence_;
  const Design& design_;
  Scope scope_;
  Lowering& lowering_;
  std::size_t& steps_;
  const Design* configured_ = nullptr;  // By the `aiex.configure` that is running.
};

}  // namespace

void interpret(Lowering& lowering, std::span<const std::int64_t> scalars) {
  const Module& module = lowering.module;
  std::size_t steps = 0;
  Interpreter interpreter(*module.sequence, module.designs.front(), lowering, steps);
  std::int64_t index = 0;
  for (const SequenceParameter& parameter : lowering.parameters) {
    interpreter.scope().define(parameter.name, parameter.buffer
                                                   ? Value{Value::Kind::host_buffer, index}
                                                   : Value{Value::Kind::integer, scalars[index]});
    ++index;
  }
  interpreter.run();
}

}  // namespace tilesim::design
