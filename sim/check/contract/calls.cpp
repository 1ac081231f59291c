#include "sim/check/contract/calls.hpp"

#include <fmt/format.h>

#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

using Names = std::vector<std::string>;

std::vector<std::size_t> arguments_of(const CallSpec& call, const Signature& entry,
                                      const Case& one) {
  if (call.arguments)
    blame(call.place, [&] { check_argument_count(entry, call.arguments->size()); });
  std::vector<std::size_t> indices(entry.parameters.size());
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const std::string& name = call.arguments ? (*call.arguments)[at] : entry.parameters[at].name;
    indices[at] = &argument_named(name, one, call) - one.arguments.data();
  }
  return indices;
}

Parameter parameter_for(const ArgumentSpec& spec) {
  const bool is_buffer = spec.role != Role::param || spec.is_scratch || spec.count ||
                         !spec.file.empty() || !spec.same.empty() || spec.value.size() > 1;
  if (is_buffer) return {spec.name, "a pointer of machine code", true, spec.type};
  Parameter scalar =
      tilesim::parameter_for(spec.has_point ? Scalar(0.0) : Scalar(std::int64_t{0}), spec.type);
  scalar.name = spec.name;
  return scalar;
}

}  // namespace

const ArgumentSpec& argument_named(const std::string& name, const Case& one, const CallSpec& call) {
  const auto found = std::ranges::find(one.arguments, name, &ArgumentSpec::name);
  if (found != one.arguments.end()) return *found;
  std::vector<std::string_view> known(one.arguments.size());
  std::ranges::transform(one.arguments, known.begin(), &ArgumentSpec::name);
  throw BadRequest(fmt::format(
      "{}: {} takes '{}', and no argument has that name; {}", to_string(call.place), call.entry,
      name,
      call.arguments ? suggest(name, known)
                     : fmt::format(R"(write {{ entry = "{}", arg = [...] }})", call.entry)));
}

std::vector<CallSpec> calls_of(const Case& one) {
  std::vector<CallSpec> calls{{one.place, one.entry, Step::Phase::each, Names()}};
  calls.insert(calls.end(), one.once.begin(), one.once.end());
  if (!one.setup.empty())
    calls.push_back({one.place, one.setup, Step::Phase::first, Names(), true});
  for (const ArgumentSpec& spec : one.arguments) {
    if (!spec.initializer.empty())
      calls.push_back({spec.place, spec.initializer, spec.phase, Names{spec.name}, true});
    if (spec.phase != Step::Phase::each) continue;
    calls.front().arguments->push_back(spec.name);
    calls.front().place = spec.place;
  }
  return calls;
}

std::vector<Signature> with_parameters(const Case& one, std::span<const Signature> entries) {
  std::vector<Signature> known(entries.begin(), entries.end());
  for (auto entry = known.begin(); const CallSpec& call : calls_of(one)) {
    Signature& callee = *entry++;
    if (!callee.is_machine_code) continue;
    if (!call.arguments) {
      throw BadRequest(fmt::format(
          R"({}: machine code does not name its parameters; write {{ entry = "{}", arg = [...] }})",
          to_string(call.place), call.entry));
    }
    for (const std::string& name : *call.arguments)
      callee.parameters.push_back(parameter_for(argument_named(name, one, call)));
  }
  return known;
}

std::vector<Call> bind_calls(const Case& one, std::span<const Signature> entries) {
  std::vector<Call> calls;
  calls.reserve(entries.size());
  for (const CallSpec& call : calls_of(one)) {
    const std::size_t entry = calls.size();
    calls.push_back({entry, call.phase, arguments_of(call, entries[entry], one), call.prepares});
  }
  std::ranges::stable_sort(calls, {},
                           [](const Call& call) { return std::pair(call.phase, !call.prepares); });
  return calls;
}

}  // namespace tilesim::check
