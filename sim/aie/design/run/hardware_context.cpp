#include <fmt/format.h>

#include "models/aie/npu.hpp"
#include "sim/aie/design/run/bottleneck.hpp"
#include "sim/aie/design/run/core_program.hpp"
#include "sim/aie/design/run/deadlock.hpp"
#include "sim/aie/design/run/fifo_meters.hpp"
#include "sim/aie/design/run/hazards.hpp"
#include "sim/aie/design/run/host_buffers.hpp"
#include "sim/aie/design/run/leftovers.hpp"
#include "sim/aie/design/run/memory_map.hpp"
#include "sim/aie/design/run/shared_buffers.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim {

using namespace design;
using models::aie::DispatchOutcome;
using End = DispatchOutcome::End;

namespace {

std::map<std::string, double> parameters_for(const DesignRun& settings, std::uint32_t call) {
  std::map<std::string, double> chosen;
  for (const auto& [name, values] : settings.parameters) {
    if (values.size() != 1 && values.size() != settings.calls)
      throw BadRequest(
          fmt::format("the parameter '{}' needs one value, or one for each call", name));
    chosen[name] = values[values.size() == 1 ? 0 : call];
  }
  return chosen;
}

template <class Kind>
Actor& find_or_add(const Port& port, const DispatchRecord& record, std::vector<Kind>& actors) {
  auto actor = std::ranges::lower_bound(actors, port, {}, &Actor::port);
  if (actor == actors.end() || actor->port != port) {
    actor = actors.emplace(actor);
    actor->port = port;
    actor->name = record.describe(port);
  }
  return *actor;
}

// `before` is the sum of the earlier dispatches' cycles.
void add_actors(const DispatchRecord& record, std::uint64_t before, bool is_shipped,
                DesignResult& result) {
  for (const auto& [port, activity] : record.outcome.actors) {
    const bool is_unused = port.is_core && !record.core_places.contains(port.tile) &&
                           !record.device.design.cores.contains(port.tile);
    if (is_unused && is_shipped) continue;
    Actor& actor = port.is_core ? find_or_add(port, record, result.cores)
                                : find_or_add(port, record, result.channels);
    actor.activity.append(activity, before);
  }
  result.cycles.push_back(record.outcome.cycles);
  // A channel that has no task in some dispatch is idle for all of it.
  for (Actor& channel : result.channels)
    channel.activity.idle_until(before + record.outcome.cycles);
}

void add_streams(const DispatchRecord& record, DesignResult& result) {
  for (const auto& [route, words] : record.outcome.traffic) {
    const Port& source = route.first;
    const auto [stream, is_new] = result.streams.try_emplace(route);
    if (is_new) stream->second.name = source.is_core ? to_string(source) : record.describe(source);
    stream->second.bytes += 4 * words;
  }
}

// The runtime's own buffers lie past any that a host may bring.
DispatchOutcome run_with(std::vector<std::vector<std::uint8_t>> attachments,
                         models::aie::Dispatch dispatch, models::aie::Npu& npu) {
  if (attachments.empty()) return npu.run(dispatch);
  const std::span hosts = dispatch.host;
  std::vector<models::aie::HostBuffer> all(most_shipped_buffers);
  std::ranges::move(hosts, all.begin());
  for (std::vector<std::uint8_t>& bytes : attachments) all.push_back({bytes});
  dispatch.host = all;
  DispatchOutcome outcome = npu.run(dispatch);
  std::ranges::move(std::span(all).first(hosts.size()), hosts.begin());
  return outcome;
}

// In the design's file, it is a column of the C++ that stood for a core's body.
void drop_column(SourceLocation& place, const std::string& file) {
  if (place.file == file || place.file.ends_with(".py")) place.column = 0;
}

std::vector<Finding> findings_of(const report::FindingLog& log, const std::string& file) {
  std::vector<Finding> findings = log.findings();
  // A frame that overflows explains much of what follows.
  std::ranges::stable_partition(findings, [](const Finding& finding) {
    return finding.trap.id == trap::stack_overflow.id && finding.trap.severity == Severity::error;
  });
  for (Finding& finding : findings) drop_column(finding.place, file);
  return findings;
}

}  // namespace

class HardwareContext::State {
 public:
  explicit State(const ArrayDesign& design) : design_(design), lowered_(*design.lowered_) {}

