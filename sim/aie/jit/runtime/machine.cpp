#include "sim/aie/jit/runtime/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/interrupt.hpp"
#include "sim/aie/jit/executable.hpp"
#include "sim/aie/jit/runtime/array_link.hpp"
#include "sim/aie/jit/runtime/library.hpp"
#include "sim/base/wording.hpp"
#include "sim/errors.hpp"

namespace tilesim::jit {
namespace {

const Trap& trap_for(aie::Notice::Kind kind) {
  using enum aie::Notice::Kind;
  switch (kind) {
    case default_rounding: return trap::default_rounding;
    case inexact_add: return trap::inexact_add;
    case subnormal_conversion: return trap::subnormal_conversion;
    case approximate_function: return trap::approximate_function;
    case address_truncation: return trap::address_truncation;
    case assumed_semantics: break;
  }
  return trap::assumed_semantics;
}

bool is_lookup(const Site& site) {
  return site.row != nullptr && site.row->effect == aie::Effect::gathers;
}

template <class Names, class Mode>
std::string name_in(const Names& names, Mode mode) {
  for (const auto& [name, value] : names) {
    if (value == mode) return std::string(name);
  }
  return fmt::format("code {}", static_cast<int>(mode));
}

}  // namespace

Machine::Machine(models::aie::CoreServices& core, const Executable& code,
                 std::vector<Region> regions, Limits limits, std::ostream* output,
                 report::FindingLog& log)
    : core_(core),
      code_(code),
      sites_(code.sites),
      limits_(limits),
      log_(log),
      memory_(core.data_memory(), std::move(regions), log),
      restricts_(code.restricts),
      console_(output),
      watch_(code.sites, log),
      tier_meter_(code, state_),
      stopwatch_(code.profile_counters.counter_count()) {
  context_.architecture = code.target;
  context_.memory = &memory_;
  state_.machine = this;
  state_.clock = &core.clock();
  state_.counts = stopwatch_.counts();
  state_.memory = memory_.bytes(data_memory).data();
  state_.written = memory_.written(data_memory).data();
  state_.guards = memory_.guards();
  if (code.machine_code_bytes != 0 || std::ranges::any_of(sites_, is_lookup))
    state_.owners = memory_.owners();
  state_.modes = &context_.modes;
  state_.clamped_lanes = watch_.clamped_lanes();
  state_.repeats = watch_.repeats();
  state_.sums = watch_.sums();
  state_.offer = [](GuestState* state, void* frame, std::uint32_t point, Picoseconds price) {
    return std::uint32_t{state->machine->tier_meter_.offer(frame, point, price)};
  };
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    state_.thunks = {[](GuestState* state, std::uint32_t site) {
      return (state->machine->*services[index])(state->machine->sites_[site]);
    }...};
  }(std::make_index_sequence<services.size()>{});
}

void Machine::call(std::size_t entry, std::span<const std::uint64_t> arguments) {
  run(code_.entry(entry), arguments, code_.signatures[entry].location);
}

void Machine::construct_globals(std::size_t entry) {
  for (std::size_t index = 0; index < code_.initialiser_count; ++index)
    run(code_.entry(code_.signatures.size() + index), {}, code_.signatures[entry].location);
}

void Machine::run(EntryPoint entry, std::span<const std::uint64_t> arguments,
                  const SourceLocation& place) {
  std::ranges::copy(arguments, state_.words.begin());
  state_.stack_pointer = data_memory.begin;
  stopwatch_.begin_call(state_.clock->cycle);
  restricts_.reset();
  follow_restrict_watch();

  context_.modes = core_.modes();
  entry(&state_);
  check_cycle_limit(place);
  if (link_ == nullptr) report_mode_leaks(core_.modes());  // A core's body has no caller.
  core_.modes() = context_.modes;
}

