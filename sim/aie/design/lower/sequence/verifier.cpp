#include "sim/aie/design/lower/sequence/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sim/aie/design/lower/layout.hpp"
#include "sim/aie/design/lower/sequence/splitting.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// These stand right inside another, so never in a loop or a branch.
constexpr std::pair<std::string_view, std::string_view> parents[] = {
    {"aiex.configure", "aie.runtime_sequence"},
    {"aiex.run", "aiex.configure"},
};

std::string spelling(const Terms& terms) {
  std::string text;
  for (const Term& term : terms) {
    text += term.text;
    if (term.kind == Kind::group) text += spelling({term.terms, term.place}) + '>';
  }
  return text;
}

void check_outer_strides(const Transfer& transfer) {
  const auto is_ragged = [&](const Dimension& each) {
    return each.stride * transfer.element_bytes % 4 != 0;
  };
  if (std::any_of(transfer.dimensions.begin(), transfer.dimensions.end() - 1, is_ragged))
    exceed(transfer.place, "outer strides are whole 32-bit words, even where the size is 1");
}

class Verifier {
 public:
  std::set<const Op*> verify(const Op& sequence, std::span<const SequenceParameter> arguments) {
    for (const SequenceParameter& parameter : arguments) {
      if (!parameter.buffer) dynamic_values_.insert(parameter.name);
    }
    visit(sequence.region(), "aie.runtime_sequence");
    if (has_dynamic_control_ && pinned_ != nullptr) {
      reject(pinned_->place,
             "where loops or branches depend on an argument, aiecc numbers all descriptors itself");
    }
    return std::move(dynamic_);
  }

 private:
  void visit(std::span<const Op> ops, std::string_view parent) {
    for (const Op& op : ops) {
      for (const auto& [child, only] : parents) {
        if (op.name == child && parent != only)
          reject(op.place, fmt::format("'{}' must stand right inside '{}'", child, only));
      }
      track(op);
      if (op.name == "aie.dma_bd" && op.attribute("bd_id")) pinned_ = &op;
      if (op.name == "aiex.npu.create_scratchpad") create_scratchpad(op);
      if (op.name == "aiex.npu.update_from_scratchpad") update_from_scratchpad(op);
      if (op.name == "scf.if" && dynamic_.contains(&op)) {
        visit_branches(op);
        continue;
      }
      for (const Term& part : op.parts) visit(part.ops, op.name);
    }
  }

  // aiecc must know the channel of a task, whichever branch it came from.
  void visit_branches(const Op& choice) {
    std::map<std::size_t, std::string> yielded;
    for (const Term* branch : choice.terms().all(Kind::region)) {
      visit(branch->ops, choice.name);
      if (branch->ops.empty() || branch->ops.back().name != "scf.yield") continue;
      const auto values = branch->ops.back().terms().all(Kind::value);
      for (std::size_t at = 0; at < values.size(); ++at) {
        const auto task = channels_.find(values[at]->text);
        if (task == channels_.end() && !dynamic_values_.contains(values[at]->text)) continue;
        const std::string channel = task == channels_.end() ? "" : task->second;
        if (yielded.try_emplace(at, channel).first->second != channel)
          reject(values[at]->place,
                 "where one branch yields a task, the other yields one of the same channel");
      }
    }
  }

  [[nodiscard]] bool has_dynamic_operand(const std::vector<Term>& terms) const {
    return std::ranges::any_of(terms, [&](const Term& term) {
      return (term.kind == Kind::value && dynamic_values_.contains(term.text)) ||
             has_dynamic_operand(term.terms);
    });
  }

  // Regions that follow one another may use a name twice.
  void define(std::string_view name, bool is_dynamic) {
    channels_.erase(name);
    dynamic_values_.erase(name);
    if (is_dynamic) dynamic_values_.insert(name);
  }

  void track(const Op& op) {
    const bool is_loop = op.name.ends_with(".for");
    const std::string_view counter = is_loop ? op.terms().first(Kind::value).text : "";
    define(counter, false);
    const bool is_dynamic = has_dynamic_operand(op.parts);
    if (is_dynamic) dynamic_.insert(&op);
    if (is_loop) define(counter, is_dynamic);
    const bool is_control = is_loop || op.name == "scf.if";
    has_dynamic_control_ |= is_dynamic && is_control;
    for (const std::string& result : op.results) define(result, is_dynamic && is_arithmetic(op));
    if (op.name.starts_with("aiex.dma_configure_task") && !op.parts.empty())
      channels_[op.result()] = spelling({std::span(op.parts).first(1), op.place});
  }

