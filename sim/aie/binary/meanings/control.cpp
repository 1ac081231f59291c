// Jumps and events.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

void jump(Execution& run) { run.jump(); }

void call(Execution& run) {
  run.write("lr", run.ir.getInt32(run.return_address()));
  run.jump();
}

void branch_if_zero(Execution& run) { run.jump(run.ir.CreateIsNull(run.read(0))); }
void branch_unless_zero(Execution& run) { run.jump(run.ir.CreateIsNotNull(run.read(0))); }

// It tests the count before it steps it.
void count_down(Execution& run) {
  run.write(0, run.ir.CreateSub(run.read(1), run.ir.getInt32(1)));
  run.jump(run.ir.CreateIsNotNull(run.read(1)));
}

void event(Execution& run) {
  run.settle_clock();
  run.ir.call<&jit::Machine::signal_event>(run.ir.add_site(), {run.read(0)});
}

// Only a trace or an interrupt could tell.
void unheard_event(Execution& /*run*/) {}

// The lifter ends the call. A compiled core's body would go on, which a halted core does not.
void halt(Execution& run) {
  if (run.ir.host.is_in_array && !run.ir.host.guest.module->empty()) run.refuse();
}

// clang-format off
constexpr Meaning rows[] = {
  {.outlines = "j|ret", .compute = jump,               .role = Role::jump},
  {.outlines = "jl",    .compute = call,               .role = Role::call},
  {.outlines = "jz",    .compute = branch_if_zero,     .role = Role::branch},
  {.outlines = "jnz",   .compute = branch_unless_zero, .role = Role::branch},
  {.outlines = "jnzd",  .compute = count_down,         .role = Role::branch},
  {.outlines = "done",  .compute = halt,               .role = Role::halt},
  {"event",   event},
  {"event.*", unheard_event},
};
// clang-format on

}  // namespace

std::span<const Meaning> control_meanings() { return rows; }

}  // namespace tilesim::binary
