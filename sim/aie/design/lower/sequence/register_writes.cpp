// The operations that name registers, tokens and descriptors directly.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sim/aie/design/lower/readers.hpp"
#include "sim/aie/design/lower/sequence/step.hpp"
#include "sim/aie/design/lower/sequence/verifier.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using Kind = Term::Kind;

// Older text has attributes where newer text has operands.
std::uint32_t operand(const Step& step, std::size_t index, std::string_view key) {
  if (const auto given = step.op.attribute(key)) return (*given)[0].integer();
  return step.scope.integer(step.operands().first(Kind::value, index));
}

void write_word(const Step& step) {
  step.write(step.resolve(operand(step, 0, "address")), operand(step, 1, "value"),
             step.op.name == "aiex.npu.write32" ? UINT32_MAX : operand(step, 2, "mask"));
}

void poll(const Step& step) {
  const std::uint32_t address = step.resolve(operand(step, 0, "address"));
  step.check_register(address, "polling");
  step.stream().add(
      {Command::Kind::poll, address, operand(step, 1, "value"), operand(step, 2, "mask")});
}

void get_global(const Step& step) {
  const Term& symbol = step.op.terms().first(Kind::symbol);
  const auto& globals = step.design.globals;
  const auto found = std::ranges::find(globals, symbol.text, [](const Op* global) {
    return global->terms().first(Kind::symbol).text;
  });
  if (found == globals.end())
    reject(symbol.place, fmt::format("no global is called '{}'", symbol.text));
  step.scope.define(step.op.result(), {Value::Kind::global, found - globals.begin()});
}

void write_block(const Step& step) {
  const Terms global =
      step.design.globals[step.scope.index(step.operands()[0], Value::Kind::global)]->terms();
  const std::vector<std::uint8_t> bytes = dense_bytes(global, memref_type(global));
  if (bytes.size() % 4 != 0) reject(step.op.place, "a block is whole 32-bit words");
  const std::uint32_t address =
      step.resolve(step.op.required("address")[0].integer(), std::ssize(bytes) / 4);
  const std::size_t first = step.stream().sequence.commands.size();
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    step.write(address + at, word);
  }
  step.stream().join_from(first);
}

void write_words(const Step& step, std::uint32_t address, const Terms& list) {
  const std::size_t first = step.stream().sequence.commands.size();
  for (const Terms& item : list.items()) {
    step.write(address, step.scope.integer(item[0]));
    address += 4;
  }
  step.stream().join_from(first);
}

void write_values(const Step& step) {
  write_words(step, step.scope.integer(step.operands()[0]),
              step.op.terms().after("values").before(":"));
}

// aiecc sends these from a buffer of the host's, and waits for each. Here the controller makes the
// writes itself, which leaves the same words.
void send_control_packet(const Step& step) {
  constexpr std::int64_t write_opcode = 0;
  if (step.op.required("opcode")[0].integer(0, 3) != write_opcode)
    refuse(step.op.place, "an 'aiex.control_packet' that asks for an answer");
  std::ignore = step.op.number("stream_id");  // For an answer.
  std::ignore = step.op.number("length");     // The data say it again.
  const Terms data = step.op.required("data");
  data.skip();
  write_words(step, step.op.required("address")[0].integer(), data.inside("<").after(":"));
}

void write_fields(const Step& step) {
  const Op& op = step.op;
  const TileId tile =
      step.tile(op.required("column")[0].integer(), op.required("row")[0].integer());
  Descriptor descriptor;
  for (const DescriptorField& field : descriptor_fields()) {
    if (const auto given = op.attribute(field.name))
      descriptor.*field.member = (*given)[0].integer();
  }
  // mlir-aie takes bytes for a compute tile, and writes no third size but a shim's, which has none.
  if (tile.kind() == TileKind::compute) descriptor.buffer_offset /= 4;
  if (tile.kind() != TileKind::shim) descriptor.d2_size = 0;
  for (Descriptor::Field* value : {&descriptor.lock_acq_val, &descriptor.lock_rel_val})
    *value = lock_field(static_cast<int>(*value));
  if (descriptor.out_of_order_id != 0 && descriptor.enable_packet == 0)
    reject(op.place, "an 'out_of_order_id' travels in a packet's header, and this sends none");
  check_burst_length(op, tile, step.design);
  check_fields(descriptor, tile, op.place);
  write_descriptor(descriptor, tile,
                   op.required("bd_id")[0].integer(0, tile.traits().descriptors - 1),
                   step.stream().sequence.commands);
}

