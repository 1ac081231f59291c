#include "sim/aie/binary/loop_reports.hpp"

#include <fmt/format.h>

#include "sim/aie/binary/lift/register_file.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Instruction;
using aie::encoding::Slot;

// As an index into slot_names. A long instruction is listed with the scalar unit.
unsigned column_of(Slot slot) {
  return std::ranges::find(slot_names, name(slot == Slot::lng ? Slot::alu : slot)) -
         slot_names.begin();
}

struct Body {
  bool has_inner_loop = false;
  unsigned calls = 0, jumps = 0;
  std::array<unsigned, slot_names.size()> uses{};
};

Body read_body(const Program& program, const Survey& survey, std::size_t loop, LoopReport& report) {
  Body body;
  const Survey::Loop& own = survey.loops[loop];
  for (std::uint32_t at = own.first; at <= own.last; at = program.skip(at, 1)) {
    const auto bundle = program.decode(at);
    if (!bundle) break;
    if (survey.loop_of(at) != loop) {
      body.has_inner_loop = true;
      continue;
    }
    for (const Instruction& instruction : bundle->instructions()) {
      const aie::encoding::Outline outline(instruction);
      if (outline.matches("nop*")) continue;
      const Role role = meaning_of(outline).role;
      body.calls += role == Role::call ? 1 : 0;
      body.jumps += role == Role::branch || role == Role::jump ? 1 : 0;
      ++body.uses[column_of(instruction.form->slot)];
      if (instruction.form->slot == Slot::lng) ++body.uses[column_of(Slot::mv)];
      report.instructions.push_back({instruction.form->mnemonic, program.source_of(at), report.ii,
                                     column_of(instruction.form->slot)});
    }
    ++report.ii;
  }
  report.resource_ii = std::ranges::max(body.uses);
  return body;
}

Bound bound_of(const Body& body, const LoopReport& report) {
  using enum Bound::Kind;
  if (body.has_inner_loop) return {outer, "it holds another loop"};
  if (body.calls != 0) return {call, "it calls a function"};
  if (body.jumps > (report.is_zero_overhead ? 0 : 1)) return {branches, "its body has branches"};
  const char* busiest = slot_names[std::ranges::max_element(body.uses) - body.uses.begin()];
  if (report.resource_ii == report.ii)
    return {slot, fmt::format("the {} slot is busy in every bundle", busiest)};
  return {scheduled, fmt::format("its busiest slot, {}, works in {} of its {} bundles", busiest,
                                 report.resource_ii, report.ii)};
}

}  // namespace

std::vector<LoopReport> loop_reports(const Program& program, const Survey& survey) {
  std::vector<LoopReport> reports;
  std::vector<std::uint32_t> open;  // The last bundles of the loops around this one.
  for (const Survey::Loop& loop : survey.loops) {
    std::erase_if(open, [&](std::uint32_t last) { return last < loop.first; });
    open.push_back(loop.last);
    LoopReport& report = reports.emplace_back();
    report.is_machine_code = true;
    report.function = program.function_at(loop.first);
    report.block = fmt::format("{:#x}", loop.first - survey.function_of(loop.first));
    report.place = program.source_of(loop.first);
    report.depth = open.size();
    report.is_zero_overhead = loop.is_zero_overhead;
    if (loop.is_zero_overhead)
      report.trips = survey.likely_value(RegisterFile::of(program.target).named("lc"), loop.first);
    report.code_bytes = program.skip(loop.last, 1) - loop.first;
    report.bound = bound_of(read_body(program, survey, reports.size() - 1, report), report);
  }
  return reports;
}

}  // namespace tilesim::binary
