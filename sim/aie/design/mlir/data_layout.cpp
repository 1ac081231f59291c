#include "sim/aie/design/mlir/data_layout.hpp"

#include <fmt/format.h>

namespace tilesim::design {
namespace {

// From `<index = 32 : i64>`, or the older `<#dlti.dl_entry<index, 32 : i64>>`.
std::optional<std::int64_t> index_bits(const Op& op) {
  const auto layout = op.attribute("dlti.dl_spec");
  if (!layout) return std::nullopt;
  for (const Terms& item : layout->inside("<").items()) {
    const Terms entry = item.has("<") ? item.inside("<") : item;
    if (!entry[0].is("index")) continue;
    const std::int64_t bits = entry[2].integer();
    if (bits != 32 && bits != 64) refuse(entry.place(), fmt::format("an index of {} bits", bits));
    return bits;
  }
  return 64;
}

void narrow(std::span<Term> terms) {
  for (Term& term : terms) {
    if (term.is("index")) term.text = "i32";
    if (term.kind == Term::Kind::word && term.text.ends_with("xindex"))
      refuse(term.place, "a memref of 32-bit indices");
    if (term.text != "{") narrow(term.terms);
    for (Op& op : term.ops) {
      if (op.name != "aie.runtime_sequence") narrow(op.parts);
    }
  }
}

void apply_within(std::span<Op> ops, std::int64_t outer_bits) {
  for (Op& op : ops) {
    const std::int64_t bits = index_bits(op).value_or(outer_bits);
    if (op.name != "aie.device") {
      for (Term& part : op.parts) apply_within(part.ops, bits);
    } else if (bits == 32) {
      narrow(op.parts);
    }
  }
}

}  // namespace

void apply_data_layouts(std::span<Op> file) { apply_within(file, 64); }

}  // namespace tilesim::design
