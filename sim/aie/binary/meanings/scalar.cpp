// The scalar unit, and moves among scalar registers.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

void move(Execution& run) { run.write(0, run.read(1), run.origin(1)); }

void add_number(Execution& run) {
  run.write(0, run.ir.CreateAdd(run.read(1), run.read(2)), run.origin(1));
}

// clang-format off
constexpr Meaning rows[] = {
  {.outlines = "mov *, #|mov r, r|mov p, p|mova|movx|movxm|movs", .compute = move,       .role = Role::move},
  {.outlines = "add.nc *, #",                                     .compute = add_number, .role = Role::move},
};
// clang-format on

}  // namespace

std::span<const Meaning> scalar_meanings() { return rows; }

}  // namespace tilesim::binary