  DesignResult dispatch(DesignRun settings) {
    std::vector<DesignParameter> parameters;
    if (settings.memory.empty()) parameters = design_.parameters_for(settings.arguments.size());
    // Hosts do pass less than their descriptors could reach, as for a trace.
    for (DesignParameter& parameter : parameters)
      parameter.bytes = lowered_.is_shipped ? 0 : parameter.bytes;
    if (is_stuck_) throw BadRequest("the last dispatch did not finish, so the array must be reset");
    HostArguments arguments(parameters, std::move(settings.arguments), settings.calls);
    log_ = {};
    cycles_ = 0;
    loaded_.clear();
    trace_notes_.clear();
    console_.rdbuf(settings.output == nullptr ? nullptr : settings.output->rdbuf());

    DesignResult result;
    result.target = design_.target();
    if (const std::optional<Finding> failure = lowered_.build()) {
      log_.note(failure->trap, failure->place, failure->message);
      result.cycles = {0};
      result.stopped = true;
    } else {
      if (!sequencer_) sequencer_ = lowered_.make_sequencer();
      if (!settings.kernel.empty()) sequencer_->choose_kernel(settings.kernel);
      for (std::uint32_t call = 0; call < settings.calls && !result.stopped; ++call)
        run(settings, call, arguments, result);
      finish(result);
    }
    result.outputs = arguments.take_outputs();
    result.findings = findings_of(log_, lowered_.file);
    return result;
  }

 private:
  // Which tiles are built, and which buffers are watched, depends on the sequence too.
  void make_array(const Sequence& sequence) {
    models::aie::Topology topology{lowered_.devices.front().design.topology.device, sequence.tiles};
    for (const DeviceCode& device : lowered_.devices) {
      const Design& design = device.design;
      topology.tiles.insert(design.topology.tiles.begin(), design.topology.tiles.end());
      watched_[&design] = shared_buffers(device, sequence);
      fifo_meters_.try_emplace(&design, design);
      for (const CoreFunction& function : device.source.functions)
        add_core(device, function, sequence);
    }
    for (const TileId tile : topology.tiles) {
      if (!lowered_.is_shipped || tile.kind() != TileKind::compute) continue;
      std::optional<CoreSetup>& setup = loader_of(tile).machine_setup;
      if (!setup) setup = {design_.sequence().location, tile.traits().memory_bytes};
    }
    std::map<TileId, models::aie::ArrayProgram*> programs;
    for (auto& [tile, loader] : loaders_) programs[tile] = &loader;
    npu_.emplace(topology, programs);
  }

  CoreLoader& loader_of(TileId tile) {
    return loaders_.try_emplace(tile, tile, lowered_.machine_programs, &console_, log_)
        .first->second;
  }

  void add_core(const DeviceCode& device, const CoreFunction& function, const Sequence& sequence) {
    CoreLoader& loader = loader_of(function.tile);
    const CoreBody& body = device.design.cores.at(function.tile);
    if (const auto code = device.code.find(function.tile); code != device.code.end())
      return loader.add(body.program,
                        setup_of(device.design, function, watched_.at(&device.design)),
                        code->second);
    // It does not say which configuration it is of, so with several it is held to what all allow.
    std::optional<CoreSetup>& setup = loader.machine_setup;
    setup = setup ? CoreSetup{setup->place, std::max(setup->stack_bytes, body.stack_bytes)}
                  : setup_of_machine_code(device.design, function, sequence);
  }

  [[nodiscard]] std::vector<std::int64_t> no_scalars() const {
    for (const auto& [parameter, bytes] : design_.parameters()) {
      if (!parameter.is_buffer)
        throw BadRequest(
            fmt::format("the sequence also takes a number, {}", parameter.declaration));
    }
    return std::vector<std::int64_t>(design_.parameters().size());
  }

  void run(const DesignRun& settings, std::uint32_t call, HostArguments& arguments,
           DesignResult& result) {
    const Sequence& sequence =
        sequencer_->lower(settings.memory.empty() ? arguments.scalars() : no_scalars(),
                          parameters_for(settings, call), settings.instructions);
    models::aie::Dispatch dispatch{
        .sequence = sequence.commands,
        .host = settings.memory.empty() ? arguments.buffers_for(call) : settings.memory,
        .max_cycles = settings.max_cycles - std::min(settings.max_cycles, cycles_),
        .records_spans = settings.records_timeline,
        .has_whole_pages = lowered_.is_shipped};
    if (!npu_) {
      dispatch.setup = sequencer_->setup();
      make_array(sequence);
    }
    for (const auto& [command, design] : sequence.loads) {
      loaded_.insert(design);
      dispatch.meters[command] = fifo_meters_.at(design).meters();
      for (std::size_t index = 0; index < design->declared_buffers; ++index) {
        const TileBuffer& buffer = design->buffers[index];
        if (watched_.at(design)[index])
          dispatch.watched.insert(
              {command,
               {buffer.tile, *buffer.address, static_cast<std::uint32_t>(buffer.type.bytes())}});
      }
    }

    is_stuck_ = true;
    const DispatchOutcome outcome = run_with(sequence.attachments, dispatch, *npu_);
    result.stopped = is_stuck_ = outcome.end != End::finished;

    const DispatchRecord record = record_of(sequence, outcome);
    add_actors(record, cycles_, lowered_.is_shipped, result);
    add_streams(record, result);
    cycles_ += outcome.cycles;
    trace_notes_.insert(outcome.trace.notes.begin(), outcome.trace.notes.end());
    arguments.clear_rest_of(outcome.trace.buffers);
    report_hazards(record, log_);
    if (result.stopped) explain_stop(record);
    if (!result.stopped) arguments.check_written(design_.sequence().location, log_);
    if (result.stopped || call + 1 == settings.calls) add_notes(sequence, result);
    if (result.stopped || call + 1 != settings.calls) return;
    result.bottleneck = find_bottleneck(record, npu_->dependences());
    if (outcome.is_at_rest) report_leftovers(record, npu_->state(), log_);
  }

