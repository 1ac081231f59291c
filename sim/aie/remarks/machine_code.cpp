#include "sim/aie/remarks/machine_code.hpp"

#include <llvm/ADT/STLExtras.h>

#include "sim/aie/binary/lift/routine_calls.hpp"
#include "sim/aie/binary/linker.hpp"
#include "sim/aie/binary/loop_reports.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"

namespace tilesim::remarks {
namespace {

using binary::Program;
using binary::Survey;

struct Function {
  std::uint32_t code_bytes = 0;
  std::uint64_t frame_bytes = 0;
  bool is_bounded = true;  // It neither calls through a pointer nor moves sp by a register.
  std::set<std::uint32_t> callees;
};

using Functions = std::map<std::uint32_t, Function>;

void note(const aie::encoding::Instruction& instruction, std::uint32_t start, const Survey& survey,
          Function& function) {
  const aie::encoding::Outline outline(instruction);
  const binary::Role role = binary::meaning_of(outline).role;
  const auto& operands = instruction.form->operands;
  const bool ends_with_number = !operands.empty() && operands.back().registers == nullptr;
  const std::int64_t number = ends_with_number ? instruction.number(operands.size() - 1) : 0;
  if (outline.matches("padd* ?sp?, *")) function.frame_bytes += std::max<std::int64_t>(number, 0);
  if (role == binary::Role::call || outline.matches("padd* ?sp?, *|mov* sp, *"))
    function.is_bounded &= ends_with_number;
  const bool is_tail_call = role == binary::Role::jump && survey.function_of(number) != start;
  if (ends_with_number && (role == binary::Role::call || is_tail_call))
    function.callees.insert(number);
}

// Each runs on to the next symbol, or to the end of its section.
Functions read_functions(const Program& program, const Survey& survey) {
  Functions functions;
  for (const std::uint32_t start : survey.functions) {
    Function& function = functions[start];
    const std::uint32_t end = start + program.code_at(start).size();
    std::uint32_t at = start;
    for (; at < end && (at == start || !program.functions.contains(at)); at = program.skip(at, 1)) {
      const auto bundle = program.decode(at);
      if (!bundle) break;
      for (const auto& instruction : bundle->instructions())
        note(instruction, start, survey, function);
    }
    function.code_bytes = at - start;
  }
  return functions;
}

struct Path {
  std::uint64_t bytes = 0;
  std::vector<std::string> functions;
};

// None is unbounded. A function that is under way has none so far, which is how recursion shows.
using Paths = std::map<std::uint32_t, std::optional<Path>>;

std::optional<Path> deepest_path(const std::set<std::uint32_t>& starts, const Program& program,
                                 const Functions& functions, Paths& known) {
  Path deepest;
  for (const std::uint32_t start : starts) {
    const auto function = functions.find(start);
    if (function == functions.end() || program.routines.contains(start)) continue;
    const auto [entry, is_new] = known.try_emplace(start);
    std::optional<Path>& path = entry->second;
    if (is_new && function->second.is_bounded)
      path = deepest_path(function->second.callees, program, functions, known);
    if (!path) return std::nullopt;
    if (is_new) {
      path->bytes += function->second.frame_bytes;
      path->functions.insert(path->functions.begin(), program.function_at(start));
    }
    if (deepest.functions.empty() || path->bytes > deepest.bytes) deepest = *path;
  }
  return deepest;
}

}  // namespace

void add_machine_code(const binary::Objects& objects, const std::vector<std::string>& functions,
                      BuildRemarks& build) {
  if (functions.empty()) return;
  binary::Linker linker(objects, functions);
  // No figure here depends on where data lies, or on who defines it.
  binary::Linker::Outside outside;
  for (const std::string& symbol : linker.imports()) {
    if (!binary::is_routine(symbol)) outside.variables[symbol] = 0;
  }
  const Program program =
      linker.link(std::vector<std::uint32_t>(linker.data().size()), outside, [](auto...) {});
  const Survey survey(program);
  for (const LoopReport& loop : loop_reports(program, survey)) build.loops.push_back({loop});
  for (const auto& [address, routine] : program.routines) build.libcalls.insert(routine);
  build.code_hash ^= std::hash<std::string>()(contents_of(objects));

  const Functions read = read_functions(program, survey);
  for (const auto& [start, function] : read) {
    if (function.code_bytes != 0)
      build.code_bytes_by_function[program.function_at(start)] += function.code_bytes;
  }
  std::set<std::uint32_t> entries;
  for (const auto& [name, address] : program.entries) entries.insert(address);
  Paths known;
  const std::optional<Path> path = deepest_path(entries, program, read, known);
  build.stack_bytes =
      path && build.stack_bytes ? std::optional(*build.stack_bytes + path->bytes) : std::nullopt;
  if (path) llvm::append_range(build.deepest_path, path->functions);
}

}  // namespace tilesim::remarks
