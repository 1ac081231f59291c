#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/compile/build_request.hpp"
#include "sim/errors.hpp"
#include "sim/report/finding.hpp"

// What a design asks of the linker. aiecc links each core apart, from the objects that it names.
namespace tilesim::compile {

/// The `link_with` of a function.
struct NamedObject {
  std::string name;     ///< Empty if it has none.
  bool merges = false;  ///< `link_with_mode = "merge"`: the function is inlined into the core.

  auto operator<=>(const NamedObject&) const = default;
};

struct CoreLink {
  std::set<std::string> objects;               ///< Those that the core itself names.
  std::map<std::string, NamedObject> callees;  ///< By symbol.

  auto operator<=>(const CoreLink&) const = default;
};

/// Cores that link alike share a program, with an entry for each.
struct ProgramLink {
  CoreLink link;
  std::vector<std::string> entries = {};
};

struct DesignLink {
  Source bodies;  ///< Defines every entry.
  std::vector<ProgramLink> programs;
  std::set<std::string> named;  ///< Anywhere in the design. The other sources are its library.
  bool is_traced = false;       ///< Its cores tell the array what each of their bundles holds.
};

/// aiecc could not link a core of the design.
struct CannotLink : CannotBuild {
  explicit CannotLink(Finding why) : CannotBuild(why.message), finding(std::move(why)) {}
  Finding finding;
};

}  // namespace tilesim::compile
