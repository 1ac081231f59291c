// The specification's tables of datatypes, and seeded elements that seek out their corners.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace tilesim::ame_test {

using Bits = unsigned __int128;
using Type = std::uint32_t;  ///< A descriptor.
using Elements = std::vector<Bits>;

inline constexpr Type fp16 = 0x14300110, bf16 = 0x20300110, fp32 = 0x20300120, fp64 = 0x2C300140,
                      e4m3 = 0x10100108, e5m2 = 0x14300108;
inline constexpr Type float_formats[] = {e4m3, e5m2, fp16, bf16, fp32, fp64};

/// Each of these is ORed into a type.
inline constexpr Type rne = 0, rtz = 1 << 22, rdn = 2 << 22, rup = 3 << 22, rmm = 4 << 22,
                      rno = 5 << 22;
inline constexpr Type float_roundings[] = {rne, rtz, rdn, rup, rmm, rno};
inline constexpr Type integer_rnu = 0, integer_rne = 1 << 27, integer_rdn = 2 << 27,
                      integer_rod = 3 << 27, saturating = 1 << 29;

constexpr Type uint_of(unsigned bits) { return bits; }
constexpr Type int_of(unsigned bits) { return 1 << 30 | bits; }

constexpr unsigned bits_of(Type type) { return type & 0xFF; }
constexpr bool is_float(Type type) { return type & 0x100; }
constexpr bool is_signed_integer(Type type) { return !is_float(type) && (type >> 30 & 1); }
constexpr int exponent_bits(Type type) { return type >> 26 & 31; }
constexpr int fraction_bits(Type type) { return bits_of(type) - exponent_bits(type) - 1; }
constexpr Bits ones(unsigned count) { return count == 0 ? 0 : ~Bits{0} >> (128 - count); }

inline constexpr unsigned nx = 1, uf = 2, of = 4, dz = 8, nv = 16;
/// Tests keep amexsat.SAT beside the bits of amefflags.
inline constexpr unsigned sat = 32;

struct Element {
  Type type;
  Bits bits;
};

struct Result {
  Bits bits;
  unsigned flags;

  bool operator==(const Result&) const = default;
};

/// All 132 descriptors.
const std::vector<Type>& standard_types();

/// Positive floats from zero to the NaNs. Their sums and products tie, in the normal range, among
/// the subnormals and at the edge of overflow.
Elements float_corners(Type type);

std::string hex(Bits bits);
std::string hex(const Elements& elements);

class Samples {
 public:
  explicit Samples(unsigned seed) : random_(seed) {}

  std::uint64_t word() { return random_(); }
  unsigned below(unsigned limit) { return random_() % limit; }

  /// Floating point half of the time.
  Type type();
  Type float_type() { return float_formats[below(6)] | float_roundings[below(6)]; }
  Type integer_type() { return below(16) << 27 | 4 << below(6); }

  Bits element(Type type);
  Elements elements(Type type, std::size_t count);
  /// Floats within a few binades of 2^exponent, so that sums of them stay finite.
  Elements floats_near(Type type, int exponent, std::size_t count);

 private:
  /// Random, or with the long runs of equal bits that make ties and carries.
  Bits pattern(unsigned bits);

  std::mt19937_64 random_;
};

}  // namespace tilesim::ame_test
