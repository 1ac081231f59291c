#include "sim/aie/design/lower/core/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <utility>

#include "sim/aie/compile/link/core_calls.hpp"
#include "sim/aie/design/lower/core/writer.hpp"
#include "sim/aie/design/mlir/parser.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Operands = std::vector<Operand>;

// What follows `->`, with or without brackets.
std::vector<Terms> result_types(const Op& op) {
  const Terms types = op.terms().after("->");
  if (types.empty()) return {};
  return types[0].is("(") ? types.inside("(").items() : std::vector{types};
}

std::string parameter_type(const Terms& item) {
  const bool is_named = item[0].kind == Kind::value;
  if (is_named) item[0].is_read = true;
  const Terms type = item.from(is_named ? 2 : 0);
  return std::string(type[0].is("memref") ? "char*" : scalar_type(type[0]).cpp);
}

std::string callee_name(const Op& function) {
  return fmt::format("callee_{}_{}", function.place.line, function.place.column);
}

std::string declaration(const Op& function) {
  const Term& symbol = function.terms().first(Kind::symbol);
  if (symbol.text.empty() || !std::ranges::all_of(symbol.text, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_';
      })) {
    reject(symbol.place, "this is no symbol of C or C++");
  }
  std::vector<std::string> parameters;
  for (const Terms& item : function.terms().inside("(").items())
    parameters.push_back(parameter_type(item));
  const auto results = result_types(function);
  if (results.size() > 1) refuse(function.place, "a function with several results");
  refuse_unread(function);
  return fmt::format("{}extern \"C\" {} {}({}) asm(\"{}\");\n", line_directive(function.place),
                     results.empty() ? "void" : parameter_type(results[0]), callee_name(function),
                     fmt::join(parameters, ", "), symbol.text);
}

class ControlFlow {
 public:
  explicit ControlFlow(CoreWriter& writer) : writer_(writer) {}

  // A yield assigns to `yields`. The first block's arguments, if it has any, are `arguments`.
  void region(std::span<const Op> ops, const Operands& yields = {},
              const Operands& arguments = {}) {
    Blocks blocks;
    for (const Op& op : ops) {
      if (!op.is_label()) continue;
      Block& block =
          blocks[op.name] = {writer_.fresh_name(), &op == ops.data() ? arguments : Operands()};
      const auto items =
          op.terms().has("(") ? op.terms().inside("(").items() : std::vector<Terms>();
      for (std::size_t at = block.arguments.size(); at < items.size(); ++at)
        block.arguments.push_back(writer_.variable(items[at].after(":")));
    }
    for (const Op& op : ops) {
      if (write_arithmetic(op, writer_) || write_memory_access(op, writer_) ||
          write_synchronisation(op, writer_))
        continue;
      control(op, blocks, yields);
    }
  }

 private:
  struct Block {
    std::string label;
    Operands arguments;
  };
  using Blocks = std::map<std::string_view, Block>;
  // Of a function that is being written in place of a call to it.
  struct Inlined {
    const Op* function;
    Block exit;
  };
  static constexpr unsigned max_inlined_calls = 10'000;

  void control(const Op& op, const Blocks& blocks, const Operands& yields) {
    const Terms terms = op.terms();
    const std::string_view name = op.name;
    if (op.is_label()) {
      const Block& block = blocks.at(name);
      if (terms.has("("))
        define_each(terms.inside("(").items(block.arguments.size()), block.arguments);
      writer_.emit(op, block.label + ":;");
    } else if (name == "cf.br") {
      writer_.emit(op, jump(terms, blocks));
    } else if (name == "cf.cond_br") {
      const auto items = terms.items(3);
      writer_.emit(op, fmt::format("if ({}) {{ {} }} else {{ {} }}", writer_.scalar(terms[0]).text,
                                   jump(items[1], blocks), jump(items[2], blocks)));
    } else if (name == "scf.yield" || name == "affine.yield") {
      writer_.emit(op, assign(yields, terms.all(Kind::value), op.place));
    } else if (name == "scf.condition") {
      writer_.emit(
          op, fmt::format("{} if (!{}) break;", assign(yields, terms.all(Kind::value), op.place),
                          writer_.scalar(terms.inside("(")[0]).text));
    } else if (name == "scf.for" || name == "affine.for") {
      counted_loop(op);
    } else if (name == "scf.while") {
      while_loop(op);
    } else if (name == "scf.if" || name == "scf.index_switch") {
      choice(op);
    } else if (name == "func.call" || name == "call") {
      call(op);
    } else if ((name == "func.return" || name == "return") && !inlined_.empty()) {
      const Block& exit = inlined_.back().exit;
      writer_.emit(
          op, fmt::format("{} goto {};", assign(exit.arguments, terms.all(Kind::value), op.place),
                          exit.label));
    } else if (name == "aie.event") {
      writer_.emit(op, fmt::format("event{}();", terms.inside("(")[0].integer(0, 1)));
    } else if (name == "aie.end") {
      writer_.emit(op, "return;");
    } else {
      op.refuse();
    }
  }

