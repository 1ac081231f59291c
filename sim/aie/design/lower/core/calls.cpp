#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "sim/aie/design/lower/core/operations.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

std::string parameter_type(const Terms& item) {
  const bool is_named = item[0].kind == Kind::value;
  if (is_named) item[0].is_read = true;
  const Terms type = item.from(is_named ? 2 : 0);
  return std::string(type[0].is("memref") ? "char*" : scalar_type(type[0]).cpp);
}

std::string callee_name(const Op& function) {
  return fmt::format("callee_{}_{}", function.place.line, function.place.column);
}

// aiecc passes a memref as a bare pointer, and MLIR makes that from its buffer alone.
std::string pointer_argument(const Term& name, CoreWriter& writer) {
  const Operand memref = writer.memref(name);
  if (memref.layout.offset == "0") return memref.text;
  return fmt::format(
      R"({} + tilesim::judged({{"vendor-quirk", "{}", "{}"}}, [](int, int offset) {{ return offset != 0; }}, 0, {}))",
      memref.text,
      "the kernel gets the start of the buffer, since aiecc drops the offset of a view",
      "use memref.view, which moves the pointer, or pass the offset as an argument",
      memref.layout.offset);
}

void call_kernel(const Op& op, const Op& callee, CoreWriter& writer) {
  writer.callees.insert(&callee);
  const auto parameters = callee.terms().inside("(").items();
  std::vector<std::string> arguments;
  for (const Terms& item : op.terms().inside("(").items(parameters.size())) {
    const std::string type = parameter_type(parameters[arguments.size()]);
    arguments.push_back(type == "char*" ? pointer_argument(item[0], writer)
                                        : fmt::format("({}){}", type, writer.scalar(item[0]).text));
  }
  const Operands results = writer.variables(result_types(callee));
  writer.emit(op, fmt::format("{}{}({});", results.empty() ? "" : results[0].text + " = ",
                              callee_name(callee), fmt::join(arguments, ", ")));
  writer.define_results(op, results);
}

// IRON prints a kernel that is written in Python as a function with a body.
void inline_call(const Op& op, const Op& callee, CoreWriter& writer) {
  if (std::ranges::any_of(writer.inlined, [&](const auto& call) { return call.first == &callee; }))
    refuse(op.place, "a 'func.func' that calls itself");
  const auto parameters = callee.terms().inside("(").items();
  Operands arguments;
  for (const Terms& item : op.terms().inside("(").items(parameters.size()))
    arguments.push_back(writer.operand(item[0]));
  const Block exit{writer.fresh_name(), writer.variables(result_types(callee))};
  writer.inlined.emplace_back(&callee, exit);
  CoreWriter::Values callers = writer.exchange_values({});
  writer.define_each(parameters, arguments);
  write_region(callee.region(), writer);
  refuse_unread_within(callee);
  writer.exchange_values(std::move(callers));
  writer.inlined.pop_back();
  writer.emit(op, exit.label + ":;");
  writer.define_results(op, exit.arguments);
}

}  // namespace

std::string kernel_declaration(const Op& function) {
  const Term& symbol = function.terms().first(Kind::symbol);
  if (symbol.text.starts_with("llvm."))
    refuse(symbol.place, fmt::format("calling '{}' from a design", symbol.text));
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

bool write_call(const Op& op, CoreWriter& writer) {
  if (op.name == "func.return" && !writer.inlined.empty()) {
    const Block& exit = writer.inlined.back().second;
    writer.emit(
        op, fmt::format("{} goto {};",
                        writer.assignment(exit.arguments, op.terms().all(Kind::value), op.place),
                        exit.label));
    return true;
  }
  if (op.name != "func.call") return false;
  const Term& symbol = op.terms().first(Kind::symbol);
  const auto found = writer.design.functions.find(symbol.text);
  if (found == writer.design.functions.end())
    reject(symbol.place, fmt::format("no 'func.func' declares '{}'", symbol.text));
  (found->second->region().empty() ? call_kernel : inline_call)(op, *found->second, writer);
  return true;
}

}  // namespace tilesim::design
