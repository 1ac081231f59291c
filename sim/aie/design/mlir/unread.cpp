#include "sim/aie/design/mlir/unread.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// An attribute or a keyword, and how the names of its operations begin.
struct Name {
  std::string_view operations, text;
};

// These change no word that a run gives.
constexpr Name harmless[] = {
    // Punctuation, names, and who may see a name.
    {"", "attributes"},
    {"", "sym_name"},
    {"", "sym_visibility"},
    {"func.func", "private"},
    {"func.func", "public"},
    {"memref.global", "private"},
    {"memref.global", "public"},
    {"memref.global", "constant"},
    {"scf.while", "do"},
    // Promises and hints to the compiler. Code that keeps them gives the same words without them.
    {"arith.", "overflow"},
    {"arith.", "exact"},
    {"arith.", "nneg"},
    {"", "fastmath"},
    {"", "no_inline"},
    {"func.func", "arg_attrs"},
    {"func.func", "res_attrs"},
    {"", "loop_annotation"},
    {"scf.for", "aie.unroll_hint"},
    {"aie.core", "dynamic_objfifo_lowering"},
    // The defaults, spelled out.
    {"arith.truncf", "to_nearest_even"},
    {"aie.use_lock", "Blocking"},
    {"aie.buffer", "uninitialized"},
    // MLIR-AIR's note of which task a descriptor is for.
    {"aie.dma_bd", "task_id"},
    // These name objects, which matters only when the cores are linked.
    {"", "link_with"},
    {"func.func", "link_with_mode"},
    {"aie.core", "link_files"},
    {"aie.core", "link_merge_files"},
    // What aiecc measured, or needs for a check of its own.
    {"aie.core", "measured_stack_size"},
    {"aie.core", "measured_data_size"},
    {"aie.core", "measured_data_alignment"},
    {"aie.core", "measured_bank_sizes"},
    {"aie.core", "measured_bank_alignments"},
    {"func.func", "stack_size_override"},
    {"aie.shim_dma_allocation", "elem_type"},
    {"aie.", "stream_len_decoupled"},
    // mlir-aie once had this, and now ignores it.
    {"aiex.npu.writebd", "ddr_id"},
    // mlir-aie knows only `stack_size`, and ignores this.
    {"aie.core", "stackSize"},
    // It marks the routes that aiecc adds for control packets.
    {"aie.", "is_ctrl_pkt_overlay"},
    // They tune the host's bus, whose bandwidth is one figure here.
    {"aie", "burst_length"},
    {"aie", "axcache"},
    // Where an image lies. Its 'device_ref' says what it holds.
    {"aiex.npu.load_pdi", "id"},
    {"aiex.npu.load_pdi", "size"},
    {"aiex.npu.load_pdi", "address"},
};

// These ask for what is not modelled, unless they are 0 or false.
constexpr Name harmless_when_zero[] = {
    {"aie.", "plio"},
    {"aie.core", "stack_address"},
    {"aie.core", "stack_bank"},
    {"aievec.ups", "shift"},
    {"aievec.mac_elem", "fmsub"},
    {"aiex.npu.dma_memcpy_nd", "d0_zero_before"},
    {"aiex.npu.dma_memcpy_nd", "d1_zero_before"},
    {"aiex.npu.dma_memcpy_nd", "d2_zero_before"},
    {"aiex.npu.dma_memcpy_nd", "d0_zero_after"},
    {"aiex.npu.dma_memcpy_nd", "d1_zero_after"},
    {"aiex.npu.dma_memcpy_nd", "d2_zero_after"},
};

bool is_listed(std::span<const Name> names, const Op& op, const Term& term) {
  return std::ranges::any_of(names, [&](const Name& name) {
    return name.text == term.text && op.name.starts_with(name.operations);
  });
}

// Front ends leave notes of their own on operations, which aiecc passes over. It looks for those
// of its own dialects, and for any on its own operations and on functions. The other dialects have
// no attribute that changes a word, but for those that are read.
bool is_foreign(const Op& op, std::string_view key) {
  if (key.find('.') != std::string_view::npos)
    return !key.starts_with("aie") && !key.starts_with("dlti.");
  return !op.name.starts_with("aie") && op.name != "func.func";
}

// MLIR repeats the type of a value wherever it is used, so most types need no reader.
bool is_type(std::string_view word) {
  if (word == "index" || word == "memref" || word == "tensor" || word == "vector" ||
      word.starts_with('!'))
    return true;
  const std::string_view letters = word.substr(0, word.find_last_not_of("0123456789") + 1);
  return letters != word && (letters == "i" || letters == "si" || letters == "ui" ||
                             letters == "f" || letters == "bf");
}

void check(const Op& op, const Terms& terms, const std::string& owner);

void check_attributes(const Op& op, const Terms& dictionary) {
  for (const Terms& item : dictionary.items()) {
    const Term& key = item[0];
    const std::string name = fmt::format("the attribute '{}' of '{}'", key.text, op.name);
    if (is_listed(harmless, op, key) || (!key.is_read && is_foreign(op, key.text))) continue;
    if (key.is_read) {
      check(op, item.from(1), name);
    } else if (!is_listed(harmless_when_zero, op, key) || item.size() < 3 ||
               item[2].as_integer() != 0) {
      refuse(key.place, name);
    }
  }
}

void check(const Op& op, const Terms& terms, const std::string& owner) {
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const Term& term = terms[at];
    const Terms inside = term.inside();
    const bool has_parameters = at + 1 < terms.size() && terms[at + 1].is("<");
    const bool is_name = term.kind == Kind::word || term.kind == Kind::string;
    if (is_name && (is_type(term.text) || is_listed(harmless, op, term))) {
      if (has_parameters) ++at;
    } else if (term.is("{") && !inside.empty() && inside[0].kind != Kind::value) {
      check_attributes(op, inside);
    } else if (term.kind == Kind::group) {
      check(op, inside, owner);
    } else if (term.kind == Kind::region) {
      if (!term.is_read && !term.ops.empty()) term.ops.front().refuse();
    } else if (!term.is_read && term.kind != Kind::mark &&
               !(term.text.starts_with("#") && has_parameters)) {
      refuse(term.place, fmt::format("'{}' in {}", term.text, owner));
    }
  }
}

void refuse_unread_regions(const Terms& terms) {
  for (const Term& term : terms) {
    refuse_unread_regions(term.inside());
    std::ranges::for_each(term.ops, refuse_unread_within);
  }
}

}  // namespace

void refuse_unread(const Op& op) {
  if (op.is_checked) return;
  check(op, op.terms(), fmt::format("'{}'", op.name));
  op.is_checked = true;
}

void refuse_unread_within(const Op& op) {
  if (op.is_checked) return;
  refuse_unread_regions(op.terms());
  refuse_unread(op);
}

}  // namespace tilesim::design
