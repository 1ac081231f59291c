#include "sim/aie/compile/front_end/user_preamble.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

bool configures_intrinsics(std::string_view name) {
  return name.starts_with('_') || name.starts_with("AIE") || name == "NDEBUG";
}

}  // namespace

UserPreamble user_preamble(const Source& source, const BuildRequest& request) {
  UserPreamble preamble;
  for (const auto* defines : {&request.defines, &source.defines}) {
    for (const std::string& define : *defines) {
      const std::string line = define.substr(0, define.find_first_of("\r\n"));
      const std::string name = line.substr(0, line.find('='));
      if (configures_intrinsics(name)) {
        preamble.arguments.insert(preamble.arguments.end(), {"-D", define});
      } else {
        // The blank line ends a value whose last character is a backslash.
        preamble.text += fmt::format("#define {} {}\n\n", name,
                                     name == line ? "1" : line.substr(name.size() + 1));
      }
    }
  }
  for (const std::filesystem::path& header :
       llvm::concat<const std::filesystem::path>(request.forced_includes, source.forced_includes)) {
    if (header.native().find_first_of("\"\r\n") != std::string::npos)
      throw BadRequest(fmt::format("a header cannot be called '{}'", header.native()));
    preamble.text += fmt::format("#include \"{}\"\n", header.native());
  }
  return preamble;
}

}  // namespace tilesim::compile
