// One decimation-in-time stage of a Stockham FFT. The input is blocks of `Radix` runs, each of
// `Vectorization` points. Block j takes twiddle j, and output k of its butterflies goes to
// out[k * n / Radix + j * Vectorization]. Sums are exact until the last shift, but for the twiddled
// points of radix 3 and 5.
#pragma once

#include "complex.hpp"
#include "memory.hpp"

namespace aie {
namespace detail {

template <unsigned Radix, unsigned Vectorization, class Input, class Output, class Twiddle>
class FftStage {
  static constexpr unsigned lanes = tilesim::is_aie2 ? 8 : 16;

  static_assert(!is_floating_point_v<Input>, "tilesim does not model products of complex floats");
  static_assert(AnyOf<Input, cint16, cint32> && AnyOf<Output, cint16, cint32> &&
                    (SameAs<Twiddle, cint16> || (tilesim::is_aie2 && SameAs<Twiddle, cint32>)),
                "this target has no FFT for these types");
  static_assert(Vectorization % lanes == 0 || (Radix == 2 && lanes % Vectorization == 0) ||
                    (Radix == 4 && (Vectorization == 1 || Vectorization == 4)),
                "this target has no FFT stage of this radix and vectorization");

  using Points = vector<Input, lanes>;
  using Sum = accum<cacc64, Points::size()>;
  using Sums = std::array<Sum, Radix>;

 public:
  TILESIM_INLINE FftStage(unsigned shift_tw, bool inverse)
      : shift_tw_(shift_tw), inverse_(inverse) {}

  /// The twiddles are those of runs 1, 2 and so on.
  TILESIM_INLINE void run(const Input* x, const std::array<const Twiddle*, Radix - 1>& twiddles,
                          unsigned n, unsigned shift, Output* out) const {
    for (unsigned first = 0; first < n / Radix; first += lanes) {
      const unsigned block = first / Vectorization;
      const Input* start = x + block * Radix * Vectorization + first % Vectorization;
      Sums terms;
      terms[0] = Sum(run_at(start, 0), shift_tw_);
      repeat<1, Radix>([&](unsigned r) {
        terms[r] = aie::mul<cacc64>(run_at(start, r), turning(spread_out(twiddles[r - 1] + block)));
      });
      const Sums sums = butterfly(terms);
      repeat<0, Radix>([&](unsigned k) {
        store_v(out + k * (n / Radix) + first, sums[k].template to_vector<Output>(shift));
      });
    }
  }

 private:
  TILESIM_INLINE static Points run_at(const Input* start, unsigned run) {
    if constexpr (Vectorization >= lanes) {
      return load_v<lanes>(start + run * Vectorization);
    } else {
      const auto pick = [&](const auto& v, unsigned odd) {
        return alternate_chunks(v, chunk_order<Points>(Vectorization), odd);
      };
      const auto half = pick(load_v<Radix * lanes>(start), run % 2);
      if constexpr (Radix == 4)
        return pick(half, run / 2);
      else
        return half;
    }
  }

  TILESIM_INLINE static vector<Twiddle, lanes> spread_out(const Twiddle* twiddles) {
    auto each = broadcast<Twiddle, lanes>(twiddles[0]);
    repeat<1, lanes / Vectorization>([&](unsigned block) {
      each = aie::select(each, twiddles[block], mask<lanes>(true) << block * Vectorization);
    });
    return each;
  }

  /// An inverse transform turns the other way.
  template <class Factor>
  TILESIM_INLINE auto turning(const Factor& factor, bool backwards = false) const {
    return binary_op<Factor, bool, Operation::Conj>(factor, inverse_ != backwards);
  }

  /// Times -i, or i in an inverse transform.
  TILESIM_INLINE Sum quarter_turn(const Sum& z) const {
    const auto [re, im] = components(z);
    return inverse_ ? from_components<cacc64>(aie::neg(im), re)
                    : from_components<cacc64>(im, aie::neg(re));
  }

