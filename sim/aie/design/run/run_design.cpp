#include "sim/design/run_design.hpp"

#include <fmt/format.h>

#include "sim/aie/design/lower/buffer_allocation.hpp"
#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/design/mlir/parser.hpp"
#include "sim/aie/design/run/core_program.hpp"
#include "sim/aie/design/run/diagnosis.hpp"
#include "sim/aie/design/run/hazards.hpp"
#include "sim/aie/design/run/host_buffers.hpp"
#include "sim/aie/design/run/shared_buffers.hpp"
#include "sim/aie/design_traps.hpp"
#include "sim/base/files.hpp"
#include "sim/base/wording.hpp"
#include "sim/errors.hpp"

namespace tilesim {

using namespace design;
using models::aie::ArrayOutcome;

// Each member points into those before it.
struct ArrayDesign::Lowered {
  DesignRequest request;
  std::string file, text;
  std::vector<Op> ops;
  Module module;
  const Design& design = module.designs.front();
  const Op* sequence = module.sequence;
  CoreSource cores;

  explicit Lowered(DesignRequest given)
      : request(std::move(given)),
        file(request.path),
        text(request.text ? *request.text : read_file(request.path, max_text_bytes)),
        ops(parse(text, file)),
        module(read_module(ops, request.device, request.sequence, request.target)) {
    if (module.designs.size() > 1) refuse(sequence->place, "loading another device");
    cores = write_cores(design);
  }

