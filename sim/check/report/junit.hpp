#pragma once

#include <span>
#include <string>

namespace tilesim::check {

struct JunitCase {
  std::string contract, name;
  bool ok, built;
  double seconds;
  std::string text;
};

std::string to_junit(std::span<const JunitCase> cases);

}  // namespace tilesim::check
