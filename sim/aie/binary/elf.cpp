#include "sim/aie/binary/elf.hpp"

#include <llvm/Object/ELF.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <cstring>

#include "sim/aie/binary/reject.hpp"

namespace tilesim::binary {
namespace {

namespace elf = llvm::ELF;
using File = llvm::object::ELF32LEFile;

constexpr unsigned aie_machine = 264;
constexpr unsigned generation_mask = 7;      // Of the header's flags.
constexpr unsigned whole_design_abi = 0x45;  // XRT's container for PDIs and sequences.

aie::Architecture architecture_of(const std::string& name, const File::Elf_Ehdr& header) {
  if (header.e_ident[elf::EI_OSABI] == whole_design_abi)
    reject(name, "holds the instruction streams of a design, and is no object");
  if (header.e_ident[elf::EI_CLASS] != elf::ELFCLASS32 ||
      header.e_ident[elf::EI_DATA] != elf::ELFDATA2LSB || header.e_machine != aie_machine)
    reject(name, "is an ELF file, but not for an AI Engine");
  switch (header.e_flags & generation_mask) {
    case 0:
    case 1: reject(name, "is for the first AI Engine, not for AIE2 or AIE2P");
    case 2: return aie::Architecture::aie2;
    case 3: return aie::Architecture::aie2p;
    default: reject(name, "is for a later AI Engine than AIE2P");
  }
}

Section::Kind kind_of(const File::Elf_Shdr& header) {
  if (header.sh_type == elf::SHT_NOBITS) return Section::Kind::zeros;
  if (header.sh_flags & elf::SHF_EXECINSTR) return Section::Kind::code;
  return header.sh_flags & elf::SHF_WRITE ? Section::Kind::data : Section::Kind::constants;
}

Symbol::Kind kind_of(const File::Elf_Sym& entry) {
  switch (entry.getType()) {
    case elf::STT_FUNC: return Symbol::Kind::function;
    case elf::STT_OBJECT: return Symbol::Kind::data;
    case elf::STT_SECTION: return Symbol::Kind::section;
    default: return Symbol::Kind::label;
  }
}

Symbol::Binding binding_of(const File::Elf_Sym& entry) {
  if (entry.getBinding() == elf::STB_LOCAL) return Symbol::Binding::local;
  return entry.getBinding() == elf::STB_WEAK ? Symbol::Binding::weak : Symbol::Binding::global;
}

class ElfReader {
 public:
  ElfReader(const std::string& name, std::string_view contents)
      : name_(name), file_(whole(name, File::create(contents))), allowance_(16 * contents.size()) {}

  Object read() && {
    const File::Elf_Ehdr& header = file_.getHeader();
    object_.name = name_;
    object_.architecture = architecture_of(name_, header);
    if (header.e_type == elf::ET_EXEC)
      object_.entry = header.e_entry;
    else if (header.e_type != elf::ET_REL)
      reject(name_, "is neither an object nor an executable");

    const auto headers = whole(name_, file_.sections());
    if (headers.empty()) reject(name_, "has no table of sections");
    for (const File::Elf_Shdr& each : headers) read_section(each);
    const auto symbols = std::ranges::find_if(
        headers, [](const File::Elf_Shdr& each) { return each.sh_type == elf::SHT_SYMTAB; });
    if (symbols != headers.end()) read_symbols(*symbols);
    for (const File::Elf_Shdr& each : headers)
      if (each.sh_type == elf::SHT_RELA && !object_.entry) read_relocations(each);
    for (Section& section : object_.sections)
      std::ranges::stable_sort(section.relocations, {}, &Relocation::offset);
    return std::move(object_);
  }

 private:
  /// Many entries may point at the same bytes, so a small file could ask for any amount of memory.
  template <class Part>
  Part copied(Part part) {
    const std::size_t bytes = part.size() * sizeof(*part.data());
    if (bytes > allowance_) reject_damaged(name_, "its parts overlap");
    allowance_ -= bytes;
    return part;
  }

  [[nodiscard]] std::optional<unsigned> kept(unsigned elf_section) const {
    return elf_section < kept_.size() ? kept_[elf_section] : std::nullopt;
  }

