#include "sim/design/sequence.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/design/chains.hpp"
#include "sim/design/readers.hpp"
#include "sim/design/register_writes.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Values = std::vector<Value>;
using models::aie::Task;

class Interpreter {
 public:
  Interpreter(Design& design, Configuration& configuration)
      : design_(design), configuration_(configuration), scope_(design.scope) {}

  Sequence run(const Op& op, std::span<const std::int64_t> scalars) {
    std::int64_t index = 0;
    for (const SequenceParameter& parameter : read_parameters(op)) {
      scope_.define(parameter.name->text, parameter.buffer
                                              ? Value{Value::Kind::host_buffer, index}
                                              : Value{Value::Kind::integer, scalars[index]});
      ++index;
    }
    run_region(op.region());
    return std::move(sequence_);
  }

 private:
  // Returns what the region yields.
  Values run_region(std::span<const Op> ops) {
    for (const Op& op : ops) {
      count_step(op);
      if (op.name == "scf.yield") return values_of(op.terms());
      run_op(op);
      sequence_.sources.resize(sequence_.commands.size(), &op);
    }
    return {};
  }

  void count_step(const Op& op) {
    if (++steps_ + sequence_.commands.size() <= max_sequence_steps) return;
    reject(op.place, fmt::format("a runtime sequence may take {} steps", max_sequence_steps));
  }

  void run_op(const Op& op) {
    if (scope_.evaluate(op) || lower_register_write(op, scope_, design_, sequence_.commands))
      return;
    const std::string_view name = op.name;
    if (name == "scf.for") {
      loop(op);
    } else if (name == "scf.if") {
      define_results(op, run_region(op.region(scope_.integer(op.terms()[0]) != 0 ? 0 : 1)));
    } else if (name == "aiex.npu.dma_memcpy_nd") {
      copy(op);
    } else if (name == "aiex.npu.dma_wait") {
      await(shim_channel(op.required("symbol")[0]));
    } else if (name == "aiex.dma_configure_task" || name == "aiex.dma_configure_task_for") {
      configure(op);
    } else if (name == "aiex.dma_start_task") {
      sequence_.commands.push_back(start_command(task(op).chain));
    } else if (name == "aiex.dma_await_task") {
      if (!task(op).chain.issues_token)
        reject(op.place, "only a task with issue_token = true can be awaited");
      await(task(op).chain.port);
      free(task(op));
    } else if (name == "aiex.dma_free_task") {
      free(task(op));
    } else if (name == "aie.trace.host_config" || name == "aie.trace.start_config") {
      design_.trace_setup = design_.trace_setup.value_or(op.place);
    } else if (name == "aiex.npu.load_pdi") {
      // The array starts as this leaves it.
      if (op.required("device_ref")[0].text != design_.name || !sequence_.commands.empty()) {
        refuse(op.place, "reconfiguring the array with 'aiex.npu.load_pdi'");
      }
    } else if (name != "memref.assume_alignment" && name != "aie.end") {
      op.refuse();
    }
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
    const Terms terms = op.terms();
    const std::int64_t end = scope_.integer(terms.at("to")[0]);
    const std::int64_t step = scope_.integer(terms.at("step")[0]);
    if (step <= 0) reject(op.place, "a step must be positive");
    const auto carried = terms.has("iter_args") ? terms.inside("(").items() : std::vector<Terms>();
    Values values;
    for (const Terms& item : carried) values.push_back(scope_[item[2]]);
    for (std::int64_t index = scope_.integer(terms[2]); index < end;) {
      count_step(op);
      scope_.define(terms[0].text, {Value::Kind::integer, index});
      for (std::size_t at = 0; at < carried.size(); ++at)
        scope_.define(carried[at][0].text, values[at]);
      values = run_region(op.region());
      if (values.size() != carried.size())
        reject(op.place, "the loop must yield a value for each that it carries");
      if (__builtin_add_overflow(index, step, &index)) break;
    }
    define_results(op, values);
  }

  [[nodiscard]] Port shim_channel(const Term& symbol) const {
    const auto found = design_.shim_channels.find(symbol.text);
    if (found != design_.shim_channels.end()) return found->second;
    reject(symbol.place,
           fmt::format("'{}' is no shim allocation, and no object FIFO with an end on a shim tile",
                       symbol.text));
  }

