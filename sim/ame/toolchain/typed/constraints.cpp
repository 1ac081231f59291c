#include "sim/ame/toolchain/typed/constraints.hpp"

#include <llvm/ADT/StringRef.h>

namespace tilesim::compile {

bool replace_matrix_constraints(std::string& preprocessed) {
  const llvm::StringRef text = preprocessed;
  bool found = false;
  for (std::size_t at = 0; (at = text.find('W', at)) != llvm::StringRef::npos; ++at) {
    llvm::StringRef after = text.substr(at);
    // Nothing but a constraint is a string with a parenthesis after it.
    if (!(after.consume_front("Wmr\"") || after.consume_front("War\"")) ||
        !after.ltrim().starts_with("("))
      continue;
    const llvm::StringRef before = text.take_front(at).rtrim("=+&%");
    if (!before.ends_with("\"") || before.ends_with("\\\"")) continue;
    // A value is too large for an x register, but with "r" an input may be a temporary.
    preprocessed.replace(at, 4, before.size() == at ? "rm\" " : "m\"  ");
    found = true;
  }
  return found;
}

}  // namespace tilesim::compile
