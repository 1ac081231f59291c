#include "sim/ame/toolchain/gaps.hpp"

#include <fmt/format.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Path.h>

#include "sim/riscv/memory_object.hpp"

namespace tilesim::compile {

void SpacedVariables::add(const std::string& object_file) {
  // The linker tries each pattern on each section, so their number has a limit.
  constexpr unsigned most_variables = 2000;
  constexpr std::uint64_t smallest_spaced_bytes = 16;
  const auto object =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(object_file));
  if (!object) return;  // The linker will say why.
  const llvm::StringRef number = llvm::sys::path::filename(object_file).split('-').first;
  for (const llvm::object::SectionRef& section : object->getBinary()->sections()) {
    const llvm::StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
    const bool is_bss = name.starts_with(".bss.");
    if (!is_bss && !name.starts_with(".data.")) continue;
    // The linker drops all but one copy of an inline variable, and a name must be no pattern.
    const bool is_shared =
        (llvm::object::ELFSectionRef(section).getFlags() & llvm::ELF::SHF_GROUP) != 0;
    if (is_shared || name.starts_with(".data.rel.ro") || name.find_first_of("\"*?[\\") != name.npos)
      continue;
    if (name.starts_with(".bss.__tilesim_")) continue;  // A line's flag must go with its code.
    if (++count_ > most_variables) return;
    std::string& part = is_bss ? bss : data;
    // One that no code uses may still be loaded or dumped.
    part += fmt::format("KEEP(*/{}-*(\"{}\"))\n", number.str(), name.str());
    if (section.getSize() < smallest_spaced_bytes) continue;
    part += fmt::format("\"{}{}\" = .; . += {};\n", gap_symbol, count_, gap_bytes);
  }
}

}  // namespace tilesim::compile
