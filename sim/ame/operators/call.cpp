#include "sim/ame/operators/call.hpp"

#include <algorithm>
#include <cstring>

namespace tilesim::operators {
namespace {

using Object = Placement::Object;

constexpr std::uint64_t line_bytes = 64, workspace_alignment = 16;

std::uint64_t register_bytes(unsigned tile) { return std::uint64_t{4} * tile * tile; }

/// Enough to hold a whole tile that is stored in the wrong place.
std::uint64_t guard_bytes(unsigned tile) { return 2 * register_bytes(tile) + 256; }

struct Need {
  Object object;
  std::uint64_t* address;
  std::uint64_t bytes, alignment;
};

/// Gives each need its address, working inwards from an end of RAM. Returns all that was used.
Call::Region lay_out(std::vector<Need> needs, const Placement& placement,
                     const RiscvCaller& caller) {
  const std::uint64_t guard = guard_bytes(caller.config().unit.tile);
  const auto edge = std::ranges::find(needs, placement.at_edge, &Need::object);
  if (edge != needs.end()) std::iter_swap(needs.begin(), edge);

  // Both ends of RAM are well aligned, so a distance from either is aligned as its address is.
  std::uint64_t used = 0;
  for (const Need& need : needs) {
    const bool is_first = &need == &needs.front();
    const bool is_tight = is_first ? edge != needs.end() : placement.abutting;
    const std::uint64_t alignment = is_tight ? need.alignment : line_bytes;
    std::uint64_t distance = used + (is_tight ? 0 : guard);
    if (!placement.at_start_of_ram) distance += need.bytes;
    distance = (distance + alignment - 1) / alignment * alignment;
    if (placement.least_aligned && !is_tight) distance += need.alignment;
    *need.address =
        placement.at_start_of_ram ? caller.ram_begin() + distance : caller.ram_end() - distance;
    used = distance + (placement.at_start_of_ram ? need.bytes : 0);
  }
  used = (used + guard) / line_bytes * line_bytes;
  return {placement.at_start_of_ram ? caller.ram_begin() : caller.ram_end() - used, used};
}

void write_matrix(RiscvMachine& machine, std::uint64_t address, const Words& words,
                  std::uint64_t columns, std::uint64_t ld, unsigned size) {
  for (std::size_t first = 0; first < words.size(); first += columns, address += ld * size) {
    std::uint8_t* row = machine.memory(address, columns * size).data();
    for (std::size_t i = 0; i < columns; ++i) std::memcpy(row + i * size, &words[first + i], size);
  }
}

}  // namespace

std::uint64_t GuestOperands::room_for(const Product& product, const Placement& placement,
                                      unsigned tile) {
  const std::uint64_t elements = product.m * (product.k + placement.a_padding) +
                                 product.k * (product.n + placement.b_padding) +
                                 product.m * (product.n + placement.c_padding);
  return elements * output_bytes + 12 * guard_bytes(tile);
}

GuestOperands::GuestOperands(RiscvCaller& caller, const Operator& op, const Product& product,
                             const Placement& placement)
    : caller_(caller), op_(op) {
  const auto& [m, n, k, accumulate, a, b, c] = product;
  call_ = {.m = m,
           .n = n,
           .k = k,
           .a = 0,
           .lda = k + placement.a_padding,
           .b = 0,
           .ldb = op.is_gemv ? 1 : n + placement.b_padding,
           .c = 0,
           .ldc = op.is_gemv ? 1 : n + placement.c_padding,
           .accumulate = accumulate,
           .workspace = {},
           .arrays = {}};
  const unsigned size = op.family.input_bytes();
  std::vector<Need> needs{
      {Object::a, &call_.a, span_bytes(m, k, call_.lda, size), size},
      {Object::c, &call_.c, span_bytes(m, n, call_.ldc, output_bytes), output_bytes},
      {Object::b, &call_.b, span_bytes(k, n, call_.ldb, size), size}};
  const std::uint64_t each = register_bytes(caller.config().unit.tile), word = caller.xlen() / 8;
  if (op.family.has_descriptor()) {
    call_.workspace.size = 2 * word * call_.arrays.size();
    call_.arrays = {{{0, each / size}, {0, each / size}, {0, each / output_bytes}}};
    for (Call::Region& array : call_.arrays) {
      needs.push_back({Object::workspace, &array.address, each, workspace_alignment});
    }
  } else {
    call_.workspace.size = 3 * each;
  }
  needs.push_back({Object::workspace, &call_.workspace.address, call_.workspace.size,
                   op.family.has_descriptor() ? word : workspace_alignment});
  block_ = lay_out(needs, placement, caller);

  RiscvMachine& machine = caller.machine();
  const std::span bytes = machine.memory(block_.address, block_.size);
  constexpr std::uint32_t signalling_in_both_formats = 0x7f81'7f81;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::memcpy(&bytes[at], &signalling_in_both_formats, 4);
  }
  write_matrix(machine, call_.a, a, k, call_.lda, size);
  write_matrix(machine, call_.b, b, n, call_.ldb, size);
  write_matrix(machine, call_.c, c, n, call_.ldc, output_bytes);
  describe(call_);
}

void GuestOperands::describe(const Call& call) {
  if (!op_.family.has_descriptor()) return;
  const unsigned word = caller_.xlen() / 8;
  std::uint8_t* field =
      caller_.machine().memory(call_.workspace.address, call_.workspace.size).data();
  for (const Call::Region& array : call.arrays) {
    std::memcpy(field, &array.address, word);
    std::memcpy(field + word, &array.size, word);
    field += 2 * word;
  }
}

RiscvResult GuestOperands::run(const Call& call, const RiscvRunOptions& options) {
  std::vector<std::uint64_t> arguments =
      op_.is_gemv ? std::vector{call.m, call.k, call.a, call.lda, call.b, call.c}
                  : std::vector{call.m, call.n,   call.k, call.a,  call.lda,
                                call.b, call.ldb, call.c, call.ldc};
  arguments.push_back(call.accumulate);
  arguments.push_back(call.workspace.address);
  if (!op_.family.has_descriptor()) arguments.push_back(call.workspace.size);
  return caller_.machine().call(op_.symbol(), arguments, {}, options);
}

Words GuestOperands::output() const {
  Words words(call_.m * call_.n);
  const std::uint64_t row_bytes = call_.n * output_bytes;
  for (std::uint64_t row = 0; row < call_.m && call_.n != 0; ++row) {
    const std::span from =
        caller_.machine().memory(call_.c + row * call_.ldc * output_bytes, row_bytes);
    std::memcpy(&words[row * call_.n], from.data(), row_bytes);
  }
  return words;
}

GuestOperands::Part GuestOperands::part_at(std::uint64_t address) const {
  const Call& call = call_;
  const unsigned size = op_.family.input_bytes();
  if (address - call.a < span_bytes(call.m, call.k, call.lda, size)) return Part::a;
  if (address - call.b < span_bytes(call.k, call.n, call.ldb, size)) return Part::b;
  if (address - call.c < span_bytes(call.m, call.n, call.ldc, output_bytes)) {
    return (address - call.c) / output_bytes % call.ldc < call.n ? Part::c : Part::c_padding;
  }
  if (address - call.workspace.address < call.workspace.size) {
    return op_.family.has_descriptor() ? Part::descriptor : Part::workspace;
  }
  const bool in_array = std::ranges::any_of(call.arrays, [&](const Call::Region& array) {
    return array.size != 0 && address - array.address < register_bytes(caller_.config().unit.tile);
  });
  return in_array ? Part::workspace : Part::guard;
}

}  // namespace tilesim::operators
