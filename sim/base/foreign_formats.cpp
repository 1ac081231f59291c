#include "sim/base/foreign_formats.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Error.h>

#include <algorithm>

namespace tilesim {
namespace {

using llvm::StringRef;
using namespace std::string_view_literals;
namespace endian = llvm::support::endian;

constexpr std::size_t sampled_bytes = 1 << 16;

bool is_zip(StringRef file) {
  return file.starts_with("PK\3\4") && file.take_back(sampled_bytes).contains("PK\5\6");
}

// Its header has no spare bits set, and its last word is a size that deflate could give.
bool is_gzip(StringRef file) {
  if (file.size() < 20 || !file.starts_with("\x1f\x8b\x08")) return false;
  const std::uint8_t flags = file[3], effort = file[8], system = file[9];
  const bool has_name = flags == 8;
  const bool is_known_system = llvm::is_contained({3, 10, 11, 19, 255}, system);
  const std::uint64_t inflated = endian::read32le(file.end() - 4);
  return flags < 32 && (effort & ~6) == 0 && (has_name || is_known_system) && inflated != 0 &&
         inflated + 512 > file.size() / 2 && inflated < file.size() * 1032;
}

// It inflates, as far as there is room.
bool is_zlib(StringRef file) {
  if (!file.starts_with("\x78")) return false;
  std::vector<std::uint8_t> room(sampled_bytes);
  std::size_t size = room.size();
  llvm::Error error =
      llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(file), room.data(), size);
  const bool is_sound = !error || size == room.size();
  llvm::consumeError(std::move(error));
  return is_sound;
}

// The blocks of its first frame lead to the end of the file, or to the next frame.
bool is_zstd(StringRef file) {
  constexpr StringRef magic = "\x28\xb5\x2f\xfd";
  if (!file.consume_front(magic) || file.empty()) return false;
  const std::uint8_t flags = file[0];
  const unsigned is_single_segment = flags >> 5 & 1, size_code = flags >> 6;
  std::size_t at = 2 - is_single_segment + (1U << (flags & 3)) / 2 +
                   (size_code == 0 ? is_single_segment : 1U << size_code);
  for (bool is_last = false; !is_last;) {
    if (at + 3 > file.size()) return false;
    const unsigned header = endian::read16le(file.data() + at) | file.bytes_begin()[at + 2] << 16;
    const bool is_one_byte_repeated = (header >> 1 & 3) == 1;
    at += 3 + (is_one_byte_repeated ? 1 : header >> 3);
    is_last = (header & 1) != 0;
  }
  at += flags & 4;  // A checksum.
  return at == file.size() || file.substr(at).starts_with(magic);
}

// Its descriptor has the right version and no spare bits set, and a block of no bytes ends it.
bool is_lz4(StringRef file) {
  if (file.size() < 15 || !file.starts_with("\x04\x22\x4d\x18")) return false;
  const unsigned checksum_bytes = file[4] & 4;
  return (file[4] & 0xC2) == 0x40 && (file[5] & 0xCF) == 0x40 &&
         endian::read32le(file.end() - checksum_bytes - 4) == 0;
}

// From protocol 2 it opens with PROTO, and from 4 with a FRAME after that. It ends with STOP.
bool is_pickle(StringRef file) {
  if (file.size() < 12 || !file.ends_with(".")) return false;
  if (file.starts_with("\x80\x04\x95") || file.starts_with("\x80\x05\x95")) {
    return endian::read64le(file.data() + 3) < file.size();
  }
  if (file.starts_with("\x80\x02") || file.starts_with("\x80\x03")) file = file.drop_front(2);
  return file.starts_with("cnumpy") || file.starts_with("(lp") || file.starts_with("(dp") ||
         (StringRef("]}").contains(file[0]) && file.drop_front().starts_with("q\0"sv));
}

bool is_safetensors(StringRef file) {
  if (!file.substr(8).starts_with("{\"")) return false;
  const std::uint64_t header = endian::read64le(file.data());
  return header <= file.size() - 8 && file.substr(8, header).rtrim().ends_with("}");
}

// The start of the file, if it is text. UTF-16 loses its zero bytes.
std::optional<std::string> as_text(StringRef file) {
  const bool is_wide = file.consume_front("\xff\xfe") || file.consume_front("\xfe\xff");
  file.consume_front("\xef\xbb\xbf");
  std::string text = file.take_front(sampled_bytes).str();
  if (is_wide) std::erase(text, '\0');
  const auto is_control = [](unsigned char c) { return c < ' ' && !llvm::isSpace(c); };
  if (text.empty() || std::ranges::any_of(text, is_control)) return std::nullopt;
  return text;
}

// Several numbers, which outweigh any headings.
bool lists_numbers(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \t\r\n,;[]{}\"");
  const std::size_t numbers = llvm::count_if(words, [](StringRef word) {
    double value = 0;
    return llvm::to_float(word, value);
  });
  return numbers > 1 && 3 * numbers >= words.size();
}

