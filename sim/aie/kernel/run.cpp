#include "sim/run/run.hpp"

#include "models/aie/lone_tile.hpp"
#include "sim/aie/jit/executable.hpp"
#include "sim/aie/jit/runtime/machine.hpp"
#include "sim/aie/kernel/binding.hpp"
#include "sim/report/unwritten.hpp"

namespace tilesim {
namespace {

using jit::Machine;

// The core's control program: it stands in for the DMAs, and calls the kernel.
class Harness final : public models::aie::Program {
 public:
  Harness(const Kernel& kernel, const RunRequest& request)
      : code_(kernel.executable()), request_(request), binding_(bind_arguments(kernel, request)) {}

  void run(models::aie::CoreServices& core) override {
    core.modes().rounding = request_.rounding.value_or(core.modes().rounding);
    core.modes().rounding_chosen = request_.rounding.has_value();
    core.modes().saturation = request_.saturation;
    Machine machine(core, code_, regions(), {request_.stack_bytes, request_.max_cycles},
                    request_.output, log_);
    code_.globals.load(machine.memory());
    for (std::uint32_t call = 0; call < request_.calls && !result_.stopped; ++call) {
      const std::uint64_t start = core.clock().cycle;
      load_tiles(machine.memory(), call);
      try {
        if (call == 0) set_up(machine);
        call_steps(machine);
        check_written(machine.memory());
      } catch (const jit::Stop&) {
        result_.cycles.push_back(machine.count_call());
        result_.stopped = true;
      }
      save_tiles(machine.memory(), call);
      code_.count(core.clock().cycle - start);
    }
    machine.finish();
    note_known_findings();
    result_.intervals = machine.stopwatch().intervals();
    result_.profile = code_.profile_counters.profile(machine.stopwatch().totals());
    machine.add_clamps(result_.clamps);
    result_.stack_bytes = machine.stack_peak();
    result_.findings = log_.findings();
    const std::vector<bool>& reached = machine.lines_reached();
    for (std::size_t index = 0; index < code_.lines.size(); ++index) {
      result_.coverage.add(code_.lines[index], index < reached.size() && reached[index]);
    }
  }

  RunResult take_result() { return std::move(result_); }

 private:
  [[nodiscard]] std::vector<jit::Region> regions() const {
    std::vector<jit::Region> regions = code_.globals.regions;
    regions.push_back({"the stack", {jit::data_memory.begin, request_.stack_bytes}});
    for (const PlacedBuffer& placed : binding_.buffers) regions.push_back(placed.region);
    return regions;
  }

  void note_known_findings() {
    std::vector<std::size_t> entries;
    entries.reserve(request_.steps.size() + 1);
    for (const Step& step : request_.steps) entries.push_back(step.entry);
    if (request_.setup) entries.push_back(*request_.setup);
    if (entries.empty()) return;
    const Signature& first = code_.signatures[entries.front()];
    code_.note_findings(entries, entries.size() == 1 ? first.name : "the program", first.location,
                        log_);
  }

  void load_tiles(jit::GuestMemory& memory, std::uint32_t call) const {
    for (const PlacedBuffer& placed : binding_.buffers) {
      load_tile(*placed.buffer, call, memory.bytes(placed.region.extent));
      if (placed.buffer->role == Role::out)
        std::ranges::fill(memory.written(placed.region.extent), 0);
    }
  }

  void save_tiles(jit::GuestMemory& memory, std::uint32_t call) {
    for (const auto& [buffer, argument, entry, region] : binding_.buffers) {
      if (!is_output(buffer->role)) continue;
      if (call == 0) result_.outputs[argument] = initial_output(*buffer, request_.calls);
      save_tile(*buffer, call, memory.bytes(region.extent), result_.outputs[argument]);
    }
  }

  void set_up(Machine& machine) const {
    for (const jit::EntryPoint initialiser : code_.code().initialisers) {
      machine.call(initialiser, {}, code_.signatures.front().location);
    }
    if (const auto entry = request_.setup) {
      machine.call(code_.code().entries[*entry], {}, code_.signatures[*entry].location);
    }
  }

  void call_steps(Machine& machine) {
    for (std::size_t step = 0; step < request_.steps.size(); ++step) {
      const std::size_t entry = request_.steps[step].entry;
      machine.call(code_.code().entries[entry], binding_.words[step],
                   code_.signatures[entry].location);
      result_.cycles.push_back(machine.count_call());
    }
  }

  void check_written(jit::GuestMemory& memory) {
    for (const PlacedBuffer& placed : binding_.buffers) {
      if (placed.buffer->role != Role::out) continue;
      report::check_written({placed.region.name, memory.written(placed.region.extent),
                             traits(placed.buffer->data.type).bytes, placed.buffer->valid},
                            placed.entry->location, log_);
    }
  }

  const jit::Executable& code_;
  const RunRequest& request_;
  Binding binding_;
  report::FindingLog log_;
  RunResult result_;
};

}  // namespace

RunResult run(const Kernel& kernel, const RunRequest& request) {
  Harness harness(kernel, request);
  models::aie::run_on_lone_tile(harness);
  return harness.take_result();
}

}  // namespace tilesim
