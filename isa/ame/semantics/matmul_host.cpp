// Matrix multiplies into FP32 and wrapping 32-bit integers, on x86-64 with AVX2 and FMA. Sources
// are widened exactly to 32 bits, and each lane folds its own dot product in the general order.
// x86 judges tininess after rounding, as Ztt does, so its sticky flags are the unit's.
#include "isa/ame/semantics/matmul.hpp"

#ifdef __x86_64__

#include <xmmintrin.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "isa/ame/semantics/transpose.hpp"
#include "isa/numeric/binary32.hpp"

#define TILESIM_AVX2 __attribute__((target("avx2,fma")))

namespace tilesim::ame::semantics {
namespace {

namespace binary32 = numeric::binary32;
using Word = std::uint32_t;

/// Squares of 32-bit elements. `out` receives seed + a * b.
struct Kernel {
  const std::uint8_t *a, *b, *seed;
  Word* out;
  std::size_t tile, squares;
};

template <class Element>
Element read(const void* elements, std::size_t index) {
  Element element;
  std::memcpy(&element, static_cast<const std::uint8_t*>(elements) + index * sizeof element,
              sizeof element);
  return element;
}

/// Keeps a block of `down` rows by `across` vectors in host registers.
template <class Lane, std::size_t lanes, std::size_t down, std::size_t across>
[[gnu::always_inline]] inline void multiply_blocks(const Kernel kernel) {
  using Vector = Lane __attribute__((ext_vector_type(lanes)));
  const auto [a, b, seed, out, tile, squares] = kernel;
  for (std::size_t i = 0; i < tile; i += down) {
    for (std::size_t j = 0; j < tile; j += across * lanes) {
      Vector sums[down * across];
      const auto place = [&](std::size_t v) {
        return (i + v / across) * tile + j + v % across * lanes;
      };
#pragma unroll
      for (std::size_t v = 0; v < down * across; ++v)
        std::memcpy(&sums[v], seed + 4 * place(v), sizeof(Vector));
      for (std::size_t square = 0; square < squares * tile * tile; square += tile * tile) {
        for (std::size_t k = 0; k < tile; ++k) {
#pragma unroll
          for (std::size_t v = 0; v < down * across; ++v) {
            const Lane x = read<Lane>(a, square + (i + v / across) * tile + k);
            Vector y;
            std::memcpy(&y, b + 4 * (square + k * tile + j + v % across * lanes), sizeof y);
            if constexpr (std::is_integral_v<Lane>)
              sums[v] += x * y;
            else
              sums[v] = __builtin_elementwise_fma(Vector(x), y, sums[v]);
          }
        }
      }
#pragma unroll
      for (std::size_t v = 0; v < down * across; ++v)
        std::memcpy(out + place(v), &sums[v], sizeof(Vector));
    }
  }
}

template <class Lane>
__attribute__((target("avx512f"))) void multiply_with_avx512(const Kernel& kernel) {
  multiply_blocks<Lane, 16, 8, 2>(kernel);
}

/// Never inlined, so that no arithmetic can move past a change of the host's rounding mode.
template <class Lane>
[[gnu::noinline]] TILESIM_AVX2 void multiply(const Kernel& kernel) {
  if (kernel.tile == 4) return multiply_blocks<Lane, 4, 4, 1>(kernel);
  if (kernel.tile == 8) return multiply_blocks<Lane, 8, 8, 1>(kernel);
  if (kernel.tile >= 32 && __builtin_cpu_supports("avx512f"))
    return multiply_with_avx512<Lane>(kernel);
  multiply_blocks<Lane, 8, 4, 2>(kernel);
}

/// Runs the float kernel with subnormals kept and exceptions masked, and returns its flags.
unsigned multiply_floats(const Kernel& kernel, ieee::Mode mode) {
  const unsigned rounding = mode == ieee::Mode::down          ? _MM_ROUND_DOWN
                            : mode == ieee::Mode::up          ? _MM_ROUND_UP
                            : mode == ieee::Mode::toward_zero ? _MM_ROUND_TOWARD_ZERO
                                                              : _MM_ROUND_NEAREST;
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | rounding);
  multiply<float>(kernel);
  const unsigned raised = _mm_getcsr();
  _mm_setcsr(saved);
  return (raised & _MM_EXCEPT_INVALID ? ieee::invalid : 0) |
         (raised & _MM_EXCEPT_OVERFLOW ? ieee::overflow : 0) |
         (raised & _MM_EXCEPT_UNDERFLOW ? ieee::underflow : 0) |
         (raised & _MM_EXCEPT_INEXACT ? ieee::inexact : 0);
}

/// `from` may be `to` where its elements are words too.
template <class From, class Map>
TILESIM_AVX2 void map_words(const void* from, Word* to, std::size_t count, Map map) {
#pragma clang loop vectorize(assume_safety)
  for (std::size_t i = 0; i < count; ++i) to[i] = map(read<From>(from, i));
}

template <class Signed>
void extend(const Operand& from, Word* to) {
  const auto same = [](auto element) -> Word { return element; };
  if (from.type.is_signed_integer())
    map_words<Signed>(from.bytes.data(), to, from.size(), same);
  else
    map_words<std::make_unsigned_t<Signed>>(from.bytes.data(), to, from.size(), same);
}

/// One element's exact value as FP32, where a NaN stays signalling, or modulo 2^32.
Word widened(Datatype type, Bits bits) {
  const Real value = value_of(type, bits);
  if (type.is_integer()) return value.negative ? -value.significand : value.significand;
  if (value.kind == Real::invalid_nan) return binary32::infinity + 1;
  ieee::Environment exact;
  return ieee::pack(ieee::binary32, value, exact);
}

void widen(const Operand& from, Word* to) {
  const Datatype type = from.type;
  if (type.is_integer() && type.bits() == 8) return extend<std::int8_t>(from, to);
  if (type.is_integer() && type.bits() == 16) return extend<std::int16_t>(from, to);
  if (type.is_float() && type.format() == ieee::bfloat16)
    return map_words<std::uint16_t>(from.bytes.data(), to, from.size(),
                                    [](auto word) { return numeric::widen_bfloat16(word); });
  for (std::size_t i = 0, size = from.size(); i < size; ++i) to[i] = widened(type, from.get(i));
}

/// A source as the kernel reads it: where it lies if it can be, else in `room`.
const std::uint8_t* prepare(Operand source, bool transposed, unsigned tile, Word* room,
                            Word* spare) {
  const bool is_wide = source.type.bits() == 32;
  if (transposed) {
    auto* target = reinterpret_cast<std::uint8_t*>(is_wide ? room : spare);
    transpose(source.bytes.data(), target, source.size() / (tile * tile), tile, source.type.bits());
    source.bytes = {target, source.bytes.size()};
  }
  if (is_wide) return source.bytes.data();
  widen(source, room);
  return reinterpret_cast<const std::uint8_t*>(room);
}

TILESIM_AVX2 bool any_nan(const Word* words, std::size_t count) {
  unsigned found = 0;
  for (std::size_t i = 0; i < count; ++i) found |= binary32::is_nan(words[i]);
  return found;
}

/// Every element in column k of A meets every element in row k of B.
bool multiplies_zero_by_infinity(const Kernel& kernel) {
  const std::size_t tile = kernel.tile;
  const auto holds = [tile](const std::uint8_t* line, std::size_t step, Word magnitude) {
    for (std::size_t i = 0; i < tile; ++i)
      if (binary32::magnitude(read<Word>(line, i * step)) == magnitude) return true;
    return false;
  };
  for (std::size_t square = 0; square < kernel.squares; ++square) {
    for (std::size_t k = 0; k < tile; ++k) {
      const std::uint8_t* column = kernel.a + 4 * (square * tile * tile + k);
      const std::uint8_t* row = kernel.b + 4 * (square * tile + k) * tile;
      if ((holds(column, tile, binary32::infinity) && holds(row, 1, 0)) ||
          (holds(row, 1, binary32::infinity) && holds(column, tile, 0)))
        return true;
    }
  }
  return false;
}

bool suits_host(const Matmul& m, unsigned tile) {
  const Datatype c = m.c.type;
  const auto fits = [&](Datatype source) {
    return source.is_float() == c.is_float() && source.bits() <= 32;
  };
  const bool same_rounding = c.is_float() ? c.rounding() <= ieee::Mode::up : !c.saturates();
  return tile >= 4 && c.bits() == 32 && same_rounding && fits(m.a.type) && fits(m.b.type) &&
         __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

}  // namespace

bool multiply_on_host(Execution& e, const Matmul& m) {
  const unsigned tile = e.config.tile;
  if (!suits_host(m, tile)) return false;
  const bool is_float = m.c.type.is_float();
  const std::size_t size = m.a.size(), results = tile * tile;
  auto* const a_room = reinterpret_cast<Word*>(e.state.scratch.grow_to(3 * size * sizeof(Word)));
  Word* const b_room = a_room + size;
  Word* const out = b_room + size;

  Kernel kernel{prepare(m.a, m.transposed == Transposed::a, tile, a_room, out),
                prepare(m.b, m.transposed == Transposed::b, tile, b_room, out),
                m.c.bytes.data(),
                out,
                tile,
                m.squares};
  if (m.products == Products::subtracted) {
    map_words<Word>(kernel.a, a_room, size,
                    [=](Word word) { return is_float ? word ^ binary32::sign_bit : -word; });
    kernel.a = reinterpret_cast<const std::uint8_t*>(a_room);
  }

  if (is_float) {
    e.accrued.float_flags |= multiply_floats(kernel, m.c.type.rounding());
    if (any_nan(out, results)) {
      // Zero times infinity is invalid even when added to a quiet NaN, but not on x86.
      if (multiplies_zero_by_infinity(kernel)) e.accrued.float_flags |= ieee::invalid;
      std::replace_if(out, out + results, binary32::is_nan, binary32::quiet_nan);
    }
  } else {
    multiply<Word>(kernel);
  }
  std::memcpy(m.c.bytes.data(), out, m.c.bytes.size());
  return true;
}

}  // namespace tilesim::ame::semantics

#else

bool tilesim::ame::semantics::multiply_on_host(Execution&, const Matmul&) { return false; }

#endif
