#pragma once

#include <utility>

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// Where the elements of a memref lie, as C++ that counts in elements.
struct Layout {
  std::string offset = "0";
  std::vector<std::string> sizes = {}, strides = {};
};

/// An SSA value of a core body, as C++.
struct Operand {
  std::string text;                  ///< Of a memref, a `char*` to the start of its buffer.
  const ScalarType* type = nullptr;  ///< Of a scalar alone.
  std::optional<std::int64_t> constant = {};
  std::optional<MemRef> memref = {}, vector = {};
  Layout layout = {};
  bool is_product = false;        ///< Of two vectors.
  const FifoEnd* fifo = nullptr;  ///< Then `text` is the index of its oldest object.
};
using Operands = std::vector<Operand>;

/// Where a branch may go, and the variables that it sets on its way.
struct Block {
  std::string label;
  Operands arguments;
};

/// The C++ function of one core, as it is being written. Variables are declared at its top, so
/// that any branch can be a goto.
class CoreWriter {
 public:
  CoreWriter(const Design& design, TileId tile) : design(design), tile(tile) {}

  const Design& design;
  const TileId tile;
  std::vector<std::size_t> buffers;  ///< That the function takes, in order.
  /// What must be declared before it: kernels, and each `memref.global`.
  std::set<const Op*> callees, globals;
  std::set<std::size_t> locks;  ///< That it may release.
  std::int64_t global_bytes = 0;
  bool uses_api = false;
  unsigned depth = 0;  ///< Of the region that is being written.
  /// The functions that are being written in place of calls to them, and where each returns to.
  std::vector<std::pair<const Op*, Block>> inlined;
  std::size_t inlined_operations = 0;
  /// Whether vectors leave an accumulator, and whether any of those are of integers.
  bool rounds = false, rounds_integers = false;

  /// A statement, which findings and cycles will attribute to that operation.
  void emit(const Op& op, const std::string& statement);
  std::string fresh_name();
  /// Of a type as MLIR spells it.
  Operand variable(const Terms& type);
  Operand variable(const ScalarType& type);
  Operands variables(const std::vector<Terms>& types);
  /// An `int` that starts at 0.
  std::string counter(const std::string& name);
  void declare(const std::string& declaration) { declarations_ += declaration + "; "; }

  using Values = std::map<std::string_view, Operand>;
  void define(std::string_view name, Operand operand) { values_[name] = std::move(operand); }
  /// Each item starts with a name.
  void define_each(const std::vector<Terms>& items, const Operands& values);
  void define_results(const Op& op, const Operands& values);
  /// For the body of a function, whose names are its own.
  Values exchange_values(Values values) { return std::exchange(values_, std::move(values)); }
  /// A new variable, which takes that value.
  [[nodiscard]] Operand compute(const Op& op, const ScalarType& type, const std::string& value);
  /// A statement that reads all the sources before it writes any target.
  std::string assignment(const Operands& targets, const std::vector<const Term*>& sources,
                         const Place& place);

  Operand operand(const Term& term);
  Operand operand(const Value& of_device, const Place& place);
  Operand scalar(const Term& term);
  Operand memref(const Term& term);
  Operand vector(const Term& term);
  /// The buffers, and the globals that have a value, by the names that a linker would see.
  const std::map<std::string_view, Value>& symbols();
  std::string buffer(std::size_t index, const Place& place);
  [[nodiscard]] unsigned lock(std::size_t index, const Place& place) const;

  [[nodiscard]] std::string function(const std::string& name) const;

 private:
  [[nodiscard]] unsigned side(TileId owner, const std::string& name, const Place& place) const;

  Values values_;
  std::map<std::string_view, Value> symbols_;
  std::set<std::string> counters_;
  std::string declarations_, statements_;
  std::string file_;  // That the latest statement came from.
  unsigned names_ = 0;
};

/// A memref that starts at `pointer`, laid out as its type says.
Operand memref_at(const std::string& pointer, const MemRef& type);
/// The C++ type of a vector. Refuses one that fills no register.
std::string vector_class(const MemRef& type, const Place& place);
std::string line_directive(const Place& place);

}  // namespace tilesim::design
