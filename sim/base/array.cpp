#include "sim/data/array.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "sim/base/files.hpp"
#include "sim/base/foreign_formats.hpp"
#include "sim/base/npy.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

using Kind = ElementTraits::Kind;

// NumPy has no bf16 or packed types of its own, so these also come as plain bits.
bool can_stand_for(ElementType stored, ElementType wanted) {
  if (wanted == ElementType::bfloat16 && stored == ElementType::uint16) return true;
  if (traits(wanted).kind == Kind::packed) return traits(stored).bytes == 1;
  return stored == wanted;
}

std::uint64_t random_element(ElementType type, std::uint64_t index, std::mt19937_64& generator) {
  const std::uint64_t bits = generator();
  const double real = static_cast<double>((bits >> 40) | 1) * 0x1p-23 - 1;
  switch (type) {
    case ElementType::boolean: return bits & 1;
    case ElementType::float64: return std::bit_cast<std::uint64_t>(real);
    case ElementType::float32: return std::bit_cast<std::uint32_t>(static_cast<float>(real));
    case ElementType::bfloat16: return std::bit_cast<std::uint32_t>(static_cast<float>(real)) >> 16;
    // A block's exponent comes before its mantissas, and 126 keeps its values within 1.
    case ElementType::bfp16ebs8: return index % 9 == 0 ? 126 : bits;
    case ElementType::bfp16ebs16: return index % 17 == 0 ? 126 : bits;
    default: return bits;
  }
}

}  // namespace

bool is_npy(const std::filesystem::path& path) {
  return llvm::StringRef(path.native()).ends_with_insensitive(".npy");
}

Array load_array(const std::filesystem::path& path, std::optional<ElementType> type) {
  std::vector<std::uint8_t> bytes = read_bytes(path, max_array_bytes);
  const std::string_view contents = as_text(bytes);
  const auto fail = [&](const std::string& why) {
    return BadRequest(fmt::format("'{}' {}", path.string(), why));
  };
  if (!contents.starts_with(npy_magic)) {
    if (const auto format = format_held(path, contents, !type || traits(*type).bytes == 1)) {
      throw fail(fmt::format("is {}, not a NumPy file or raw bytes; save its array with np.save",
                             *format));
    }
  }
  if (!is_npy(path)) {
    if (contents.starts_with(npy_magic))
      throw fail("is a NumPy file, so its name must end in .npy");
    Array array{type.value_or(ElementType::uint8), std::move(bytes)};
    if (contents.size() % traits(array.type).bytes == 0) return array;
    throw fail(fmt::format("has {} bytes, which is no whole number of {} elements", contents.size(),
                           traits(array.type).name));
  }

  Array array;
  try {
    array = decode_npy(std::move(bytes));
  } catch (const BadRequest& error) {
    throw fail(error.what());
  }
  if (type && !can_stand_for(array.type, *type)) {
    throw fail(
        fmt::format("holds {0}, but {1} is wanted; convert it, or add ,type={0} to pass its "
                    "bits as they are",
                    traits(array.type).name, traits(*type).name));
  }
  array.type = type.value_or(array.type);
  return array;
}

void check_array_name(const std::filesystem::path& path) {
  if (const auto format = format_named(path)) {
    refuse_to_write(path, fmt::format("its name promises {}, but an array is saved as .npy, or as "
                                      "raw bytes in a file such as .bin",
                                      *format));
  }
}

void save_array(const std::filesystem::path& path, const Array& array) {
  check_array_name(path);
  replace_file(path, is_npy(path) ? npy_header(array) : "", as_text(array.bytes));
}

Array zeros(ElementType type, std::uint64_t count) {
  if (count > max_array_bytes / traits(type).bytes) {
    throw BadRequest(fmt::format("{} elements of {} are over the limit of {} MiB", count,
                                 traits(type).name, max_array_bytes >> 20));
  }
  return {type, std::vector<std::uint8_t>(count * traits(type).bytes)};
}

Array random_array(ElementType type, std::uint64_t count, std::uint64_t seed) {
  Array array = zeros(type, count);
  std::mt19937_64 generator(seed);
  const unsigned size = traits(type).bytes;
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t element = random_element(type, index, generator);
    std::memcpy(&array.bytes[index * size], &element, size);
  }
  return array;
}

}  // namespace tilesim