  [[nodiscard]] DispatchRecord record_of(const Sequence& sequence,
                                         const DispatchOutcome& outcome) const {
    const Design* held = &sequence.design_at(outcome.commands_done);
    const auto device = std::ranges::find(lowered_.devices, held,
                                          [](const DeviceCode& each) { return &each.design; });
    DispatchRecord record{*device, sequence, outcome, {}};
    for (const auto& [tile, loader] : loaders_) {
      if (loader.latest != nullptr) record.core_places[tile] = loader.latest->place();
    }
    return record;
  }

  void explain_stop(const DispatchRecord& record) {
    const DispatchOutcome& outcome = record.outcome;
    const SourceLocation command = record.place_of_command(outcome.commands_done);
    if (outcome.end == End::deadlock)
      return log_.note(trap::deadlock, command, explain_deadlock(record, npu_->state()));
    if (outcome.end == End::cycle_limit) {
      return log_.note(
          trap::cycle_limit, command,
          fmt::format("the sequence is still here after {} cycles", outcome.cycles - 1));
    }
    try {
      std::rethrow_exception(outcome.failure);
    } catch (const models::aie::Fault& fault) {
      const auto& [culprit, deed] = fault;
      log_.note(trap::array_fault, culprit ? record.place_of(*culprit) : command,
                (culprit ? record.describe(*culprit) : "the sequence") + ' ' + deed);
    } catch (const jit::Stop&) {
      return;  // The core has raised its finding.
    }
  }

  void add_notes(const Sequence& sequence, DesignResult& result) const {
    const auto note = [&](const SourceLocation& place, const std::string& text) {
      result.notes.push_back(to_string(place) + ": note: " + text);
    };
    for (const DeviceCode& device : lowered_.devices) {
      for (const auto& [place, text] : device.design.notes) note(place.location(), text);
    }
    for (const auto& [op, text] : sequence.notes) note(op->place.location(), text);
    for (const std::string& text : trace_notes_) note(design_.sequence().location, text);
  }

  void finish(DesignResult& result) {
    for (auto& [tile, loader] : loaders_) loader.finish(result);
    for (CoreActor& core : result.cores) {
      core.work = loaders_.at(core.port.tile).take_work();
      for (Profile::Loop& loop : core.work.profile.loops)
        drop_column(loop.schedule.place, lowered_.file);
    }
    for (const DeviceCode& device : lowered_.devices) {
      if (!loaded_.contains(&device.design)) continue;
      fifo_meters_.at(&device.design).take(result.fifos);
      add_memory_map(device, result);
      result.cascades.insert(device.design.topology.cascades.begin(),
                             device.design.topology.cascades.end());
    }
    result.warnings = design_.compile();
  }

  const ArrayDesign design_;
  LoweredDesign& lowered_;
  report::FindingLog log_;
  std::ostream console_{nullptr};
  std::unique_ptr<Sequencer> sequencer_;
  std::map<const Design*, std::vector<bool>> watched_;
  std::map<const Design*, FifoMeters> fifo_meters_;
  std::map<TileId, CoreLoader> loaders_;
  std::optional<models::aie::Npu> npu_;
  // Of the calls so far.
  std::uint64_t cycles_ = 0;
  std::set<const Design*> loaded_;
  std::set<std::string> trace_notes_;
  bool is_stuck_ = false;
};

HardwareContext::HardwareContext(const ArrayDesign& design)
    : state_(std::make_unique<State>(design)) {}
HardwareContext::HardwareContext(HardwareContext&&) noexcept = default;
HardwareContext& HardwareContext::operator=(HardwareContext&&) noexcept = default;
HardwareContext::~HardwareContext() = default;

DesignResult HardwareContext::dispatch(DesignRun settings) {
  return state_->dispatch(std::move(settings));
}

}  // namespace tilesim
