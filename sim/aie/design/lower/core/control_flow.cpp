#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/aie/design/lower/core/operations.hpp"
#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// Each call to a function with a body is written out, so a short design could ask for any length.
constexpr std::size_t max_inlined_operations = 100'000;

// The blocks of one region, and the branches and yields that end them.
class Blocks {
 public:
  Blocks(std::span<const Op> ops, CoreWriter& writer, const Operands& yields,
         const Operands& arguments)
      : writer_(writer), yields_(yields) {
    for (const Op& op : ops) {
      if (!op.is_label()) continue;
      Block& block =
          blocks_[op.name] = {writer.fresh_name(), &op == ops.data() ? arguments : Operands()};
      if (!op.terms().has("(")) continue;
      const auto items = op.terms().inside("(").items();
      for (std::size_t at = block.arguments.size(); at < items.size(); ++at)
        block.arguments.push_back(writer.variable(items[at].after(":")));
      writer.define_each(items, block.arguments);
    }
  }

  bool write(const Op& op) {
    const Terms terms = op.terms();
    const auto yield = [&] {
      return writer_.assignment(yields_, terms.all(Kind::value), op.place);
    };
    if (op.is_label()) {
      // An earlier region may have used the same names.
      const Block& block = blocks_.at(op.name);
      if (terms.has("("))
        writer_.define_each(terms.inside("(").items(block.arguments.size()), block.arguments);
      writer_.emit(op, block.label + ":;");
    } else if (op.name == "cf.br") {
      writer_.emit(op, jump(terms));
    } else if (op.name == "cf.cond_br") {
      const auto items = terms.items(3);
      writer_.emit(op, fmt::format("if ({}) {} else {}", writer_.scalar(terms[0]).text,
                                   jump(items[1]), jump(items[2])));
    } else if (op.name == "cf.switch") {
      write_switch(op);
    } else if (op.name == "scf.yield" || op.name == "affine.yield") {
      writer_.emit(op, yield());
    } else if (op.name == "scf.condition") {
      // The condition may be one of the variables that the yield sets.
      const Operand condition = writer_.scalar(terms.inside("(")[0]);
      const Operand goes_on = writer_.compute(op, *condition.type, condition.text);
      writer_.emit(op, fmt::format("{} if (!{}) break;", yield(), goes_on.text));
    } else if (op.name == "aie.end") {
      writer_.emit(op, "return;");
    } else {
      return op.name == "scf.reduce" || op.name == "scf.forall.in_parallel";
    }
    return true;
  }

 private:
  std::string jump(const Terms& target) {
    const auto block = blocks_.find(target[0].read());
    if (block == blocks_.end())
      reject(target.place(), fmt::format("there is no block '{}'", target[0].text));
    const auto values =
        target.has("(") ? target.inside("(").all(Kind::value) : std::vector<const Term*>();
    return fmt::format("{{ {} goto {}; }}",
                       writer_.assignment(block->second.arguments, values, target.place()),
                       block->second.label);
  }

  // From `%flag : i32, [default: ^a, 1: ^b(...)]`.
  void write_switch(const Op& op) {
    const std::string flag = writer_.scalar(op.terms()[0]).text;
    const ScalarType& type = scalar_type(op.terms().after(":")[0]);
    const Terms cases = op.terms().inside("[");
    for (const Terms& item : cases.after(",").items()) {
      writer_.emit(op, fmt::format("if (({}){} == {}) {}", type.cpp, flag,
                                   scalar_constant(item[0], type).text, jump(item.after(":"))));
    }
    writer_.emit(op, jump(cases.at("default").after(":")));
  }

  CoreWriter& writer_;
  const Operands& yields_;
  std::map<std::string_view, Block> blocks_;
};

// Of the region that follows those terms.
std::string condition_of(const Op& op, const Terms& before, const std::string& chooser) {
  const Term& last = before[before.size() - 1];
  if (last.is("else") || last.is("default")) return "true";
  if (op.name != "scf.index_switch") return chooser;
  if (before.size() < 2 || !before[before.size() - 2].is("case"))
    reject(last.place, "expected a case");
  return fmt::format("{} == {}", chooser, scalar_constant(last, index_type()).text);
}

bool write_choice(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  if (op.name == "scf.execute_region") {
    const Operands results = writer.variables(result_types(op));
    write_region(op.region(), writer, results);
    writer.define_results(op, results);
    return true;
  }
  if (op.name != "scf.if" && op.name != "affine.if" && op.name != "scf.index_switch") return false;
  const Operand chooser = op.name == "affine.if"
                              ? write_affine(op, affine_join(terms, "andi"), writer)
                              : writer.scalar(terms[0]);
  const Operands results = writer.variables(result_types(op));
  const char* keyword = "if";
  for (std::size_t at = 1; at < terms.size(); ++at) {
    if (terms[at].kind != Kind::region) continue;
    terms[at].is_read = true;
    const std::string condition = condition_of(op, {{terms.begin(), at}, op.place}, chooser.text);
    writer.emit(op, fmt::format("{} ({}) {{", std::exchange(keyword, "else if"), condition));
    write_region(terms[at].ops, writer, results);
    writer.emit(op, "}");
  }
  writer.define_results(op, results);
  return true;
}

constexpr std::array kinds{write_vector_operation,
                           write_arithmetic,
                           write_memory_access,
                           write_view,
                           write_synchronisation,
                           write_port_access,
                           write_loop,
                           write_choice,
                           write_call};

}  // namespace

bool write_by_name(std::span<const NamedWriter> writers, const Op& op, CoreWriter& writer) {
  const auto found = std::ranges::find(writers, op.name, &NamedWriter::first);
  if (found != writers.end()) found->second(op, writer);
  return found != writers.end();
}

std::vector<Terms> result_types(const Op& op) {
  const Terms types = op.terms().after("->").before("case").before("default");
  if (types.empty()) return {};
  return types[0].is("(") ? types.inside("(").items() : types.items();
}

void write_region(std::span<const Op> ops, CoreWriter& writer, const Operands& yields,
                  const Operands& arguments) {
  if (ops.empty()) return;
  // Functions with bodies nest their regions inside the caller's.
  if (++writer.depth > max_nesting)
    refuse(ops[0].place, "a core whose regions and calls nest so deep");
  if (!writer.inlined.empty()) writer.inlined_operations += ops.size();
  if (writer.inlined_operations > max_inlined_operations) {
    refuse(ops[0].place,
           fmt::format("a core whose calls come to over {} operations", max_inlined_operations));
  }
  Blocks blocks(ops, writer, yields, arguments);
  const std::string end = writer.fresh_name();
  bool has_early_yield = false;
  for (const Op& op : ops) {
    if (const Value* declared = writer.design.scope.hoisted(op)) {
      writer.define(op.result(), writer.operand(*declared, op.place));
    } else if (!blocks.write(op) &&
               std::ranges::none_of(kinds, [&](auto write) { return write(op, writer); })) {
      op.refuse();
    }
    // In `scf.execute_region`, any block may yield.
    if (op.name == "scf.yield" && &op != &ops.back()) {
      writer.emit(op, fmt::format("goto {};", end));
      has_early_yield = true;
    }
  }
  if (has_early_yield) writer.emit(ops.back(), end + ":;");
  --writer.depth;
}

}  // namespace tilesim::design
