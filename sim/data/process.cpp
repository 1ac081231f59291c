#include "sim/data/process.hpp"

#include <llvm/Support/Program.h>

#include <fstream>

#include "sim/data/scratch_folder.hpp"

namespace tilesim {

Ended run_program(const std::vector<std::string>& words) {
  constexpr std::size_t most_printed = 1 << 16;
  const ScratchFolder folder;
  const std::string log = folder.path() / "printed";
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  Ended ended{0, "", std::string(most_printed, 0)};
  ended.status = llvm::sys::ExecuteAndWait(words.front(), arguments, std::nullopt,
                                           {llvm::StringRef(), log, log}, 0, 0, &ended.cause);
  ended.printed.resize(std::ifstream(log).read(ended.printed.data(), most_printed).gcount());
  ended.printed = llvm::StringRef(ended.printed).rtrim().str();
  return ended;
}

}  // namespace tilesim