struct Format {
  std::string_view phrase;
  std::string_view extensions;
  std::string_view signature = {};  // Long enough to be proof by itself.
  std::size_t offset = 0;
  bool (*recognises)(StringRef) = nullptr;
};

constexpr std::string_view text_phrase = "text";

constexpr Format formats[] = {
    {"an .npz archive", ".npz"},
    {"a PyTorch file", ".pt .pth .ckpt", "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46"},
    {.phrase = "a zip archive, as .npz and PyTorch files are",
     .extensions = ".zip",
     .recognises = is_zip},
    {.phrase = "a gzip file", .extensions = ".gz .tgz", .recognises = is_gzip},
    {"a bzip2 file", ".bz2", "1AY&SY", 4},
    {"an xz file", ".xz", "\xfd\x37zXZ\0"sv},
    {"an LZMA file", ".lzma", "\x5d\0\0\x80\0\xff\xff\xff\xff\xff\xff\xff\xff"sv},
    {.phrase = "a Zstandard file", .extensions = ".zst .zstd", .recognises = is_zstd},
    {.phrase = "an LZ4 file", .extensions = ".lz4", .recognises = is_lz4},
    {.phrase = "a zlib file", .extensions = ".zlib .zz", .recognises = is_zlib},
    {"a 7-Zip archive", ".7z", "7z\xbc\xaf\x27\x1c"},
    {"a tar archive", ".tar",
     "ustar\0"
     "00"sv,
     257},
    {"a tar archive", "", "ustar  \0"sv, 257},
    {.phrase = "a Python pickle", .extensions = ".pkl .pickle .joblib", .recognises = is_pickle},
    {.phrase = "a safetensors file", .extensions = ".safetensors", .recognises = is_safetensors},
    {"an HDF5 file", ".h5 .hdf5 .hdf", "\x89HDF\r\n\x1a\n"},
    {"a MATLAB file", "", "MAT-file", 11},
    {"a GGUF file", ".gguf", "GGUF\3\0\0\0"sv},
    {"an ONNX model", ".onnx"},
    {"a Parquet file", ".parquet", "PAR1\x15"},
    {"an Arrow file", ".arrow .feather", "ARROW1"},
    {"a spreadsheet", ".xlsx .xls .ods"},
    {"a PNG image", ".png", "\x89PNG\r\n\x1a\n"},
    {"a JPEG image", ".jpg .jpeg", "\xff\xd8\xff\xe0\0\x10JFIF"sv},
    {"a WAV file", ".wav", "WAVEfmt ", 8},
    {"a Git LFS pointer, whose data has not been fetched", "", "version https://git-lfs"},
    {text_phrase, ".txt .csv .tsv .json .hex .yaml .yml"},
};

bool is_among(StringRef extensions, const std::filesystem::path& path) {
  const std::string extension = StringRef(path.extension().native()).lower();
  return !extension.empty() && llvm::is_contained(llvm::split(extensions, ' '), extension);
}

}  // namespace

std::optional<std::string_view> format_named(const std::filesystem::path& path) {
  for (const Format& format : formats) {
    if (is_among(format.extensions, path)) return format.phrase;
  }
  return std::nullopt;
}

std::optional<std::string_view> format_held(const std::filesystem::path& path,
                                            std::string_view contents, bool wants_bytes) {
  const auto named = format_named(path);
  if (named && named != text_phrase) return named;
  for (const auto& [phrase, extensions, signature, offset, recognises] : formats) {
    if (!signature.empty() && StringRef(contents).substr(offset).starts_with(signature))
      return phrase;
    if (recognises != nullptr && recognises(contents)) return phrase;
  }
  const std::optional<std::string> text = as_text(contents);
  if (!text || (wants_bytes && is_among(".bin .raw", path))) return std::nullopt;
  return named || lists_numbers(*text) ? std::optional(text_phrase) : std::nullopt;
}

}  // namespace tilesim
