// The ELF files that aiebu makes of streams. A full one also holds PDIs, and names its kernels.
// XRT patches their streams by relocations before a dispatch, and the firmware patches nothing.
#include <llvm/Object/ELF.h>

#include <algorithm>
#include <map>

#include "sim/aie/design/image/formats.hpp"
#include "sim/aie/design/image/relocations.hpp"

namespace tilesim::design {
namespace {

namespace elf = llvm::ELF;
using binary::whole;
using File = llvm::object::ELF32LEFile;
using Header = File::Elf_Shdr;

constexpr unsigned npu_abi = 0x45;
constexpr llvm::StringRef configuration_note = ".note.xrt.configuration";
constexpr std::size_t max_name_bytes = 1024, max_attachment_copies = 16;
/// The kernel of an xclbin takes an opcode, a stream and its length before its buffers.
constexpr unsigned xclbin_arguments = 3;

class StreamElfReader {
 public:
  explicit StreamElfReader(const FilePart& file)
      : file_(file),
        elf_(whole(file.file(), File::create(file.bytes()))),
        headers_(whole(file.file(), elf_.sections())),
        section_names_(whole(file.file(), elf_.getSectionStringTable(headers_))),
        allowance_(file),
        targets_{Allowance(file, max_attachment_copies)} {}

  [[nodiscard]] const Header* find(llvm::StringRef name) const {
    const auto* const found =
        std::ranges::find(headers_, name, [&](const Header& each) { return name_of(each); });
    return found == headers_.end() ? nullptr : &*found;
  }

  Container read() && {
    const Header* configuration = find(configuration_note);
    if (configuration != nullptr) container_.columns = note(*configuration).word(0);
    if (const Header* uid = find(".note.xrt.UID"))
      std::ranges::copy(note(*uid).bytes().substr(0, container_.uuid.size()),
                        container_.uuid.begin());
    symbols_ = table(find(".symtab"));
    for (const Header& header : headers_)
      if (header.sh_type == elf::SHT_GROUP) read_group(header);
    for (const Header& header : headers_) read_section(header);
    read_relocations();

    for (auto& [group, code] : codes_) {
      if (!code.text) continue;
      std::string name(file_.file());
      if (configuration != nullptr) {
        name += fmt::format("({})", code.kernel);
        container_.kernels.push_back({code.kernel, {}, container_.streams.size()});
      }
      container_.streams.push_back(
          read_relocated_stream(std::move(name), *code.text, code, targets_,
                                configuration != nullptr ? 0 : xclbin_arguments));
    }
    if (container_.streams.empty()) file_.reject("holds no instruction stream");
    return std::move(container_);
  }

 private:
  struct SymbolTable {
    File::Elf_Sym_Range entries;
    llvm::StringRef names;
  };

  [[nodiscard]] llvm::StringRef name_in(llvm::StringRef names, std::uint32_t offset) const {
    const llvm::StringRef rest = names.substr(offset, max_name_bytes);
    if (!rest.contains('\0')) file_.reject_damaged("a name has no end");
    return rest.split('\0').first;
  }
  [[nodiscard]] llvm::StringRef name_of(const Header& header) const {
    return name_in(section_names_, header.sh_name);
  }
  [[nodiscard]] FilePart contents(std::string_view what, const Header& header) const {
    return file_.part(what, header.sh_offset, header.sh_size);
  }
  /// What the first note of the section says, after the name of its owner.
  [[nodiscard]] FilePart note(const Header& header) const {
    const FilePart notes = contents("a note", header);
    return notes.part("a note's text", 12 + llvm::alignTo(notes.word(0), 4), notes.word(4));
  }
  [[nodiscard]] SymbolTable table(const Header* header) const {
    if (header == nullptr) return {};
    return {whole(file_.file(), elf_.symbols(header)),
            whole(file_.file(), elf_.getStringTableForSymtab(*header))};
  }
  [[nodiscard]] const File::Elf_Sym& symbol(const SymbolTable& table, unsigned index) const {
    if (index >= table.entries.size()) file_.reject_damaged("a symbol is not in its table");
    return table.entries[index];
  }
  [[nodiscard]] std::size_t index_of(const Header& header) const {
    return &header - headers_.data();
  }
  /// Without groups, all sections belong to one stream.
  ControlCode& code_of(std::size_t section) { return codes_[groups_[section]]; }