// aiecc counts all arguments in the patch of a transfer, but only buffers in that of a trace. So
// where the index is a scalar's, it stands for the next buffer.
std::size_t patched_argument(const Step& step) {
  std::size_t index = step.op.required("arg_idx")[0].integer(0, 1000);
  const std::vector<SequenceParameter>& parameters = step.lowering.parameters;
  while (index < parameters.size() && !parameters[index].buffer) ++index;
  return index;
}

void patch_address(const Step& step) {
  const Op& op = step.op;
  std::uint32_t address = op.required("addr")[0].integer();
  if (op.terms().has("addr")) address = step.scope.integer(op.terms().after("addr")[0]);
  step.patch(address, host_address(patched_argument(step)) + operand(step, 0, "arg_plus"));
}

void write_parameter(const Step& step) {
  const auto operands = step.operands().items(3);
  step.write(step.word_of(step.design.buffer_named(operands[0][0]),
                          step.scope.integer(operands[1][0], INT32_MAX)),
             step.scope.integer(operands[2][0]));
}

void set_lock(const Step& step) {
  const auto operands = step.operands().items(2);
  const NamedLock& lock = step.design.locks[step.scope.index(operands[0][0], Value::Kind::lock)];
  step.write(lock_address(lock.id()), step.scope.integer(operands[1][0], max_lock_value));
}

void push_queue(const Step& step) {
  const Op& op = step.op;
  const auto where = step.operands().items(3);
  const Port port = read_channel(step.tile(where[0][0].integer(), where[1][0].integer()),
                                 where[2][0], where[2][2]);
  const auto field = [&](std::string_view word, std::string_view key, unsigned most) -> unsigned {
    return step.scope.integer((op.terms().has(word) ? op.terms().after(word) : op.required(key))[0],
                              most);
  };
  step.stream().start(port, field("bd_id", "bd_id", port.tile.traits().descriptors - 1),
                      field("repeat", "repeat_count", Task::max_repeats) + 1,
                      op.flag("issue_token"));
}

void sync(const Step& step) {
  const Direction direction =
      operand(step, 2, "direction") == 0 ? Direction::s2mm : Direction::mm2s;
  const TileId first = step.tile(operand(step, 0, "column"), operand(step, 1, "row"));
  const unsigned channel = operand(step, 3, "channel");
  const unsigned columns = operand(step, 4, "column_num");
  const unsigned rows = operand(step, 5, "row_num");
  if (rows == 0 || columns == 0) refuse(step.op.place, "waiting for no tile");
  for (std::int64_t column = 0; column < columns; ++column) {
    for (std::int64_t row = 0; row < rows; ++row) {
      const Port port{step.tile(first.column + column, first.row + row), direction, channel};
      if (port.channel >= port.tile.traits().channels)
        exceed(step.op.place, "there is no " + to_string(port));
      step.stream().take_token(port);
    }
  }
}

constexpr Rule rules[] = {
    {"aiex.npu.write32", write_word},
    {"aiex.npu.maskwrite32", write_word},
    {"aiex.npu.maskpoll", poll},
    {"memref.get_global", get_global},
    {"aiex.npu.blockwrite", write_block},
    {"aiex.npu.blockwrite_values", write_values},
    {"aiex.control_packet", send_control_packet},
    {"aiex.npu.writebd", write_fields},
    {"aiex.npu.address_patch", patch_address},
    {"aiex.npu.rtp_write", write_parameter, Rule::quiet},
    {"aiex.set_lock", set_lock, Rule::quiet},
    {"aiex.npu.push_queue", push_queue},
    {"aiex.npu.sync", sync},
};

}  // namespace

std::span<const Rule> register_rules() { return rules; }

}  // namespace tilesim::design
