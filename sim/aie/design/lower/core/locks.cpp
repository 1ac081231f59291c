#include <fmt/format.h>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/core/operations.hpp"
#include "sim/aie/design/lower/scratchpad.hpp"

namespace tilesim::design {
namespace {

const FifoEnd& fifo_end(const Op& op, const CoreWriter& writer) {
  const Term& name = op.terms().first(Term::Kind::symbol);
  const Term& port = op.terms().inside("(")[0];
  const auto& fifos = writer.design.cores.at(writer.tile).fifos;
  if (port.as_integer()) {
    // A pool's endpoint has one role, so none is named.
    const auto found = fifos.lower_bound({name.text, false});
    if (found != fifos.end() && found->first.first == name.text) return found->second;
    reject(name.place,
           fmt::format("core {} has no endpoint '{}'", to_string(writer.tile), name.text));
  }
  if (port.read() != "Produce" && port.text != "Consume")
    reject(port.place, "expected Produce or Consume");
  const auto found = fifos.find({name.text, port.text == "Produce"});
  if (found != fifos.end()) return found->second;
  reject(name.place, fmt::format("core {} is no {} of an object FIFO '{}'", to_string(writer.tile),
                                 port.text == "Produce" ? "producer" : "consumer", name.text));
}

// Selects, unlike a table, let each pointer keep the bounds of its buffer.
Operand object_of(const Op& op, const Operand& view, std::size_t age, const Terms& type,
                  CoreWriter& writer) {
  const auto& ring = view.fifo->buffers;
  Operand object = writer.variable(type);
  const MemRef& held = writer.design.buffers[ring[0]].type;
  if (!object.memref || object.memref->element != held.element ||
      object.memref->shape != held.shape)
    reject(type.place(), "this is not the type of the FIFO's objects");
  std::string choice;
  for (std::size_t oldest = 0; oldest < ring.size(); ++oldest) {
    const std::string buffer = writer.buffer(ring[(oldest + age) % ring.size()], op.place);
    choice += oldest + 1 == ring.size()
                  ? buffer
                  : fmt::format("{} == {} ? {} : ", view.text, oldest, buffer);
  }
  writer.emit(op, fmt::format("{} = {};", object.text, choice));
  return object;
}

// An acquire gives a memref for each object, the oldest first. In older text it gives one view.
void define_objects(const Op& op, const Operand& view, std::size_t count, CoreWriter& writer) {
  const Terms types = op.terms().after(":");
  if (types[0].is("!aie.objectfifosubview") || types[0].is("<")) {
    writer.define(op.result(), view);
    return;
  }
  if (op.results.size() > count) reject(op.place, "this has more results than objects");
  std::size_t age = 0;
  for (const Terms& type : types.items(count)) {
    writer.define(op.result(age), object_of(op, view, age, type, writer));
    ++age;
  }
}

// An acquire names how many objects the core is to hold, those that it holds already included.
void use_fifo(const Op& op, CoreWriter& writer) {
  const FifoEnd& end = fifo_end(op, writer);
  const Terms operands = op.terms().inside("(");
  const std::int64_t count = operands[operands.size() - 1].integer(0, models::aie::max_lock_value);
  const std::size_t depth = end.buffers.size();
  if (count > std::ssize(end.buffers))
    exceed(op.place,
           fmt::format("this end of the object FIFO has a depth of {}, not {}", depth, count));
  const std::string name =
      fmt::format("{}_{}", operands.size() > 1 ? operands[0].text : "", end.buffers[0]);
  const std::string held = writer.counter("held_" + name);
  const std::string oldest = writer.counter("oldest_" + name);
  if (op.name.ends_with("release")) {
    if (end.has_locks) {
      writer.locks.insert(end.releases);
      writer.emit(op,
                  fmt::format("release({}u, {}); {} -= {};", writer.lock(end.releases, op.place),
                              count * end.repeats, held, count));
    }
    writer.emit(op, fmt::format("{0} += {1}; if ({0} >= {2}) {0} -= {2};", oldest, count, depth));
    return;
  }
  if (end.has_locks) {
    writer.emit(
        op, fmt::format(
                "if ({1} < {2}) {{ acquire_greater_equal({0}u, ({2} - {1}) * {3}); {1} = {2}; }}",
                writer.lock(end.acquires, op.place), held, count, end.repeats));
  }
  const Operand view{.text = writer.counter(writer.fresh_name()), .fifo = &end};
  writer.emit(op, fmt::format("{} = {};", view.text, oldest));
  define_objects(op, view, count, writer);
}

void access_object(const Op& op, CoreWriter& writer) {
  const Operand view = writer.operand(op.terms()[0]);
  if (view.fifo == nullptr) reject(op.place, "expected the result of an acquire");
  const std::size_t age = op.terms().inside("[")[0].integer(0, std::ssize(view.fifo->buffers) - 1);
  writer.define(op.result(), object_of(op, view, age, op.terms().after("->"), writer));
}

// The sequence has copied it to a buffer of the core's.
void read_parameter(const Op& op, CoreWriter& writer) {
  const std::string_view name = op.terms().first(Term::Kind::symbol).text;
  const auto& buffers = writer.design.cores.at(writer.tile).parameters;
  if (!buffers.contains(name)) op.refuse();
  const ScalarType& type = scalar_type(op.terms().after(":")[0]);
  const std::string bits = fmt::format(
      "*(unsigned*){} >> {}", writer.buffer(buffers.at(name), op.place), core_parameter_shift);
  writer.define(
      op.result(),
      writer.compute(op, type,
                     type.is_float() ? fmt::format("__builtin_bit_cast({}, (unsigned short)({}))",
                                                   type.cpp, bits)
                                     : bits));
}

}  // namespace

void await_parameters(CoreWriter& writer) {
  const CoreBody& core = writer.design.cores.at(writer.tile);
  if (!core.parameter_lock) return;
  writer.emit(*core.op, fmt::format("acquire_equal({}u, 1);",
                                    writer.lock(*core.parameter_lock, core.op->place)));
}

bool write_synchronisation(const Op& op, CoreWriter& writer) {
  if (op.name == "aie.use_lock") {
    const Terms operands = op.terms().inside("(");
    const auto [releases, sign, is_enabled] = lock_action(op);
    if (!is_enabled) refuse(op.place, "'acq_en = false' in a core");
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
  } else if (op.name == "aiex.read_scratchpad_parameter") {
    read_parameter(op, writer);
  } else {
    return false;
  }
  return true;
}

}  // namespace tilesim::design
