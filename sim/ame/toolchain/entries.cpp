#include "sim/ame/toolchain/entries.hpp"

#include <algorithm>

#include "sim/ame/toolchain/build.hpp"
#include "sim/clang/read_signatures.hpp"
#include "sim/errors.hpp"

namespace tilesim {

std::vector<Signature> find_riscv_entries(const RiscvBuildRequest& request,
                                          std::span<const std::string> names) {
  std::vector<Signature> defined = riscv_signatures(request);
  std::erase_if(defined, [](const Signature& function) { return function.name == "main"; });
  const bool is_all_c = std::ranges::all_of(request.sources, is_c_or_cpp, &Source::path);
  std::vector<Signature> entries;
  for (const std::string& name : names) {
    const bool is_in_c = std::ranges::count(defined, name, &Signature::name) != 0;
    if (!is_all_c && name.empty() && defined.empty()) {
      throw BadRequest("a function in assembly must be named by 'entry'");
    }
    entries.push_back(
        is_all_c || is_in_c || name.empty()
            ? compile::find_entry(defined, name)
            : Signature{name, name, true, false, {}, {request.sources.front().path}, true});
  }
  return entries;
}

}  // namespace tilesim