  void create_scratchpad(const Op& op) {
    if (scratchpad_ != nullptr) reject(op.place, "a sequence creates one scratchpad");
    scratchpad_ = &op;
  }

  void update_from_scratchpad(const Op& op) const {
    if (scratchpad_ == nullptr) return;
    const std::int64_t words = scratchpad_->required("size")[0].integer() / 4;
    const std::int64_t index = op.required("state_table_idx")[0].integer();
    if (index >= words)
      reject(op.place, fmt::format("a scratchpad of {} words has no word {}", words, index));
  }

  std::set<std::string_view> dynamic_values_;
  std::set<const Op*> dynamic_;
  std::map<std::string_view, std::string> channels_;  // Of tasks, as the text spells them.
  bool has_dynamic_control_ = false;
  const Op* pinned_ = nullptr;
  const Op* scratchpad_ = nullptr;
};

}  // namespace

std::set<const Op*> verify_sequence(const Op& sequence,
                                    std::span<const SequenceParameter> arguments) {
  return Verifier().verify(sequence, arguments);
}

void bind_arguments(const Op& call, const Scope& caller_scope, const Op& callee,
                    Scope& callee_scope) {
  const auto parameters =
      callee.terms().has("(") ? callee.terms().inside("(").items() : std::vector<Terms>();
  const auto arguments = call.terms().inside("(").items();
  const std::string_view name = symbol_of(callee, "sequence");
  if (arguments.size() != parameters.size()) {
    reject(call.place, fmt::format("'{}' takes {} arguments, not {}", name, parameters.size(),
                                   arguments.size()));
  }
  const auto types = call.terms().after(":").inside("(").items(arguments.size());
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Terms& parameter = parameters[at];
    if (spelling(types[at]) != spelling(parameter.after(":").before("{"))) {
      reject(types[at].place(),
             fmt::format("this is not the type of {} in '{}'", parameter[0].text, name));
    }
    callee_scope.define(parameter[0].read(), caller_scope[arguments[at][0]]);
  }
}

void check_burst_length(const Op& op, TileId tile, const Design& design) {
  const std::uint64_t bytes = op.number("burst_length").value_or(0);
  if (bytes == 0) return;
  if (tile.kind() != TileKind::shim) exceed(op.place, "only a shim tile has a 'burst_length'");
  const unsigned longest =
      design.topology.device.architecture == models::aie::npu2.architecture ? 512 : 256;
  if (bytes < 64 || bytes > longest || !std::has_single_bit(bytes))
    exceed(op.place, fmt::format("a burst is a power of two from 64 to {} bytes", longest));
}

void check_copy(const Transfer& copy, bool is_dynamic) {
  if (copy.element_bytes > 4) exceed(copy.place, "a copy's elements have at most 32 bits");
  const std::int64_t passes = copy.dimensions[0].size;
  const std::int64_t most = is_dynamic ? models::aie::Task::max_repeats + 1 : 64;
  if (passes == 0 || (passes > most && (is_dynamic || is_contiguous(copy))))
    exceed(copy.place,
           fmt::format("a copy's outermost size is from 1 to {}, not {}", most, passes));
  if (!is_dynamic) check_outer_strides(copy);
}

void check_descriptor(const Transfer& transfer) {
  if (transfer.length == 0) exceed(transfer.place, "a task's descriptor moves at least a word");
  if (transfer.dimensions.empty()) return;
  if (transfer.dimensions.size() <= 4) check_outer_strides(transfer);  // Of more, unit ones go.
  // In doubles, no product overflows.
  double stated = 1;
  double padded = 1;
  const std::size_t walked = std::min<std::size_t>(transfer.dimensions.size(), 3);
  for (const Dimension& each : std::span(transfer.dimensions).last(walked)) {
    check_steps(each, transfer.place);  // A stride of 0 is meant to repeat, so 'len' leaves it out.
    stated *= static_cast<double>(each.size);
    padded *= static_cast<double>(each.pad_before + each.size + each.pad_after);
  }
  const auto length = static_cast<double>(transfer.length);
  if (length == stated || length == padded) return;
  reject(transfer.place,
         fmt::format("'len' is {}, but the three inner sizes make {}; outer ones count passes",
                     transfer.length, padded));
}

}  // namespace tilesim::design