  [[nodiscard]] std::map<TileId, CoreCode> compile() const {
    return compile_cores(design, cores, file, request.kernels);
  }
};

namespace {

void explain_end(const Design& design, const Sequence& sequence, const ArrayOutcome& outcome,
                 const std::map<TileId, SourceLocation>& core_places, report::FindingLog& log) {
  const auto place_of_command = [&](std::size_t index) {
    return (index < sequence.sources.size() ? sequence.sources[index] : design.op)
        ->place.location();
  };
  for (const std::size_t command : outcome.early_rewrites) {
    log.note(trap::descriptor_in_use, place_of_command(command),
             "this changes a descriptor that a queued task has yet to read");
  }
  switch (outcome.end) {
    case ArrayOutcome::End::finished: return;
    case ArrayOutcome::End::deadlock:
      log.note(trap::deadlock, place_of_command(outcome.commands_done),
               describe_waits(design, sequence, outcome, core_places));
      return;
    case ArrayOutcome::End::cycle_limit:
      log.note(trap::cycle_limit, place_of_command(outcome.commands_done),
               fmt::format("the sequence is still here after {} cycles", outcome.cycles - 1));
      return;
    case ArrayOutcome::End::failure: break;
  }
  try {
    std::rethrow_exception(outcome.failure);
  } catch (const models::aie::Fault& fault) {
    const Port& port = fault.culprit;
    log.note(trap::array_fault,
             port.is_core ? core_places.at(port.tile) : place_of(design, sequence, port).location(),
             describe(design, port) + ' ' + fault.message);
  } catch (const jit::Stop&) {
    return;  // The core has raised its finding.
  }
}

std::vector<Finding> findings_of(const report::FindingLog& log, const std::string& file) {
  std::vector<Finding> findings = log.findings();
  // A core has no caller for a mode to leak to.
  std::erase_if(findings,
                [](const Finding& finding) { return finding.trap.id == trap::mode_leak.id; });
  for (Finding& finding : findings) {
    // Those of core bodies are columns of the C++ that stood for them.
    if (finding.place.file == file) finding.place.column = 0;
  }
  return findings;
}

}  // namespace

ArrayDesign::ArrayDesign(DesignRequest request)
    : lowered_(std::make_shared<Lowered>(std::move(request))) {
  for (const auto& [name, type, buffer] : read_parameters(*lowered_->sequence)) {
    const std::string declaration =
        buffer ? fmt::format("{}: {} x {}", name->text, buffer->count(), type->name)
               : fmt::format("{}: {}", name->text, type->name);
    parameters_.push_back(
        {{std::string(name->text), declaration, buffer.has_value(), type->element},
         buffer ? static_cast<std::uint64_t>(buffer->bytes()) : 0});
  }
}

void ArrayDesign::check_argument_count(std::size_t count) const {
  if (count == parameters_.size()) return;
  std::string list;
  for (const DesignParameter& each : parameters_) list += "\n  " + each.parameter.declaration;
  reject(lowered_->sequence->place,
         fmt::format("the sequence takes {}, not {}:{}", counted(parameters_.size(), "argument"),
                     count, list));
}

DesignResult ArrayDesign::run(const DesignRun& settings) const {
  check_argument_count(settings.arguments.size());
  const std::vector<std::int64_t> scalars = scalar_values(parameters_, settings.arguments);
  models::aie::ArrayJob job;
  job.host = host_buffers(parameters_, settings.arguments);
  std::map<TileId, CoreCode> code;
  try {
    code = lowered_->compile();
  } catch (const compile::CannotLink& failure) {
    report::FindingLog log;
    log.note(failure.finding.trap, failure.finding.place, failure.finding.message);
    return {.target = lowered_->design.topology.device.architecture,
            .outputs = take_outputs(settings.arguments, job.host),
            .stopped = true,
            .findings = findings_of(log, lowered_->file)};
  }

  Module module = lowered_->module;
  Design& design = module.designs.front();
  std::map<TileId, std::span<const jit::Extent>> globals;
  for (const auto& [tile, core] : code) globals[tile] = core.executable->globals.blocks;
  allocate_buffers(design, globals);
  Dispatcher dispatcher(module);
  job.setup = dispatcher.setup();
  const Sequence& sequence = dispatcher.lower(scalars);
  design.topology.tiles.insert(sequence.tiles.begin(), sequence.tiles.end());
  if (!design.trace_setup) design.trace_setup = sequence.trace_setup;
  for (const auto& [op, text] : sequence.notes) design.notes.emplace_back(op->place, text);
  watch_shared_buffers(design, lowered_->cores, sequence);
  job.sequence = sequence.commands;
  job.topology = design.topology;
  job.topology.records_spans = settings.records_timeline;
  job.max_cycles = settings.max_cycles;

  report::FindingLog log;
  std::map<TileId, CoreProgram> programs;
  for (const CoreFunction& function : lowered_->cores.functions) {
    const auto& [executable, entry] = code.at(function.tile);
    job.programs[function.tile] =
        &programs
             .try_emplace(function.tile, design, function, *executable, entry, settings.output, log)
             .first->second;
  }
  ArrayOutcome outcome = models::aie::run_on_array(job);

  DesignResult result{.target = design.topology.device.architecture,
                      .cycles = outcome.cycles,
                      .stopped = outcome.end != ArrayOutcome::End::finished};
  std::map<TileId, SourceLocation> core_places;
  for (auto& [tile, program] : programs) {
    program.finish(result.clamps);
    core_places[tile] = program.place();
  }
  result.notes = report_hazards(design, sequence, outcome, log);
  explain_end(design, sequence, outcome, core_places, log);
  if (!result.stopped)
    check_written(parameters_, settings.arguments, job.host, lowered_->sequence->place.location(),
                  log);
  result.outputs = take_outputs(settings.arguments, job.host);
  result.findings = findings_of(log, lowered_->file);
  for (auto& [tile, activity] : outcome.cores) {
    const Port port{.tile = tile, .is_core = true};
    result.cores.push_back({port, describe(design, port), std::move(activity)});
  }
  for (auto& [port, activity] : outcome.channels)
    result.channels.push_back({port, describe(design, port), std::move(activity)});
  if (!code.empty()) result.warnings = code.begin()->second.executable->warnings;
  if (design.trace_setup) {
    result.notes.push_back(
        to_string(design.trace_setup->location()) +
        ": note: hardware trace setup is ignored; --trace FILE writes a timeline");
  }
  return result;
}

const Actor* DesignResult::bottleneck() const {
  const Actor* busiest = nullptr;
  for (const auto* actors : {&cores, &channels}) {
    for (const Actor& actor : *actors) {
      if (busiest == nullptr || actor.activity.working() > busiest->activity.working())
        busiest = &actor;
    }
  }
  return busiest;
}

}  // namespace tilesim
