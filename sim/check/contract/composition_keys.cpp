#include "sim/check/contract/composition_keys.hpp"

#include "sim/check/contract/keys.hpp"

namespace tilesim::check {
namespace {

struct Draft {
  CallSpec call;
  std::vector<ArgumentSpec>& declared;
};

// A name, or a `same`, stands for an argument that is declared elsewhere.
std::string name_or_declare(const Setting& item, Draft& to) {
  if (item.is<std::string>()) return item.text();
  const auto same = std::ranges::find(item.table(), "same", &Setting::key);
  if (same != item.table().end()) {
    for (const Setting& key : item.table()) {
      if (key.key != "same" && key.key != "name") key.reject("has no use beside 'same'");
    }
    return same->text();
  }
  ArgumentSpec& spec = to.declared.emplace_back(read_argument(item));
  spec.phase = to.call.phase;
  return spec.name;
}

void read_arguments(const Setting& given, Draft& to) {
  to.call.arguments.emplace();
  for (const Setting& item : given.list()) to.call.arguments->push_back(name_or_declare(item, to));
}

constexpr std::pair<std::string_view, void (*)(const Setting&, Draft&)> call_keys[] = {
    {"entry", [](auto& given, auto& to) { to.call.entry = given.text(); }},
    {"arg", read_arguments},
};

// Returns the arguments that the calls declare.
std::vector<ArgumentSpec> read_calls(const Setting* given, Step::Phase phase, Case& one) {
  std::vector<ArgumentSpec> declared;
  if (given == nullptr) return declared;
  for (const Setting& item : given->list()) {
    Draft draft{{item.place, "", phase}, declared};
    if (item.is<std::string>()) {
      draft.call.entry = item.text();
    } else {
      item.read_table(call_keys, draft);
    }
    if (draft.call.entry.empty()) item.reject("needs an entry");
    one.once.push_back(std::move(draft.call));
  }
  return declared;
}

}  // namespace

void read_composition(const CaseTables& tables, Case& one) {
  const std::vector first = read_calls(tables.find("first"), Step::Phase::first, one);
  const std::vector last = read_calls(tables.find("last"), Step::Phase::last, one);
  one.arguments.insert(one.arguments.begin(), first.begin(), first.end());
  one.arguments.insert(one.arguments.end(), last.begin(), last.end());
  for (const ArgumentSpec& spec : one.arguments) {
    if (spec.phase == Step::Phase::each ||
        std::ranges::count(one.arguments, spec.name, &ArgumentSpec::name) == 1)
      continue;
    throw BadRequest(to_string(spec.place) + ": '" + spec.name +
                     "' is declared twice; to pass it again, give its name alone");
  }
}

}  // namespace tilesim::check