void Machine::finish() {
  watch_.report_repeats();
  if (stack_peak_ <= limits_.stack_bytes) return;
  // Spills and routines' frames are predictions, so they only warn, and overwrite nothing here.
  if (first_overflow_ == nullptr) {
    log_.raise(trap::stack_over_budget, deepest_->place, [&] {
      return fmt::format("with their predicted spills{}, frames need {} bytes of the {}-byte stack",
                         deepest_->message.empty() ? "" : " and a call of " + deepest_->message,
                         stack_peak_, limits_.stack_bytes);
    });
    return;
  }
  log_.raise(trap::stack_overflow, first_overflow_->place, [&] {
    if (stack_peak_ > data_memory.size) {
      return fmt::format("frames outgrew the {}-byte stack, and then all of data memory",
                         limits_.stack_bytes);
    }
    return fmt::format("frames need {} bytes, so they ran over the {}-byte stack into what follows",
                       stack_peak_, limits_.stack_bytes);
  });
}

void Machine::charge(std::uint64_t cycles) {
  state_.clock->cycle += cycles;
  state_.counts[library_call_->counter] += cycles;
}

void Machine::assume(const Site& site, const char* rule) {
  log_.raise(trap::assumed_semantics, site.place, [&] { return rule; }, rule);
}

std::uint64_t Machine::locate(const Site& site) {
  return reinterpret_cast<std::uintptr_t>(memory_.locate(site, {state_.words[0]}));
}

std::uint64_t Machine::is_unguarded(const Site& /*site*/) {
  return memory_.is_unguarded(state_.words[0], state_.words[1]);
}

void Machine::shape_registers(const Site& site) {
  for (std::size_t index = 0; index < site.operands.size(); ++index) {
    state_.operands[index].size = site.operands[index].size;
    state_.operands[index].lane_size = site.operands[index].lane_size;
  }
  state_.result.size = site.result.size;
  state_.result.lane_size = site.result.lane_size;
}

std::uint64_t Machine::issue(const Site& site) {
  shape_registers(site);
  context_.live_lanes = site.live_lanes;
  memory_.act_for(site);
  if (is_lookup(site)) {
    memory_.name_tables(std::span(state_.operands)
                            .first(site.operands.size())
                            .subspan(site.row->semantics.operand_count));
  }

  const aie::Modes before = context_.modes;
  site.row->semantics.compute(context_, state_.result, state_.operands);
  if (context_.modes.rounding != before.rounding) rounding_setter_ = &site;
  has_set_rounding_ |= context_.modes.rounding != before.rounding ||
                       context_.modes.rounding_chosen > before.rounding_chosen;
  if (context_.modes.saturation != before.saturation) saturation_setter_ = &site;

  for (const aie::Notice* notice : context_.notices) raise(site, *notice);
  context_.notices.clear();
  state_.clamped_lanes[site.number] += std::exchange(context_.clamped_lanes, 0);
  return state_.banks = memory_.banks_reached();
}

std::uint64_t Machine::raise_surprise(const Site& site) {
  watch_.raise_surprise(site);
  return 0;
}

std::uint64_t Machine::reach_array(const Site& site) {
  if (ArrayLink::is_of_a_lock(static_cast<aie::Opcode>(state_.words[0]))) {
    link_->use_lock(site, std::span(state_.words).first<4>());
  } else {
    link_->perform(site, state_.operands, state_.result);
  }
  return state_.banks = 0;
}

// In a design, the harm of a mode that a kernel leaves can be seen: the next one narrows floats
// without having chosen it. Nobody minds conv_even, and a call with no arguments is a setup.
std::uint64_t Machine::leave_kernel(const Site& /*site*/) {
  aie::Modes& modes = context_.modes;
  const bool is_unusual =
      modes.rounding != aie::Rounding::floor && modes.rounding != aie::Rounding::conv_even;
  if (std::exchange(has_set_rounding_, false) && is_unusual && state_.words[0] != 0)
    modes.rounding_chosen = false;
  return 0;
}

std::uint64_t Machine::call_library(const Site& site) {
  library_call_ = &site;
  memory_.act_for(site);
  return site.function->call(*this, site, std::span(state_.words).first(site.operands.size()));
}

