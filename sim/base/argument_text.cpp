#include "sim/base/argument_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include "models/aie/memory_map.hpp"
#include "sim/base/buffer_roles.hpp"
#include "sim/base/names.hpp"
#include "sim/base/scalars.hpp"

namespace tilesim {
namespace {

using llvm::StringRef;

// Hexadecimal spells bits, so 0xFFFFFFFF suits an int32_t.
Scalar reread_hexadecimal(const Scalar& scalar, StringRef text, std::optional<ElementType> type) {
  const auto* bits = std::get_if<std::uint64_t>(&scalar);
  if (bits == nullptr || !text.trim().starts_with_insensitive("0x") || !type ||
      traits(*type).kind != ElementTraits::Kind::signed_integer) {
    return scalar;
  }
  const unsigned width = traits(*type).bytes * 8;
  return llvm::isUIntN(width, *bits) ? Scalar{llvm::SignExtend64(*bits, width)} : scalar;
}

struct Suffixes {
  std::optional<std::uint32_t> offset;
  std::optional<unsigned> bank;
  std::optional<ElementType> type;
};

// They are taken from the right, so a file's own name may hold '@' and ','.
Suffixes take_suffixes(StringRef& text) {
  Suffixes suffixes;
  for (std::size_t at; (at = text.find_last_of("@,")) != StringRef::npos;
       text = text.take_front(at)) {
    const StringRef suffix = text.drop_front(at + 1).trim();
    const auto [key, value] = suffix.split('=');
    if (text[at] == '@') {
      if (suffixes.offset || !parse_number(suffix)) break;
      suffixes.offset = parse_count(suffix, "the offset", models::aie::data_memory_bytes);
    } else if (!suffix.contains('=') || suffix.find_first_of("./:") != StringRef::npos) {
      break;
    } else if (key.trim().equals_insensitive("bank") && !suffixes.bank) {
      suffixes.bank = parse_count(value, "the bank", models::aie::bank_count - 1);
    } else if (key.trim().equals_insensitive("type") && !suffixes.type) {
      suffixes.type = parse_type(value, "the type");
    } else {
      throw BadRequest("',bank=N' and ',type=T' may follow once each, but not '," + suffix.str() +
                       "'");
    }
  }
  return suffixes;
}

// Splits at the last colon, and insists on both halves.
std::pair<StringRef, StringRef> two_parts(StringRef text, const std::string& form) {
  const auto parts = text.rsplit(':');
  if (parts.first.empty() || parts.second.empty()) throw BadRequest("the form is " + form);
  return parts;
}

struct DataSource {
  std::optional<ElementType> type;
  std::uint64_t seed;

  [[nodiscard]] ElementType known_type() const {
    if (!type) throw BadRequest("the signature does not give the element type; add ,type=T");
    return *type;
  }

  [[nodiscard]] static std::uint64_t count(StringRef text) {
    return parse_count(text, "the count", max_array_bytes);
  }

  [[nodiscard]] Array load(StringRef text, std::uint32_t tiles) const {
    if (text.consume_front_insensitive("zeros:")) return zeros(known_type(), count(text) * tiles);
    if (text.consume_front_insensitive("random:")) {
      return random_array(known_type(), count(text) * tiles, seed);
    }
    return load_array(text.str(), type);
  }
};

ParsedArgument parse(StringRef text, const Parameter& parameter, std::uint32_t calls,
                     std::uint64_t seed) {
  // A number may name its type, as machine code needs, so that one line serves its source too.
  if (!parameter.is_buffer && parameter.type && text.contains(',')) {
    const auto [offset, bank, type] = take_suffixes(text);
    if (offset || bank || type != parameter.type)
      throw BadRequest("a number is wanted, with no type but its parameter's");
  }
  if (const auto scalar = parse_number(text)) {
    return {reread_hexadecimal(*scalar, text, parameter.type), {}};
  }
  if (!parameter.is_buffer) throw BadRequest("a number is wanted");

  const Suffixes suffixes = take_suffixes(text);
  const std::uint32_t offset = suffixes.offset.value_or(0);
  const DataSource source{suffixes.type ? suffixes.type : parameter.type, seed};
  const auto buffer = [&](Role role, Array data) {
    return Buffer{role, std::move(data), offset, suffixes.bank};
  };
  const std::string role = text.split(':').first.trim().lower();
  const StringRef rest = text.split(':').second;
  if (role == "in") return {buffer(Role::in, source.load(rest, calls)), {}};
  if (role == "param") return {buffer(Role::param, source.load(rest, 1)), {}};
  if (role == "out") {
    const auto [file, count] = two_parts(rest, "out:FILE:COUNT");
    return {buffer(Role::out, zeros(source.known_type(), DataSource::count(count))), file.str()};
  }
  if (role == "inout") {
    const auto [file, result] = two_parts(rest, "inout:FILE:RESULT");
    return {buffer(Role::inout, source.load(file, 1)), result.str()};
  }
  if (role == "same") {
    if (suffixes.bank) throw BadRequest("the bank is that of the earlier argument");
    return {SameBuffer{parse_count(rest, "the index", UINT32_MAX), offset}, {}};
  }
  throw BadRequest(
      "a buffer is in:FILE, param:FILE, out:FILE:COUNT, inout:FILE:RESULT or same:INDEX");
}

bool has_role(StringRef text, StringRef role) {
  return text.split(':').first.trim().equals_insensitive(role);
}

StringRef after_role(StringRef text) {
  text = text.trim();
  try {
    take_suffixes(text);
  } catch (const BadRequest&) {
    text = text.take_front(text.find_first_of("@,"));
  }
  return text.split(':').second;
}

}  // namespace

ParsedArgument parse_argument(std::string_view text, const Parameter& parameter,
                              std::uint32_t calls, std::uint64_t seed) {
  try {
    return parse(StringRef(text).trim(), parameter, calls, seed);
  } catch (const BadRequest& error) {
    throw BadRequest(
        fmt::format("--arg {} (for {}): {}", text, parameter.declaration, error.what()));
  }
}

UntypedArgument infer_parameter(std::string_view text) {
  StringRef number = StringRef(text).trim();
  const bool is_scalar = parse_number(number.split(',').first).has_value();
  if (!is_scalar) {
    // Files say their own type, if they can.
    const bool has_type =
        StringRef(input_file(text).value_or("").native()).ends_with_insensitive(".npy");
    return {std::string(text),
            {"", "a pointer", true, has_type ? std::nullopt : std::optional(ElementType::uint8)}};
  }
  const std::optional<ElementType> type = take_suffixes(number).type;
  return {number.str(), parameter_for(parse_number(number).value_or(Scalar()), type)};
}

std::optional<std::filesystem::path> input_file(std::string_view text) {
  return has_role(text, "in") || has_role(text, "param") ? after_role(text).str()
                                                         : inout_file(text);
}

std::optional<std::filesystem::path> inout_file(std::string_view text) {
  if (!has_role(text, "inout")) return std::nullopt;
  return after_role(text).rsplit(':').first.str();
}

}  // namespace tilesim
