// Jumps, events and locks.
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

template <aie::Opcode opcode>
void use_lock(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* is_enabled = run.operand_count() == 3 ? ir.CreateAnd(run.read(2), 1) : ir.getInt32(1);
  run.settle_clock();
  ir.operation(opcode, ir.getVoidTy(), {run.read(0), run.read(1), is_enabled});
}

// clang-format off
constexpr Meaning rows[] = {
  {.outlines = "j|ret", .compute = jump,               .role = Role::jump},
  {.outlines = "jl",    .compute = call,               .role = Role::call},
  {.outlines = "jz",    .compute = branch_if_zero,     .role = Role::branch},
  {.outlines = "jnz",   .compute = branch_unless_zero, .role = Role::branch},
  {.outlines = "jnzd",  .compute = count_down,         .role = Role::branch},
  {"event", event},
  {"acq*",  use_lock<aie::Opcode::acquire_lock>},
  {"rel*",  use_lock<aie::Opcode::release_lock>},
};
// clang-format on

}  // namespace

std::span<const Meaning> control_meanings() { return rows; }

}  // namespace tilesim::binary