  /// Minus a root of unity, from the digits that AMD's API uses, cut to the twiddles' precision.
  TILESIM_INLINE Twiddle negated_root(unsigned power) const {
    const auto cut = [this](int re, int im, int bits) -> Twiddle {
      using Part = Component<Twiddle>;
      return {Part(re >> (bits - shift_tw_)), Part(im >> (bits - shift_tw_))};
    };
    if (Radix == 5) return power == 1 ? cut(-10126, 31164, 15) : cut(26510, 19261, 15);
    return SameAs<Twiddle, cint16> ? cut(1 << 14, 28378, 15) : cut(1 << 30, 1859775393, 31);
  }

  TILESIM_INLINE Sums butterfly(const Sums& t) const {
    if constexpr (Radix == 2) {
      return {aie::add(t[0], t[1]), aie::sub(t[0], t[1])};
    } else if constexpr (Radix == 4) {
      const Sum even = aie::add(t[0], t[2]), even_back = aie::sub(t[0], t[2]);
      const Sum odd = aie::add(t[1], t[3]), odd_back = quarter_turn(aie::sub(t[1], t[3]));
      return {aie::add(even, odd), aie::add(even_back, odd_back), aie::sub(even, odd),
              aie::sub(even_back, odd_back)};
    } else {
      Sums sums;
      sums.fill(t[0]);
      repeat<1, Radix>([&](unsigned r) {
        sums[0] = aie::add(sums[0], t[r]);
        const auto point = t[r].template to_vector<cint32>(shift_tw_);
        repeat<1, Radix>([&](unsigned k) {
          const unsigned power = r * k % Radix;
          const Twiddle root = negated_root(std::min(power, Radix - power));
          sums[k] = aie::msc(sums[k], point, turning(root, 2 * power > Radix));
        });
      });
      return sums;
    }
  }

  int shift_tw_;
  bool inverse_;
};

}  // namespace detail

// `shift_tw` is the twiddles' fraction bits, and `shift` is taken off each output.

template <unsigned Vectorization, class Input, class Output, class Twiddle>
TILESIM_INLINE void fft_dit_r2_stage(const Input* x, const Twiddle* tw, unsigned n,
                                     unsigned shift_tw, unsigned shift, bool inv, Output* out) {
  detail::FftStage<2, Vectorization, Input, Output, Twiddle>(shift_tw, inv)
      .run(x, {tw}, n, shift, out);
}

template <unsigned Vectorization, class Input, class Output, class Twiddle>
TILESIM_INLINE void fft_dit_r3_stage(const Input* x, const Twiddle* tw0, const Twiddle* tw1,
                                     unsigned n, unsigned shift_tw, unsigned shift, bool inv,
                                     Output* out) {
  detail::FftStage<3, Vectorization, Input, Output, Twiddle>(shift_tw, inv)
      .run(x, {tw0, tw1}, n, shift, out);
}

/// `tw1` turns the slowest, then `tw0`, then `tw2`.
template <unsigned Vectorization, class Input, class Output, class Twiddle>
TILESIM_INLINE void fft_dit_r4_stage(const Input* x, const Twiddle* tw0, const Twiddle* tw1,
                                     const Twiddle* tw2, unsigned n, unsigned shift_tw,
                                     unsigned shift, bool inv, Output* out) {
  detail::FftStage<4, Vectorization, Input, Output, Twiddle>(shift_tw, inv)
      .run(x, {tw1, tw0, tw2}, n, shift, out);
}

template <unsigned Vectorization, class Input, class Output, class Twiddle>
TILESIM_INLINE void fft_dit_r5_stage(const Input* x, const Twiddle* tw0, const Twiddle* tw1,
                                     const Twiddle* tw2, const Twiddle* tw3, unsigned n,
                                     unsigned shift_tw, unsigned shift, bool inv, Output* out) {
  detail::FftStage<5, Vectorization, Input, Output, Twiddle>(shift_tw, inv)
      .run(x, {tw0, tw1, tw2, tw3}, n, shift, out);
}

}  // namespace aie