  // All are read before any is written.
  std::string assign(const Operands& targets, const std::vector<const Term*>& sources,
                     const Place& place) {
    if (targets.size() != sources.size())
      reject(place, fmt::format("expected {} values, not {}", targets.size(), sources.size()));
    std::string reads;
    std::string writes;
    for (std::size_t at = 0; at < targets.size(); ++at) {
      const Operand source =
          targets[at].memref ? whole_memref(*sources[at]) : writer_.scalar(*sources[at]);
      reads += fmt::format("auto t{} = {}; ", at, source.text);
      writes += fmt::format("{} = t{}; ", targets[at].text, at);
    }
    return "{ " + reads + writes + "}";
  }

  Operand whole_memref(const Term& term) {
    Operand memref = writer_.memref(term);
    if (memref.offset != "0") refuse(term.place, "passing on a memref that has an offset");
    return memref;
  }

  std::string jump(const Terms& target, const Blocks& blocks) {
    const auto block = blocks.find(target[0].read());
    if (block == blocks.end())
      reject(target.place(), fmt::format("there is no block '{}'", target[0].text));
    const auto values =
        target.has("(") ? target.inside("(").all(Kind::value) : std::vector<const Term*>();
    return fmt::format("{} goto {};", assign(block->second.arguments, values, target.place()),
                       block->second.label);
  }

  void define_each(const std::vector<Terms>& names, const Operands& values) {
    for (std::size_t at = 0; at < names.size(); ++at)
      writer_.define(names[at][0].read(), values[at]);
  }

  Operands variables(const std::vector<Terms>& types) {
    Operands all;
    for (const Terms& type : types) all.push_back(writer_.variable(type));
    return all;
  }

  void define_results(const Op& op, const Operands& values) {
    if (op.results.size() > values.size()) reject(op.place, "this has more results than types");
    for (std::size_t at = 0; at < op.results.size(); ++at)
      writer_.define(op.results[at], values[at]);
  }

  // From `(%name = %first, ...)`.
  void carry(const Op& op, const Operands& carried) {
    const auto items =
        carried.empty() ? std::vector<Terms>() : op.terms().inside("(").items(carried.size());
    std::vector<const Term*> firsts(items.size());
    std::ranges::transform(items, firsts.begin(), [](const Terms& item) { return &item[2]; });
    writer_.emit(op, assign(carried, firsts, op.place));
    define_each(items, carried);
  }

  void counted_loop(const Op& op) {
    const bool is_unsigned = op.terms()[0].is("unsigned");
    const Terms terms = op.terms().from(is_unsigned ? 1 : 0);
    if (!terms[3].is("to")) refuse(op.place, "a loop with such bounds");
    const Operand first = writer_.scalar(terms[2]);
    const Operand end = writer_.scalar(terms[4]);
    const Term one{Kind::word, "1", op.place};
    const Operand step = writer_.scalar(terms.has("step") ? terms.after("step")[0] : one);
    const auto is_small = [&](const Operand& bound) {
      return bound.constant && *bound.constant > (is_unsigned ? -1 : INT32_MIN / 2) &&
             *bound.constant < INT32_MAX / 2;
    };
    const ScalarType& stated = terms.has(":") ? scalar_type(terms.after(":")[0]) : *end.type;
    const Operand index = writer_.variable(is_small(first) && is_small(end) && is_small(step)
                                               ? scalar_type({Kind::word, "i32", op.place})
                                               : stated);
    const Operands carried = terms.has("iter_args") ? variables(result_types(op)) : Operands();
    carry(op, carried);
    writer_.define(terms[0].read(), index);
    writer_.emit(op, fmt::format("for ({0} = {1}; ({4}){0} < ({4}){2}; {0} += ({4}){3}) {{",
                                 index.text, first.text, end.text, step.text,
                                 is_unsigned ? index.type->unsigned_cpp : index.type->cpp));
    region(op.region(), carried);
    writer_.emit(op, "}");
    define_results(op, carried);
  }

