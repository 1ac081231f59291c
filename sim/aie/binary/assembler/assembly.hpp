#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sim/aie/binary/assembler/lines.hpp"
#include "sim/aie/binary/assembler/macro.hpp"
#include "sim/aie/binary/assembler/object_builder.hpp"

namespace tilesim::binary {

/// The state of a file that is being assembled, which instructions and directives both act on.
struct Assembly {
  ObjectBuilder builder;
  Lines lines = {};
  std::map<std::string, Macro> macros = {};  ///< By their names in lower case.
  std::vector<std::pair<unsigned, std::function<void()>>> deferred = {};  ///< With their lines.

  /// For work that needs symbols which come later in the file.
  void at_end(std::function<void()> work) {
    deferred.emplace_back(lines.number(), std::move(work));
  }
};

/// Carries out the directive of that name, in lower case, whose operands `line` stands at.
void run_directive(const std::string& name, Scanner& line, Assembly& assembly);

}  // namespace tilesim::binary