  void read_section(const File::Elf_Shdr& header) {
    kept_.emplace_back();
    if (!(header.sh_flags & elf::SHF_ALLOC)) return read_debug_section(header);
    kept_.back() = object_.sections.size();
    Section& section = object_.sections.emplace_back();
    section.name = copied(whole(name_, file_.getSectionName(header)));
    section.kind = kind_of(header);
    section.address = header.sh_addr;
    section.size = header.sh_size;
    section.alignment = std::max<std::uint32_t>(header.sh_addralign, 1);
    if (section.size > UINT32_MAX - section.address)
      reject_damaged(name_, "a section runs past the last address");
    if (section.kind != Section::Kind::zeros)
      section.bytes = copied(whole(name_, file_.getSectionContents(header))).vec();
    // An object's sections all start at 0, so its debug data could not tell them apart.
    section.debug_address = object_.entry ? section.address : next_debug_address_;
    next_debug_address_ += section.bytes.size();
  }

  void read_debug_section(const File::Elf_Shdr& header) {
    const llvm::StringRef name = whole(name_, file_.getSectionName(header));
    if (!name.starts_with(".debug_") || (header.sh_flags & elf::SHF_COMPRESSED) != 0) return;
    std::vector<std::uint8_t>& bytes = object_.debug_sections[copied(name).drop_front().str()];
    bytes = copied(whole(name_, file_.getSectionContents(header))).vec();
    debug_bytes_[kept_.size() - 1] = &bytes;
  }

  void relocate_debug_section(const File::Elf_Shdr& table, std::vector<std::uint8_t>& bytes) {
    for (const File::Elf_Rela& entry : copied(whole(name_, file_.relas(table)))) {
      const unsigned index = entry.getSymbol(false);
      if (index >= object_.symbols.size() || entry.r_offset + 4ULL > bytes.size()) continue;
      const Symbol& symbol = object_.symbols[index];
      const std::uint32_t base =
          symbol.section ? object_.sections[*symbol.section].debug_address : 0;
      llvm::support::endian::write32le(&bytes[entry.r_offset],
                                       base + symbol.value + entry.r_addend);
    }
  }

  void read_symbols(const File::Elf_Shdr& table) {
    const llvm::StringRef names = whole(name_, file_.getStringTableForSymtab(table));
    for (const File::Elf_Sym& entry : whole(name_, file_.symbols(&table))) {
      Symbol& symbol = object_.symbols.emplace_back();
      if (entry.getType() == elf::STT_FILE) continue;  // It only keeps the others' numbers.
      symbol.kind = kind_of(entry);
      symbol.binding = binding_of(entry);
      symbol.is_defined = entry.isDefined() && !entry.isCommon();
      symbol.section = kept(entry.st_shndx);
      symbol.value = entry.st_value;
      symbol.size = entry.st_size;
      symbol.name = copied(symbol.kind == Symbol::Kind::section && symbol.section
                               ? object_.sections[*symbol.section].name
                               : whole(name_, entry.getName(names)));
    }
  }

  void read_relocations(const File::Elf_Shdr& table) {
    if (const auto debug = debug_bytes_.find(table.sh_info); debug != debug_bytes_.end())
      relocate_debug_section(table, *debug->second);
    if (!kept(table.sh_info)) return;
    Section& section = object_.sections[*kept(table.sh_info)];
    for (const File::Elf_Rela& entry : copied(whole(name_, file_.relas(table)))) {
      const unsigned symbol = entry.getSymbol(false);
      if (symbol >= object_.symbols.size() || entry.r_offset >= section.bytes.size())
        reject_damaged(name_, "a relocation has no symbol, or lies outside its section");
      section.relocations.push_back({entry.r_offset, symbol, entry.r_addend, entry.getType(false)});
    }
  }

  const std::string& name_;
  File file_;
  std::size_t allowance_;
  std::vector<std::optional<unsigned>> kept_;  ///< Our number for each of the file's sections.
  std::map<unsigned, std::vector<std::uint8_t>*> debug_bytes_;  ///< By the file's numbers too.
  std::uint32_t next_debug_address_ = 16;  ///< To DWARF, 0 is code that was dropped.
  Object object_;
};

}  // namespace

bool is_aie_elf(std::string_view contents) {
  if (contents.size() < sizeof(File::Elf_Ehdr) || !contents.starts_with(elf::ElfMagic))
    return false;
  File::Elf_Ehdr header;
  std::memcpy(&header, contents.data(), sizeof header);
  return header.e_machine == aie_machine && header.e_ident[elf::EI_OSABI] != whole_design_abi;
}

Object read_elf(const std::string& name, std::string_view contents) {
  return ElfReader(name, contents).read();
}

}  // namespace tilesim::binary