std::uint64_t Machine::grow_stack(const Site& site) {
  const std::uint32_t base = state_.stack_pointer;
  const std::uint64_t depth =
      base - data_memory.begin + std::min<std::uint64_t>(state_.words[0], UINT32_MAX);
  // A function that calls has a frame, so those that begin here or above have returned.
  while (!frames_.empty() && frames_.back().base >= base) frames_.pop_back();
  const std::uint64_t spills = site.bytes + (frames_.empty() ? 0 : frames_.back().spills);
  if (site.bytes != 0) frames_.push_back({base, spills});
  const std::uint64_t predicted = depth + spills + state_.words[1];
  if (predicted > stack_peak_) deepest_ = &site;
  stack_peak_ = std::max(stack_peak_, predicted);
  if (depth > limits_.stack_bytes && first_overflow_ == nullptr) {
    first_overflow_ = &site;
    memory_.stop_checking_ownership();  // Locals now lie on buffers.
  }
  if (depth > data_memory.size) throw Stop{};
  if (core_.is_host_stack_low()) {
    if (first_overflow_ != nullptr) throw Stop{};
    throw CannotBuild(to_string(site.place) + ": calls that nest so deep are not modelled");
  }
  state_.stack_pointer = data_memory.begin + depth;
  return pointer_to({base, 0}).bits;
}

std::uint64_t Machine::synchronise(const Site& site) {
  check_interrupt();
  check_cycle_limit(site.place);
  core_.synchronise();
  state_.clock->horizon = std::min(state_.clock->horizon, limits_.max_cycles);
  return 0;
}

std::uint64_t Machine::signal_event(const Site& /*site*/) {
  if (link_ != nullptr && state_.words[0] <= 1) link_->ports().signal_event(state_.words[0] == 1);
  if (state_.words[0] == 0) stopwatch_.event0(state_.clock->cycle);
  if (state_.words[0] == 1) stopwatch_.event1(state_.clock->cycle);
  return 0;
}

std::uint64_t Machine::trace_bundles(const Site& site) {
  if (state_.words[0] != 0) link_->ports().issue(site.bundles, state_.words[0]);
  return 0;
}

std::uint64_t Machine::reach_line(const Site& /*site*/) {
  if (state_.words[0] >= lines_reached_.size()) lines_reached_.resize(state_.words[0] + 1);
  lines_reached_[state_.words[0]] = true;
  return 0;
}

std::uint64_t Machine::leave_loop(const Site& site) {
  const std::uint64_t trips = state_.words[0];
  const std::uint64_t least = state_.words[1];
  const std::uint64_t most = state_.words[2];
  if (trips >= least && trips <= most) return 0;
  log_.raise(trap::broken_trip_promise, site.place,
             [&] { return breach("ran", trips, least, most); });
  return 0;
}

std::uint64_t Machine::note_finding(const Site& site) {
  log_.raise(*site.trap, site.place, [&] { return site.message; }, &site);
  return 0;
}

std::uint64_t Machine::raise_finding(const Site& site) {
  note_finding(site);
  if (site.trap->severity == Severity::error) throw Stop{};
  return 0;
}

void Machine::raise(const Site& site, const aie::Notice& notice) {
  const aie::Rounding rounding = context_.modes.rounding;
  if (notice.kind == aie::Notice::Kind::default_rounding && rounding != aie::Rounding::floor &&
      rounding_setter_ != nullptr) {
    return log_.raise(trap::mode_leak, site.place, [&] {
      return fmt::format(
          "floats are narrowed under {}, which an earlier call set at {} and did not restore",
          name_in(aie::rounding_names, rounding), to_string(rounding_setter_->place));
    });
  }
  log_.raise(trap_for(notice.kind), site.place, [&] { return std::string(notice.what); }, &notice);
  watch_.expect_repeats(site, notice, trap_for(notice.kind));
}

void Machine::check_cycle_limit(const SourceLocation& place) {
  if (state_.clock->cycle <= limits_.max_cycles) return;
  log_.raise(trap::cycle_limit, place,
             [&] { return fmt::format("still running after {} cycles", limits_.max_cycles); });
  throw Stop{};
}

void Machine::report_mode_leaks(const aie::Modes& before) {
  const auto check = [&](const char* what, const auto& names, auto was, auto is, const Site* site) {
    if (was == is) return;
    const auto describe = [&] {
      return fmt::format("the call returns with {} changed from {} to {}", what,
                         name_in(names, was), name_in(names, is));
    };
    log_.raise(trap::mode_leak, site->place, describe, what);
  };
  check("rounding", aie::rounding_names, before.rounding, context_.modes.rounding,
        rounding_setter_);
  check("saturation", aie::saturation_names, before.saturation, context_.modes.saturation,
        saturation_setter_);
}

}  // namespace tilesim::jit