  /// A group's symbol names a sequence, and points at the mangled name of its kernel.
  void read_group(const Header& header) {
    const File::Elf_Sym& sequence = symbol(symbols_, header.sh_info);
    llvm::StringRef kernel = name_in(symbols_.names, symbol(symbols_, sequence.st_shndx).st_name);
    if (unsigned length = 0; kernel.consume_front("_Z") && !kernel.consumeInteger(10, length))
      kernel = kernel.take_front(length);
    codes_[index_of(header)].kernel =
        (kernel + ":" + name_in(symbols_.names, sequence.st_name)).str();
    const FilePart members = allowance_.take(contents("a group", header));
    for (std::uint64_t at = 4; at < members.size(); at += 4)
      groups_[members.word(at)] = index_of(header);
  }

  void read_section(const Header& header) {
    const llvm::StringRef name = name_of(header);
    const auto take = [&](std::string_view what) {
      return allowance_.take(contents(what, header));
    };
    const auto take_once = [&](std::optional<FilePart>& part, std::string_view what) {
      if (part) file_.reject_damaged("a sequence has two sections " + name.str());
      part = take(what);
    };
    if (name.starts_with(".ctrltext")) {
      take_once(code_of(index_of(header)).text, "the stream");
    } else if (name.starts_with(".ctrldata")) {
      take_once(code_of(index_of(header)).packets, "the control packets");
    } else if (name.starts_with(".ctrlpkt.pm")) {
      targets_.programs.emplace(name, take("the control packets"));
    } else if (name.starts_with(".pdi") &&
               targets_.pdis.emplace(name, container_.pdis.size()).second) {
      // Each sequence repeats them all, and XRT takes the first of each name.
      container_.pdis.push_back(
          read_pdi(fmt::format("{}({})", file_.file(), name.str()), take("a PDI")));
    }
  }

  /// A relocation's symbol is named after what is pointed at, and lies in the section to patch.
  void read_relocations() {
    const Header* relocations = find(".rela.dyn");
    if (relocations == nullptr) return;
    const SymbolTable dynamic = table(find(".dynsym"));
    for (const File::Elf_Rela& entry : whole(file_.file(), elf_.relas(*relocations))) {
      const File::Elf_Sym& target = symbol(dynamic, entry.getSymbol(false));
      if (target.st_shndx >= headers_.size()) file_.reject_damaged("a symbol is in no section");
      StreamRelocation relocation{entry.r_offset, entry.getType(false),
                                  static_cast<std::uint32_t>(entry.r_addend),
                                  name_in(dynamic.names, target.st_name)};
      if (elf_.getHeader().e_ident[elf::EI_ABIVERSION] == 1) {
        relocation.type = relocation.addend & 0xF;
        relocation.addend >>= 4;
      }
      // The rest patch the streams that save and restore a context, which never run here.
      const llvm::StringRef section = name_of(headers_[target.st_shndx]);
      ControlCode& code = code_of(target.st_shndx);
      if (section.starts_with(".ctrltext")) code.text_relocations.push_back(relocation);
      if (section.starts_with(".ctrldata")) code.packet_relocations.push_back(relocation);
    }
  }

  FilePart file_;
  File elf_;
  File::Elf_Shdr_Range headers_;
  llvm::StringRef section_names_;
  Allowance allowance_;
  SymbolTable symbols_;
  std::map<std::size_t, std::size_t> groups_;  ///< Of each section.
  std::map<std::size_t, ControlCode> codes_;   ///< By group.
  RelocationTargets targets_;
  Container container_;
};

}  // namespace

bool is_stream_elf(std::string_view contents) {
  return contents.starts_with(elf::ElfMagic) && contents.size() > elf::EI_OSABI &&
         contents[elf::EI_OSABI] == npu_abi;
}

bool is_full_elf(std::string_view contents) {
  try {
    return StreamElfReader({"", "", contents}).find(configuration_note) != nullptr;
  } catch (const BadRequest&) {
    return true;  // It is then read on its own, which says what is wrong with it.
  }
}

Container read_stream_elf(const FilePart& file) { return StreamElfReader(file).read(); }

}  // namespace tilesim::design
