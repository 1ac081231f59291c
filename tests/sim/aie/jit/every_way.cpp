#include "tests/sim/aie/jit/every_way.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "sim/aie/jit/executable.hpp"

namespace tilesim::test {
namespace {

Guest built(BuildRequest request, Tiering tiering) {
  request.tiering = tiering;
  return Guest(request);
}

std::string told(const Outcome& outcome) {
  std::string text;
  for (const Finding& finding : outcome.findings) {
    text += fmt::format("{} at {}, {} times: {}\n", finding.trap.id, to_string(finding.place),
                        finding.count, finding.message);
  }
  for (const Clamps& line : outcome.clamps)
    text += fmt::format("{} lanes clamped at {}\n", line.lanes, to_string(line.place));
  for (const auto& [place, cycles] : outcome.profile.lines) {
    for (const auto& [cause, name] : named_causes)
      text += fmt::format("{} cycles of {} at {}\n", cycles[cause], name, to_string(place));
  }
  return text;
}

unsigned calls_counted;

template <std::size_t opcode>
void counted(aie::Context& context, aie::Register& result, const aie::Operands& operands) {
  ++calls_counted;
  aie::operations()[opcode].semantics.compute(context, result, operands);
}

}  // namespace

EveryWay::EveryWay(const BuildRequest& request)
    : general(built(request, Tiering::baseline_only)),
      stubs(built(request, Tiering::baseline_only)),
      optimised(built(request, Tiering::optimised_only)) {
  stubs.kernel.executable().stub_table().link_all();
}

Outcome EveryWay::require_same(const Run& run) const {
  const Outcome expected = run(general);
  for (const Guest* guest : {&optimised, &stubs}) {
    INFO("in stubs: ", guest == &stubs);
    const Outcome outcome = run(*guest);
    for (const auto& [argument, array] : expected.outputs)
      REQUIRE(outcome.outputs.at(argument).bytes == array.bytes);
    REQUIRE(outcome.cycles == expected.cycles);
    REQUIRE(told(outcome) == told(expected));
  }
  return expected;
}

unsigned general_calls(const Guest& guest, const EveryWay::Run& run,
                       std::optional<aie::Opcode> row) {
  static constexpr auto counters = []<std::size_t... opcode>(std::index_sequence<opcode...>) {
    return std::array{&counted<opcode>...};
  }(std::make_index_sequence<256>{});
  std::vector<aie::Operation> rows(aie::operations().begin(), aie::operations().end());
  for (const aie::Operation& each : aie::operations()) {
    const auto index = static_cast<std::size_t>(each.opcode);
    if (!row || each.opcode == row) rows[index].semantics.compute = counters.at(index);
  }
  const auto use = [&](std::span<const aie::Operation> table) {
    for (const jit::Site& site : guest.kernel.executable().sites) {
      if (site.row == nullptr) continue;
      const_cast<const aie::Operation*&>(site.row) =
          &table[static_cast<std::size_t>(site.row->opcode)];
    }
  };
  calls_counted = 0;
  use(rows);
  const bool has_stopped = run(guest).stopped;
  use(aie::operations());
  REQUIRE(!has_stopped);
  return calls_counted;
}

}  // namespace tilesim::test
