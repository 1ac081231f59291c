#pragma once

#include <utility>

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// An SSA value of a core body, as C++.
struct Operand {
  std::string text;                  ///< Of a memref, a `char*` to the start of its buffer.
  const ScalarType* type = nullptr;  ///< Null for a memref, or a view of an object FIFO.
  std::optional<std::int64_t> constant = {};
  std::optional<MemRef> memref = {};
  std::string offset = "0";       ///< In elements.
  const FifoEnd* fifo = nullptr;  ///< Then `text` is the index of its oldest object.
};

/// The C++ function of one core, as it is being written. Variables are declared at its top, so
/// that any branch can be a goto.
class CoreWriter {
 public:
  CoreWriter(const Design& design, TileId tile) : design(design), tile(tile) {}

  const Design& design;
  const TileId tile;
  std::vector<std::size_t> buffers;  ///< That the function takes, in order.
  std::set<const Op*> callees;

  /// A statement, which findings and cycles will attribute to that operation.
  void emit(const Op& op, const std::string& statement);
  std::string fresh_name();
  /// Of a type as MLIR spells it.
  Operand variable(const Terms& type);
  Operand variable(const ScalarType& type);
  std::string counter(const std::string& name);

  using Values = std::map<std::string_view, Operand>;
  void define(std::string_view name, Operand operand) { values_[name] = std::move(operand); }
  /// For the body of a function, whose names are its own.
  Values exchange_values(Values values) { return std::exchange(values_, std::move(values)); }
  /// Gives the operation's result a variable, which takes that value.
  void compute(const Op& op, const ScalarType& type, const std::string& value);

  Operand operand(const Term& term);
  Operand scalar(const Term& term);
  Operand memref(const Term& term);
  std::string buffer(std::size_t index, const Place& place);
  [[nodiscard]] unsigned lock(std::size_t index, const Place& place) const;

  [[nodiscard]] std::string function(const std::string& name) const;

 private:
  [[nodiscard]] unsigned side(TileId owner, const std::string& name, const Place& place) const;

  Values values_;
  std::set<std::string> counters_;
  std::string declarations_, statements_;
  unsigned names_ = 0;
};

std::string line_directive(const Place& place);
Operand constant_operand(const Op& op);

/// Starts a core that reads scratchpad parameters.
void await_parameters(CoreWriter& writer);

// Each is false for an operation that is not its own.
bool write_arithmetic(const Op& op, CoreWriter& writer);
bool write_memory_access(const Op& op, CoreWriter& writer);
bool write_synchronisation(const Op& op, CoreWriter& writer);

}  // namespace tilesim::design