  void await(const Port& port) {
    sequence_.commands.push_back({Command::Kind::take_token, models::aie::queue_address(port)});
  }

  // In a sequence, a fourth dimension moves the start on from one pass to the next.
  static void split_off_iteration(Transfer& transfer) {
    if (transfer.dimensions.size() != 4) return;
    transfer.iteration = transfer.dimensions.front();
    transfer.dimensions.erase(transfer.dimensions.begin());
  }

  void copy(const Op& op) {
    op.allow({"id", "metadata", "issue_token", "burst_length"});
    const Terms operands = op.terms().inside("(");
    Transfer transfer{op.place, scope_[operands[0]], memref_type(op.terms()).element->bytes()};
    transfer.dimensions = zip_dimensions(operands.inside("[", 1), operands.inside("[", 2), scope_);
    const auto offsets = scope_.counts(operands.inside("[", 0));
    if (offsets.size() != 4 || transfer.dimensions.size() != 4)
      reject(op.place, "expected 4 offsets, sizes and strides");
    constexpr std::int64_t too_many = std::int64_t{1} << 32;
    for (unsigned at = 0; at < 4; ++at)
      transfer.offset =
          std::min(transfer.offset + offsets[at] * transfer.dimensions[at].stride, too_many);
    split_off_iteration(transfer);
    transfer.length = 1;
    for (const Dimension& each : transfer.dimensions)
      transfer.length = std::min(transfer.length * each.size, too_many);
    if (const auto packet = operands.find("packet")) transfer.packet = read_packet(*packet);
    transfer.id = op.required("id")[0].integer(0, INT32_MAX);
    if (transfer.iteration.size == 0 || transfer.iteration.size > Task::max_repeats + 1)
      exceed(op.place, "a task runs 1 to 256 times");

    const Port port = shim_channel(op.required("metadata")[0]);
    if (transfer.packet &&
        std::ranges::count(design_.topology.routes, port, &models::aie::Route::from) == 0) {
      refuse(op.place, "sending packets with no flow, as to the compiler's control overlay,");
    }
    Chain chain{op.place,
                port,
                {transfer},
                static_cast<unsigned>(transfer.iteration.size - 1),
                op.flag("issue_token") || port.direction == Direction::s2mm};
    configuration_.claim(chain);
    configuration_.write_descriptors(chain, sequence_.commands);
    configuration_.free(chain);
    sequence_.commands.push_back(start_command(chain));
  }

  struct ConfiguredTask {
    Chain chain;
    bool is_freed = false;
  };

  void configure(const Op& op) {
    op.allow({"issue_token", "repeat_count"});
    const Terms terms = op.terms();
    if (terms.has("repeat") || terms.has(":"))
      refuse(op.place, "a task with a computed repeat count");
    Port port;
    if (op.name.ends_with("_for")) {
      port = shim_channel(terms.first(Kind::symbol));
    } else {
      if (terms.inside("(").has("<")) refuse(op.place, "a packet header on a whole task");
      const auto operands = terms.inside("(").items(3);
      port = read_channel(design_.tiles[scope_.index(operands[0][0], Value::Kind::tile)],
                          operands[1][0], operands[2][0]);
    }
    Chain chain{op.place, port, read_transfers(op.region(), 0, scope_),
                static_cast<unsigned>(op.number("repeat_count", Task::max_repeats).value_or(0)),
                op.flag("issue_token")};
    if (chain.transfers.empty()) reject(op.place, "a task needs an 'aie.dma_bd'");
    std::ranges::for_each(chain.transfers, split_off_iteration);
    configuration_.claim(chain);
    configuration_.write_descriptors(chain, sequence_.commands);
    scope_.define(op.result(), {Value::Kind::task, std::ssize(tasks_)});
    tasks_.push_back({std::move(chain)});
  }

  ConfiguredTask& task(const Op& op) {
    return tasks_[scope_.index(op.terms().inside("(")[0], Value::Kind::task)];
  }

  void free(ConfiguredTask& configured) {
    if (!std::exchange(configured.is_freed, true)) configuration_.free(configured.chain);
  }

  Design& design_;
  Configuration& configuration_;
  Scope scope_;
  Sequence sequence_;
  std::vector<ConfiguredTask> tasks_;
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
