#include "sim/aie/binary/read_objects.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/Archive.h>

#include "sim/aie/binary/assembler/assemble.hpp"
#include "sim/aie/binary/elf.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/base/files.hpp"

namespace tilesim::binary {
namespace {

constexpr std::uint64_t largest_assembly_bytes = 16 << 20;
constexpr std::uint64_t most_code_bytes = 4 << 20;  // A core holds 16 KiB, and a library more.

constexpr std::pair<std::string_view, std::string_view> foreign_signatures[] = {
    {"xclbin2", "is an xclbin, which is a whole design and no object"},
    {"BC\xc0\xde", "is LLVM bitcode, and holds no machine code"},
    {"!<thin>", "is a thin archive; name its members instead"},
};

Object read_member(const std::string& name, std::string_view contents) {
  if (contents.starts_with(llvm::ELF::ElfMagic)) return read_elf(name, contents);
  for (const auto& [signature, why] : foreign_signatures)
    if (contents.starts_with(signature)) reject(name, why);
  reject(name, "is not an ELF file, an archive, or assembly in a .s file");
}

// The name and the contents of each.
auto members_of(const std::string& name, std::string_view contents) {
  const auto archive = whole(name, llvm::object::Archive::create({contents, name}));
  std::vector<llvm::object::Archive::Child> members;
  llvm::Error error = llvm::Error::success();
  for (const auto& member : archive->children(error)) members.push_back(member);
  if (error) reject_damaged(name, toString(std::move(error)));

  std::vector<std::pair<std::string, std::string_view>> named;
  named.reserve(members.size());
  for (const auto& member : members) {
    const std::string_view member_name = whole(name, member.getName());
    named.emplace_back(fmt::format("{}({:.255})", name, member_name),
                       whole(name, member.getBuffer()));
  }
  return named;
}

std::vector<Object> read_archive(const std::string& name, std::string_view contents) {
  std::vector<Object> objects;
  for (const auto& [member, bytes] : members_of(name, contents))
    objects.emplace_back(read_member(member, bytes)).is_member = true;
  return objects;
}

std::uint64_t code_bytes(const std::vector<Object>& objects) {
  std::uint64_t bytes = 0;
  for (const Object& object : objects)
    for (const Section& section : object.sections)
      if (section.kind == Section::Kind::code) bytes += section.size;
  return bytes;
}

std::optional<aie::Architecture> target_of(const std::filesystem::path& path) {
  // A pipe can be read only once.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const std::string name = path.string(), contents = read_file(path, largest_binary_bytes);
  std::vector<std::pair<std::string, std::string_view>> parts{{name, contents}};
  if (contents.starts_with(llvm::object::ArchiveMagic)) parts = members_of(name, contents);
  for (const auto& [part, bytes] : parts) {
    if (is_aie_elf(bytes)) return read_elf(part, bytes).architecture;
  }
  return std::nullopt;
}

}  // namespace

bool is_assembly(const std::filesystem::path& path) {
  const std::string extension = llvm::StringRef(path.extension().native()).lower();
  return extension == ".s" || extension == ".asm";
}

bool is_machine_code(const std::filesystem::path& path, std::string_view contents) {
  return is_assembly(path) || contents.starts_with(llvm::ELF::ElfMagic) ||
         contents.starts_with(llvm::object::ArchiveMagic) ||
         llvm::is_contained({".o", ".a", ".elf"},
                            llvm::StringRef(path.extension().native()).lower());
}

std::optional<aie::Architecture> target_among(std::span<const Source> sources) {
  for (const Source& source : sources) {
    if (const auto target = target_of(source.path)) return target;
  }
  return std::nullopt;
}

std::vector<Object> read_objects(const std::filesystem::path& path,
                                 std::optional<aie::Architecture> target) {
  const std::string name = path.string();
  return read_objects(
      name, read_file(path, is_assembly(name) ? largest_assembly_bytes : largest_binary_bytes),
      target);
}

std::vector<Object> read_objects(const std::string& name, std::string_view contents,
                                 std::optional<aie::Architecture> target) {
  if (contents.empty()) reject(name, "is empty");
  std::vector<Object> objects;
  if (contents.starts_with(llvm::object::ArchiveMagic)) {
    objects = read_archive(name, contents);
  } else if (contents.starts_with(llvm::ELF::ElfMagic) || !is_assembly(name)) {
    objects.push_back(read_member(name, contents));
  } else {
    if (!target) reject(name, "is assembly, which needs --target");
    objects.push_back(assemble(name, contents, *target));
  }
  for (const Object& object : objects)
    if (target && object.architecture != *target)
      reject(object.name,
             fmt::format("is for {}, not {}", aie::name(object.architecture), aie::name(*target)));
  if (code_bytes(objects) > most_code_bytes)
    reject(name, fmt::format("holds more than {} MiB of code", most_code_bytes >> 20));
  return objects;
}

}  // namespace tilesim::binary
