#include <fmt/format.h>

#include "sim/design/chains.hpp"
#include "sim/design/core_writer.hpp"

namespace tilesim::design {
namespace {

const FifoEnd& fifo_end(const Op& op, const CoreWriter& writer) {
  const Term& name = op.terms().first(Term::Kind::symbol);
  const Term& port = op.terms().inside("(")[0];
  if (port.text != "Produce" && port.text != "Consume")
    reject(port.place, "expected Produce or Consume");
  const auto& fifos = writer.design.cores.at(writer.tile).fifos;
  const auto found = fifos.find({name.text, port.text == "Produce"});
  if (found != fifos.end()) return found->second;
  reject(name.place, fmt::format("core {} is no {} of an object FIFO '{}'", to_string(writer.tile),
                                 port.text == "Produce" ? "producer" : "consumer", name.text));
}

// An acquire names how many objects the core is to hold, those that it holds already included.
void use_fifo(const Op& op, CoreWriter& writer) {
  op.allow({});
  const FifoEnd& end = fifo_end(op, writer);
  const std::int64_t count = op.terms().inside("(")[2].integer(0, models::aie::max_lock_value);
  const std::size_t depth = end.buffers.size();
  if (count > std::ssize(end.buffers))
    exceed(op.place,
           fmt::format("this end of the object FIFO has a depth of {}, not {}", depth, count));
  const std::string held = writer.counter(fmt::format("held_{}", end.acquires));
  const std::string oldest = writer.counter(fmt::format("oldest_{}", end.acquires));
  if (op.name.ends_with("release")) {
    writer.emit(
        op, fmt::format("release({0}u, {1}); {2} -= {1}; {3} += {1}; if ({3} >= {4}) {3} -= {4};",
                        writer.lock(end.releases, op.place), count, held, oldest, depth));
    return;
  }
  const Operand view{.text = writer.counter(writer.fresh_name()), .fifo = &end};
  writer.emit(
      op, fmt::format(
              "if ({1} < {2}) {{ acquire_greater_equal({0}u, {2} - {1}); {1} = {2}; }} {3} = {4};",
              writer.lock(end.acquires, op.place), held, count, view.text, oldest));
  writer.define(op.result(), view);
}

// Selects, unlike a table, let each pointer keep the bounds of its buffer.
void access_object(const Op& op, CoreWriter& writer) {
  const Operand view = writer.operand(op.terms()[0]);
  if (view.fifo == nullptr) reject(op.place, "expected the result of an acquire");
  const auto& ring = view.fifo->buffers;
  const std::size_t age = op.terms().inside("[")[0].integer(0, std::ssize(ring) - 1);
  const Operand object = writer.variable(op.terms().after("->"));
  std::string choice;
  for (std::size_t oldest = 0; oldest < ring.size(); ++oldest) {
    const std::string buffer = writer.buffer(ring[(oldest + age) % ring.size()], op.place);
    choice += oldest + 1 == ring.size()
                  ? buffer
                  : fmt::format("{} == {} ? {} : ", view.text, oldest, buffer);
  }
  writer.emit(op, fmt::format("{} = {};", object.text, choice));
  writer.define(op.result(), object);
}

}  // namespace

bool write_synchronisation(const Op& op, CoreWriter& writer) {
  if (op.name == "aie.use_lock") {
    const Terms operands = op.terms().inside("(");
    const auto [releases, sign] = lock_action(op);
    writer.emit(op, fmt::format("{}((unsigned){}, (int){});",
                                releases   ? "release"
                                : sign < 0 ? "acquire_greater_equal"
                                           : "acquire_equal",
                                writer.scalar(operands[0]).text,
                                operands.size() > 3 ? writer.scalar(operands[4]).text : "1"));
  } else if (op.name == "aie.objectfifo.acquire" || op.name == "aie.objectfifo.release") {
    use_fifo(op, writer);
  } else if (op.name == "aie.objectfifo.subview.access") {
    access_object(op, writer);
  } else {
    return false;
  }
  return true;
}

}  // namespace tilesim::design
