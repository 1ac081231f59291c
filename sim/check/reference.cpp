#include "sim/check/reference.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/xxhash.h>
#include <sys/file.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstring>

#include "sim/check/host/call_reference.hpp"
#include "sim/data/cache.hpp"
#include "sim/data/files.hpp"
#include "sim/data/process.hpp"
#include "sim/data/resources.hpp"
#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

namespace fs = std::filesystem;
using tilesim_reference::header_words;
using tilesim_reference::Slot;
using Words = std::vector<std::uint64_t>;

constexpr std::size_t slot_words = sizeof(Slot) / sizeof(std::uint64_t);
// So that a reference which runs a little past one buffer does not spoil the next.
constexpr std::size_t gap_words = 64;

constexpr std::uint64_t most_built_bytes = 1 << 30;

std::vector<std::string> compiler_command(const Case& one) {
  std::vector<std::string> command{HOST_COMPILER, "-std=c++20", "-O1", "-ffp-contract=off"};
  command.insert(command.end(), {"-ferror-limit=10", "-Drestrict=__restrict", "-xc++"});
  for (const auto& [macro, value] : one.defines)
    command.push_back(fmt::format("-D{}={}", macro, value));
  return command;
}

// Returns what the compiler writes to `output`.
std::string run_compiler(const Case& one, const std::vector<std::string>& arguments,
                         const fs::path& output) {
  std::vector<std::string> words = compiler_command(one);
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), {"-o", output});
  const Ended ended = run_program(words);
  if (ended.status == 0) return read_file(output, most_built_bytes);
  if (ended.printed.find("undeclared identifier 'reference'") != std::string::npos) {
    throw BadRequest(fmt::format("{}: '{}' defines no function named reference",
                                 to_string(one.reference_place), one.reference.string()));
  }
  throw CannotBuild(one.reference.string() + " does not compile\n" + ended.printed);
}

fs::path compile(const Case& one, const fs::path& folder) {
  std::vector<std::string> inlining{"-E", "-frewrite-includes",
                                    resource("sim/check/host/reference_main.inc")};
  inlining.insert(inlining.end(),
                  {"-isystem", EIGEN_INCLUDE, "-isystem", resource("sim/check/host")});
  inlining.insert(inlining.end(), {"-include", "cstdint", "-include", one.reference});
  for (const fs::path& dir : one.include_dirs) inlining.insert(inlining.end(), {"-I", dir});
  const std::string key = fmt::format("{} {}", compiler_command(one), inlining);
  fs::path program = folder / fmt::format("{:x}", llvm::xxh3_64bits(key));

  // Cases that run side by side wait here for the first of them.
  const int lock = open((program.string() + ".lock").c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600);
  const auto unlock = llvm::make_scope_exit([lock] { close(lock); });
  flock(lock, LOCK_EX);
  if (fs::exists(program)) return program;

  // Inlining the headers is quick, and gives one text that holds all that the program depends on.
  const std::string text = program.string() + ".cpp";
  const std::string identity =
      run_compiler(one, inlining, text) + key + file_stamp(HOST_COMPILER) + own_stamp();
  replace_file(program, cached(identity, [&] { return run_compiler(one, {text}, program); }));
  fs::permissions(program, fs::perms::owner_all);
  return program;
}

std::string wanted_signature(const Case& one, std::span<const Tensor> arguments) {
  std::vector<std::string> parameters;
  for (const Tensor& tensor : arguments) {
    parameters.push_back(reference_parameter(one.arguments[parameters.size()].name, tensor.type,
                                             tensor.is_buffer, is_output(tensor.role)));
  }
  return fmt::format("extern \"C\" void reference({})", fmt::join(parameters, ", "));
}

std::uint64_t to_word(Value value, ElementType type) {
  if (is_floating(type)) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  return round_to(value, ElementType::uint64);
}

Value from_word(std::uint64_t word, ElementType type) {
  if (is_floating(type)) return std::bit_cast<double>(word);
  return type == ElementType::uint64 ? static_cast<Value>(word) : static_cast<std::int64_t>(word);
}

Words pack(std::span<const Tensor> arguments, std::uint32_t calls, std::vector<Slot>& slots) {
  Words words(header_words + arguments.size() * slot_words);
  words[0] = calls;
  words[1] = arguments.size();
  for (const Tensor& tensor : arguments) {
    words.resize(words.size() + gap_words);
    slots.push_back(tensor.same ? slots[*tensor.same]
                                : Slot{tensor.is_buffer, is_floating(tensor.type), words.size(),
                                       is_streamed(tensor.role) ? tensor.per_call : 0});
    for (const Value value : tensor.values) words.push_back(to_word(value, tensor.type));
  }
  words.resize(words.size() + gap_words);
  std::memcpy(&words[header_words], slots.data(), slots.size() * sizeof(Slot));
  return words;
}

std::string how_it_failed(const Case& one, const Ended& ended) {
  const std::string what =
      ended.cause == strsignal(SIGALRM)
          ? fmt::format("timed out: it hung for {} s (reference_seconds sets that)",
                        one.reference_seconds)
      : ended.status < 0 ? "crashed: " + ended.cause
                         : fmt::format("ended the program, with status {}", ended.status);
  return fmt::format("the reference {} {}{}{}", one.reference.string(), what,
                     ended.printed.empty() ? "" : "\n", ended.printed);
}

void call(const Case& one, const fs::path& program, std::span<Tensor> arguments,
          std::uint32_t calls) {
  std::vector<Slot> slots;
  Words words = pack(arguments, calls, slots);
  const std::size_t bytes = words.size() * sizeof(std::uint64_t);
  const ScratchFolder folder;
  const fs::path input = folder.path() / "input", output = folder.path() / "output";
  replace_file(input, {reinterpret_cast<const char*>(words.data()), bytes});

  const Ended ended = run_program({program, input, output, std::to_string(one.reference_seconds)});
  if (ended.status == tilesim_reference::wrong_signature) {
    throw BadRequest(fmt::format("{}: for this kernel, '{}' must define\n  {}",
                                 to_string(one.reference_place), one.reference.string(),
                                 wanted_signature(one, arguments)));
  }
  if (ended.status != 0 || !fs::exists(output)) throw ReferenceFailed(how_it_failed(one, ended));
  read_file(output, bytes).copy(reinterpret_cast<char*>(words.data()), bytes);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    Tensor& tensor = arguments[index];
    for (std::size_t at = 0; at < tensor.values.size() && is_output(tensor.role); ++at) {
      tensor.values[at] = from_word(words[slots[index].start + at], tensor.type);
    }
  }
}

}  // namespace

std::string reference_parameter(const std::string& name, ElementType type, bool is_buffer,
                                bool is_output) {
  return fmt::format("{}{}{} {}", is_buffer && !is_output ? "const " : "",
                     is_floating(type) ? "double" : "int64_t", is_buffer ? "*" : "", name);
}

Reference build_reference(const Case& one, std::shared_ptr<const ScratchFolder> folder) {
  const fs::path program = compile(one, folder->path());
  return
      [one, program, kept = std::move(folder)](std::span<Tensor> arguments, std::uint32_t calls) {
        call(one, program, arguments, calls);
      };
}

}  // namespace tilesim::check
