#include "sim/aie/design/lower/register_writes.hpp"

#include <fmt/format.h>

#include <cstring>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using Kind = Term::Kind;

constexpr std::uint32_t controller_id_bits = 0xFF00;

struct Writer {
  const Op& op;
  Scope& scope;
  Design& design;
  std::vector<Command>& commands;

  // Older text has attributes where newer text has operands.
  [[nodiscard]] std::uint32_t operand(std::size_t index, std::string_view key) const {
    if (const auto given = op.attribute(key)) return (*given)[0].integer();
    return scope.integer(op.terms().inside("(").first(Kind::value, index));
  }

  [[nodiscard]] TileId tile(std::int64_t column, std::int64_t row) const {
    const TileId id{static_cast<unsigned>(column), static_cast<unsigned>(row)};
    if (!design.topology.device.has(id))
      exceed(op.place, "the device has no tile " + to_string(id));
    design.topology.tiles.insert(id);
    return id;
  }

  [[nodiscard]] std::uint32_t word_of(const Term& symbol, std::int64_t index) const {
    const TileBuffer& buffer = design.buffer_named(symbol);
    if (index * 4 >= buffer.type.bytes())
      reject(op.place, fmt::format("'{}' has no word {}", buffer.name, index));
    return address_in(buffer.tile, *buffer.address + 4 * index);
  }

  [[nodiscard]] std::uint32_t resolve(std::uint32_t address) const {
    const auto column = op.number("column");
    const auto row = op.number("row");
    if (const auto buffer = op.attribute("buffer")) return word_of((*buffer)[0], address);
    return column && row ? address_in(tile(*column, *row), address) : address;
  }

  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = UINT32_MAX) const {
    using enum Register::Kind;
    const TileId id = tile(tile_at(address).column, tile_at(address).row);
    const Register::Kind kind = register_at(address).kind;
    if ((kind > queue && kind != trace) || kind == program_memory ||
        (kind == channel_control && (value & mask & ~controller_id_bits) != 0)) {
      refuse(op.place, fmt::format("writing {:#x} to register {:#x} of {} {}", value & mask,
                                   address & tile_offset_mask, id.traits().name, to_string(id)));
    }
    if (kind == trace) design.trace_setup = design.trace_setup.value_or(op.place);
    commands.push_back({Command::Kind::write, address, value, mask});
  }

  void write_word() const {
    write(resolve(operand(0, "address")), operand(1, "value"),
          op.name == "aiex.npu.write32" ? UINT32_MAX : operand(2, "mask"));
  }

  void get_global() const {
    const Term& symbol = op.terms().first(Kind::symbol);
    const auto found = std::ranges::find(design.globals, symbol.text, [](const Op* global) {
      return global->terms().first(Kind::symbol).text;
    });
    if (found == design.globals.end())
      reject(symbol.place, fmt::format("no global is called '{}'", symbol.text));
    scope.define(op.result(), {Value::Kind::global, found - design.globals.begin()});
  }

  void write_block() const {
    const Terms global =
        design.globals[scope.index(op.terms().inside("(")[0], Value::Kind::global)]->terms();
    const std::vector<std::uint8_t> bytes = dense_bytes(global, memref_type(global));
    if (bytes.size() % 4 != 0) reject(op.place, "a block is whole 32-bit words");
    const std::uint32_t address = resolve(op.required("address")[0].integer());
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      write(address + at, word);
    }
  }

  void write_fields() const {
    const TileId id = tile(op.required("column")[0].integer(), op.required("row")[0].integer());
    Descriptor descriptor;
    for (const DescriptorField& field : descriptor_fields()) {
      if (const auto given = op.attribute(field.name))
        descriptor.*field.member = (*given)[0].integer();
    }
    // mlir-aie takes bytes for a compute tile, and never writes the third size.
    if (id.kind() == TileKind::compute) descriptor.buffer_offset /= 4;
    descriptor.d2_size = 0;
    for (Descriptor::Field* value : {&descriptor.lock_acq_val, &descriptor.lock_rel_val})
      *value = lock_field(static_cast<int>(*value));
    check_fields(descriptor, id, op.place);
    write_descriptor(descriptor, id,
                     op.required("bd_id")[0].integer(0, id.traits().descriptors - 1), commands);
  }

  void patch_address() const {
    std::uint32_t address = op.required("addr")[0].integer();
    if (op.terms().has("addr")) address = scope.integer(op.terms().after("addr")[0]);
    const std::uint64_t host =
        host_address(op.required("arg_idx")[0].integer(0, 1000)) + operand(0, "arg_plus");
    write(address, host);
    write(address + 4, host >> 32, 0xFFFF);
  }

  void write_parameter() const {
    const auto operands = op.terms().inside("(").items(3);
    write(word_of(operands[0][0], scope.integer(operands[1][0], INT32_MAX)),
          scope.integer(operands[2][0]));
  }

  void set_lock() const {
    const auto operands = op.terms().inside("(").items(2);
    write(lock_address(design.locks[scope.index(operands[0][0], Value::Kind::lock)].id()),
          scope.integer(operands[1][0], max_lock_value));
  }

  void push_queue() const {
    const auto where = op.terms().inside("(").items(3);
    const Port port =
        read_channel(tile(where[0][0].integer(), where[1][0].integer()), where[2][0], where[2][2]);
    const auto field = [&](std::string_view word, std::string_view key, unsigned most) -> unsigned {
      return scope.integer((op.terms().has(word) ? op.terms().after(word) : op.required(key))[0],
                           most);
    };
    write(queue_address(port),
          Task{field("bd_id", "bd_id", port.tile.traits().descriptors - 1),
               field("repeat", "repeat_count", Task::max_repeats), op.flag("issue_token")}
              .word());
  }

  void sync() const {
    const Direction direction = operand(2, "direction") == 0 ? Direction::s2mm : Direction::mm2s;
    const TileId first = tile(operand(0, "column"), operand(1, "row"));
    const unsigned channel = operand(3, "channel");
    const unsigned rows = operand(5, "row_num");
    if (rows == 0 || operand(4, "column_num") == 0) refuse(op.place, "waiting for no tile");
    for (std::int64_t column = 0; column < operand(4, "column_num"); ++column) {
      for (std::int64_t row = 0; row < rows; ++row) {
        const Port port{tile(first.column + column, first.row + row), direction, channel};
        if (port.channel >= port.tile.traits().channels)
          exceed(op.place, "there is no " + to_string(port));
        commands.push_back({Command::Kind::take_token, queue_address(port)});
      }
    }
  }
};

constexpr std::pair<std::string_view, void (Writer::*)() const> lowerings[] = {
    {"aiex.npu.write32", &Writer::write_word},
    {"aiex.npu.maskwrite32", &Writer::write_word},
    {"memref.get_global", &Writer::get_global},
    {"aiex.npu.blockwrite", &Writer::write_block},
    {"aiex.npu.writebd", &Writer::write_fields},
    {"aiex.npu.address_patch", &Writer::patch_address},
    {"aiex.npu.rtp_write", &Writer::write_parameter},
    {"aiex.set_lock", &Writer::set_lock},
    {"aiex.npu.push_queue", &Writer::push_queue},
    {"aiex.npu.sync", &Writer::sync},
};

}  // namespace

bool lower_register_write(const Op& op, Scope& scope, Design& design,
                          std::vector<Command>& commands) {
  for (const auto& [name, lower] : lowerings) {
    if (name != op.name) continue;
    (Writer{op, scope, design, commands}.*lower)();
    return true;
  }
  return false;
}

}  // namespace tilesim::design