  void while_loop(const Op& op) {
    const Operands carried = variables(op.terms().after(":").inside("(").items());
    const Operands results = variables(result_types(op));
    carry(op, carried);
    writer_.emit(op, "while (true) {");
    region(op.region(0), results);
    region(op.region(1), carried, results);
    writer_.emit(op, "}");
    define_results(op, results);
  }

  void choice(const Op& op) {
    const Terms terms = op.terms();
    const std::string chooser = writer_.scalar(terms[0]).text;
    const Operands results = variables(
        op.name == "scf.if" || !terms.has("->") ? result_types(op) : terms.after("->").items());
    bool is_first = true;
    for (std::size_t at = 1; at < terms.size(); ++at) {
      if (terms[at].kind != Kind::region) continue;
      const Term& before = terms[at - 1];
      terms[at].is_read = true;
      if (at >= 2 && before.as_integer()) std::ignore = terms[at - 2].is("case");
      const std::string condition = before.is("else") || before.is("default") ? "true"
                                    : op.name == "scf.if"
                                        ? chooser
                                        : fmt::format("{} == {}", chooser, before.integer());
      writer_.emit(op, fmt::format("{}if ({}) {{", std::exchange(is_first, false) ? "" : "else ",
                                   condition));
      region(terms[at].ops, results);
      writer_.emit(op, "}");
    }
    define_results(op, results);
  }

  void call(const Op& op) {
    const Term& symbol = op.terms().first(Kind::symbol);
    const auto found = writer_.design.functions.find(symbol.text);
    if (found == writer_.design.functions.end())
      reject(symbol.place, fmt::format("no 'func.func' declares '{}'", symbol.text));
    const Op& callee = *found->second;
    if (!callee.region().empty()) {
      inline_call(op, callee);
      return;
    }
    writer_.callees.insert(&callee);
    const auto parameters = callee.terms().inside("(").items();
    std::vector<std::string> arguments;
    for (const Terms& item : op.terms().inside("(").items(parameters.size())) {
      const std::string type = parameter_type(parameters[arguments.size()]);
      arguments.push_back(
          fmt::format("({}){}", type,
                      (type == "char*" ? whole_memref(item[0]) : writer_.scalar(item[0])).text));
    }
    const Operands results = variables(result_types(callee));
    writer_.emit(op, fmt::format("{}{}({});", results.empty() ? "" : results[0].text + " = ",
                                 callee_name(callee), fmt::join(arguments, ", ")));
    define_results(op, results);
  }

  // IRON prints a kernel that is written in Python as a function with a body.
  void inline_call(const Op& op, const Op& callee) {
    if (std::ranges::count(inlined_, &callee, &Inlined::function) != 0)
      refuse(op.place, "a 'func.func' that calls itself");
    if (inlined_.size() == max_nesting || ++inlined_calls_ > max_inlined_calls)
      refuse(op.place, "a core with so many calls to functions that have a body");
    const auto parameters = callee.terms().inside("(").items();
    Operands arguments;
    for (const Terms& item : op.terms().inside("(").items(parameters.size()))
      arguments.push_back(writer_.operand(item[0]));
    const Block exit{writer_.fresh_name(), variables(result_types(callee))};
    inlined_.push_back({&callee, exit});
    CoreWriter::Values callers = writer_.exchange_values({});
    define_each(parameters, arguments);
    region(callee.region());
    refuse_unread_within(callee);
    writer_.exchange_values(std::move(callers));
    inlined_.pop_back();
    writer_.emit(op, exit.label + ":;");
    define_results(op, exit.arguments);
  }

  CoreWriter& writer_;
  std::vector<Inlined> inlined_;
  unsigned inlined_calls_ = 0;
};

}  // namespace

CoreSource write_cores(const Design& design) {
  CoreSource source;
  std::set<const Op*> declared;
  for (const auto& [tile, core] : design.cores) {
    CoreWriter writer(design, tile);
    for (const Op& op : design.op->region()) {
      if (op.name == "arith.constant") writer.define(op.result(), constant_operand(op));
    }
    await_parameters(writer);
    ControlFlow(writer).region(core.op->region());
    refuse_unread_within(*core.op);
    for (const Op* callee : writer.callees) {
      if (declared.insert(callee).second) source.text += declaration(*callee);
    }
    const std::string name = fmt::format("{}{}_{}", compile::core_prefix, tile.column, tile.row);
    source.text += writer.function(name);
    source.functions.push_back({tile, name, writer.buffers, writer.callees});
  }
  return source;
}

}  // namespace tilesim::design
