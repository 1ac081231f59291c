#include "sim/base/npy.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <cstring>

#include "sim/errors.hpp"

namespace tilesim {
namespace {

constexpr std::size_t max_header_bytes = 1 << 16;
constexpr std::size_t header_alignment = 64;

struct Header {
  ElementType type;
  bool is_big_endian;
  bool is_fortran_order;
  std::vector<std::uint64_t> shape;
};

// The header is a Python dict literal. This gives the first group of `value` after a key.
llvm::StringRef field(llvm::StringRef header, const std::string& key, const std::string& value) {
  llvm::SmallVector<llvm::StringRef> groups;
  if (!llvm::Regex("['\"]" + key + "['\"][[:space:]]*:[[:space:]]*" + value)
           .match(header, &groups)) {
    throw BadRequest("has no plain '" + key + "' in its header");
  }
  return groups[1];
}

Header parse_header(llvm::StringRef text) {
  const llvm::StringRef description = field(text, "descr", "['\"]([^'\"]*)['\"]");
  const std::string_view code = description.ltrim("<>|=");
  const auto* row = std::ranges::find(element_types, code, &ElementTraits::numpy);
  if (row == element_types.end()) {
    throw BadRequest(fmt::format(
        "holds NumPy type '{}', which no kernel takes{}", description.str(),
        code == "V1" ? "; pack 4-bit values two to a byte, and save them as uint8" : ""));
  }
  Header header{row->type,
                description.starts_with(">"),
                field(text, "fortran_order", "(True|False)") == "True",
                {}};

  llvm::SmallVector<llvm::StringRef> extents;
  field(text, "shape", "\\(([0-9L, ]*)\\)").split(extents, ',');
  for (const llvm::StringRef extent : extents) {
    if (extent.trim().empty()) continue;
    if (extent.trim(" L").getAsInteger(10, header.shape.emplace_back())) {
      throw BadRequest("has a malformed shape in its header");
    }
  }
  return header;
}

std::vector<std::uint8_t> to_row_major(const Array& columns_first) {
  const std::vector<std::uint64_t>& shape = columns_first.shape;
  const unsigned size = traits(columns_first.type).bytes;
  std::vector<std::uint8_t> bytes(columns_first.bytes.size());
  for (std::uint64_t from = 0; from < columns_first.count(); ++from) {
    std::uint64_t to = 0;
    std::uint64_t rest = from;
    for (const std::uint64_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&bytes[to * size], &columns_first.bytes[from * size], size);
  }
  return bytes;
}

}  // namespace

Array decode_npy(std::vector<std::uint8_t> bytes) {
  std::string_view file = as_text(bytes);
  const auto take = [&](std::size_t size) {
    if (file.size() < size) throw BadRequest("is cut short in its header");
    const std::string_view taken = file.substr(0, size);
    file.remove_prefix(size);
    return taken;
  };
  if (!npy_magic.starts_with(file.substr(0, npy_magic.size()))) {
    throw BadRequest("is not a NumPy file; raw bytes need a name that does not end in .npy");
  }
  const int version = static_cast<std::uint8_t>(take(npy_magic.size() + 2)[npy_magic.size()]);
  if (version < 1 || version > 3)
    throw BadRequest(fmt::format("has .npy version {}, not 1 to 3", version));
  std::uint32_t header_size = 0;
  const std::string_view size_bytes = take(version == 1 ? 2 : 4);
  std::memcpy(&header_size, size_bytes.data(), size_bytes.size());
  if (header_size > max_header_bytes) throw BadRequest("has a header of over 64 KiB");
  const Header header = parse_header(take(header_size));

  const unsigned size = traits(header.type).bytes;
  std::uint64_t expected = size;
  for (const std::uint64_t extent : header.shape)
    expected = llvm::SaturatingMultiply(expected, extent);
  if (file.size() != expected) {
    throw BadRequest(fmt::format("{}: its header promises {} bytes of data, and {} follow",
                                 file.size() < expected ? "is cut short" : "is too long", expected,
                                 file.size()));
  }

  bytes.erase(bytes.begin(), bytes.end() - static_cast<std::ptrdiff_t>(expected));
  Array array{header.type, std::move(bytes), header.shape};
  for (std::size_t at = 0; header.is_big_endian && at < array.bytes.size(); at += size) {
    std::reverse(&array.bytes[at], &array.bytes[at] + size);
  }
  if (header.is_fortran_order) array.bytes = to_row_major(array);
  return array;
}

std::string npy_header(const Array& array) {
  const ElementTraits& type = traits(array.type);
  std::string header = fmt::format(
      "{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}", type.bytes == 1 ? '|' : '<',
      type.numpy, fmt::join(array.shape.empty() ? std::vector{array.count()} : array.shape, ", "));
  const std::size_t preamble = npy_magic.size() + 4;
  header.resize(llvm::alignTo(preamble + header.size() + 1, header_alignment) - preamble - 1, ' ');
  header += '\n';

  std::string file(npy_magic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return file + header;
}

}  // namespace tilesim
