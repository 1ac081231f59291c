// One decimation-in-time stage of a Stockham FFT. The input is blocks of `Radix` runs, each of
// `Vectorization` points. Block j takes twiddle j, and output k of its butterflies goes to
// out[k * n / Radix + j * Vectorization]. Integer sums are exact until the last shift, but for the
// twiddled points of radix 3 and 5.
#pragma once

#include "complex.hpp"
#include "memory.hpp"

namespace aie {
namespace detail {

template <unsigned Radix, unsigned Vectorization, class Input, class Output, class Twiddle>
class FftStage {
  static constexpr unsigned lanes =
      tilesim::is_aie2 || (SameAs<Input, cint32> && Radix == 4 && Vectorization == 1) ? 8 : 16;
  static constexpr bool floats = is_floating_point_v<Input>;

  static_assert(floats ? ComplexType<Input> && SameAs<Output, Input> && SameAs<Twiddle, Input>
                       : AnyOf<Input, cint16, cint32> && AnyOf<Output, cint16, cint32> &&
                             (SameAs<Twiddle, cint16> ||
                              (tilesim::is_aie2 && SameAs<Twiddle, cint32>)),
                "this target has no FFT for these types");
  static_assert(Vectorization % lanes == 0 || (Radix == 2 && lanes % Vectorization == 0) ||
                    (Radix == 4 && (Vectorization == 1 || Vectorization == 4)),
                "this target has no FFT stage of this radix and vectorization");

  using Points = vector<Input, lanes>;
  using Tag = std::conditional_t<floats, caccfloat, cacc64>;
  using Sum = accum<Tag, lanes>;
  using Sums = std::array<Sum, Radix>;
  using Tables = std::array<const Twiddle*, Radix - 1>;

 public:
  using input_type = Input;
  using output_type = Output;
  using twiddle_type = Twiddle;
  using output_data = std::array<vector<Output, lanes>, Radix>;
  static constexpr unsigned radix = Radix, num_out_vector = Radix, out_vector_size = lanes;
  static constexpr unsigned min_point_size = Radix * lanes;

  /// One vector of butterflies: the points of each run, and the twiddles of all but the first.
  struct input_data {
    std::array<Points, Radix> runs;
    std::array<vector<Twiddle, lanes>, Radix - 1> twiddles;
  };

  struct stage_iterator {
    using value_type = input_data;

    TILESIM_INLINE input_data operator*() const {
      const unsigned block = first / Vectorization;
      const Input* start = x + block * Radix * Vectorization + first % Vectorization;
      input_data data;
      repeat<0, Radix>([&](unsigned r) { data.runs[r] = run_at(start, r); });
      repeat<0, Radix - 1>([&](unsigned r) { data.twiddles[r] = spread_out(tables[r] + block); });
      return data;
    }
    TILESIM_INLINE stage_iterator& operator++() { return first += lanes, *this; }
    TILESIM_INLINE stage_iterator operator++(int) {
      return std::exchange(*this, {x, tables, first + lanes});
    }

    const Input* x;
    Tables tables;
    unsigned first = 0;
  };

  FftStage() = default;
  TILESIM_INLINE FftStage(unsigned shift_tw, unsigned shift, bool inverse)
      : shift_tw_(floats ? 0 : shift_tw), shift_(shift), inverse_(inverse) {}

  /// How many vectors of butterflies make a stage of `n` points.
  TILESIM_INLINE static int block_size(unsigned n) {
    require(n % min_point_size == 0);
    return n / min_point_size;
  }

  /// The tables are for runs 1, 2 and so on, except that radix 4 takes run 2's first.
  TILESIM_INLINE stage_iterator begin_stage(const Input* x, const auto*... twiddles) const {
    static_assert(sizeof...(twiddles) == Radix - 1, "each run but the first has a table");
    Tables tables{twiddles...};
    if constexpr (Radix == 4) std::swap(tables[0], tables[1]);
    return {x, tables};
  }

  TILESIM_INLINE output_data dit(const input_data& data) const {
    if constexpr (floats) assume_complex_order();
    Sums terms;
    terms[0] = Sum(data.runs[0], shift_tw_);
    repeat<1, Radix>(
        [&](unsigned r) { terms[r] = aie::mul<Tag>(data.runs[r], turning(data.twiddles[r - 1])); });
    const Sums sums = butterfly(terms);
    output_data outputs;
    repeat<0, Radix>([&](unsigned k) { outputs[k] = sums[k].template to_vector<Output>(shift_); });
    return outputs;
  }
  TILESIM_INLINE output_data dit(const input_data& data, unsigned shift_tw, unsigned shift,
                                 bool inverse) const {
    return FftStage(shift_tw, shift, inverse).dit(data);
  }

  /// The whole stage. It is not part of AMD's class.
  TILESIM_INLINE void run(unsigned n, Output* out, const Input* x, const auto*... twiddles) const {
    auto butterflies = begin_stage(x, twiddles...);
    for (int i = 0; i < block_size(n); ++i) {
      const output_data outputs = dit(*butterflies++);
      repeat<0, Radix>([&](unsigned k) { store_v(out + k * (n / Radix) + i * lanes, outputs[k]); });
    }
  }

 private:
  TILESIM_INLINE static Points run_at(const Input* start, unsigned run) {
    if constexpr (Vectorization >= lanes) {
      return load_v<lanes>(start + run * Vectorization);
    } else {
      const auto pick = [&](const auto& v, unsigned odd) {
        return odd ? filter_odd(v, Vectorization) : filter_even(v, Vectorization);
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

  /// Minus a root of unity. Integers are AMD's digits, cut to the twiddles' precision.
  TILESIM_INLINE Twiddle negated_root(unsigned power) const {
    using Part = Component<Twiddle>;
    if constexpr (floats) {
      if (Radix == 3) return {Part(0.5F), Part(0.8660254F)};
      return power == 1 ? Twiddle{Part(-0.309017F), Part(0.95105654F)}
                        : Twiddle{Part(0.809017F), Part(0.58778524F)};
    } else {
      const auto cut = [this](int re, int im, int bits) -> Twiddle {
        return {Part(re >> (bits - shift_tw_)), Part(im >> (bits - shift_tw_))};
      };
      if (Radix == 5) return power == 1 ? cut(-10126, 31164, 15) : cut(26510, 19261, 15);
      return SameAs<Twiddle, cint16> ? cut(1 << 14, 28378, 15) : cut(1 << 30, 1859775393, 31);
    }
  }

  TILESIM_INLINE static Sum plus(const Sum& a, const Sum& b) { return complex_sum<false>(a, b); }
  TILESIM_INLINE static Sum minus(const Sum& a, const Sum& b) { return complex_sum<true>(a, b); }

  TILESIM_INLINE Sums butterfly(const Sums& t) const {
    if constexpr (Radix == 2) {
      return {plus(t[0], t[1]), minus(t[0], t[1])};
    } else if constexpr (Radix == 4) {
      const Sum even = plus(t[0], t[2]), even_back = minus(t[0], t[2]);
      const Sum odd = plus(t[1], t[3]), odd_back = times_i(minus(t[1], t[3]), !inverse_);
      return {plus(even, odd), plus(even_back, odd_back), minus(even, odd),
              minus(even_back, odd_back)};
    } else {
      Sums sums;
      sums.fill(t[0]);
      repeat<1, Radix>([&](unsigned r) {
        sums[0] = plus(sums[0], t[r]);
        const auto point =
            t[r].template to_vector<std::conditional_t<floats, Input, cint32>>(shift_tw_);
        repeat<1, Radix>([&](unsigned k) {
          const unsigned power = r * k % Radix;
          const Twiddle root = negated_root(std::min(power, Radix - power));
          sums[k] = aie::msc(sums[k], point, turning(root, 2 * power > Radix));
        });
      });
      return sums;
    }
  }

  int shift_tw_ = 0, shift_ = 0;
  bool inverse_ = false;
};

}  // namespace detail

template <unsigned Vectorization, unsigned Radix, class Input, class Output = Input,
          class Twiddle = std::conditional_t<detail::is_floating_point_v<Input>, Input, cint16>>
using fft_dit [[deprecated("call fft_dit_r2_stage and its kin")]] =
    detail::FftStage<Radix, Vectorization, Input, Output, Twiddle>;

// `shift_tw` is the twiddles' fraction bits, and `shift` is taken off each output. Floats may leave
// both out. In radix 4, `tw1` turns the slowest, then `tw0`, then `tw2`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_LIST(...) __VA_ARGS__
#define TILESIM_FFT_STAGE(radix, tables, ...)                                                     \
  template <unsigned Vectorization, class Input, class Output, class Twiddle>                     \
  TILESIM_INLINE void fft_dit_r##radix##_stage(const Input* x, __VA_ARGS__, unsigned n,           \
                                               unsigned shift_tw, unsigned shift, bool inv,       \
                                               Output* out) {                                     \
    detail::FftStage<radix, Vectorization, Input, Output, Twiddle>(shift_tw, shift, inv)          \
        .run(n, out, x, TILESIM_LIST tables);                                                     \
  }                                                                                               \
  template <unsigned Vectorization, class Input, class Output, class Twiddle>                     \
    requires detail::is_floating_point_v<Input>                                                   \
  TILESIM_INLINE void fft_dit_r##radix##_stage(const Input* x, __VA_ARGS__, unsigned n, bool inv, \
                                               Output* out) {                                     \
    fft_dit_r##radix##_stage<Vectorization>(x, TILESIM_LIST tables, n, 0, 0, inv, out);           \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_FFT_STAGE(2, (tw), const Twiddle* tw)
TILESIM_FFT_STAGE(3, (tw0, tw1), const Twiddle* tw0, const Twiddle* tw1)
TILESIM_FFT_STAGE(4, (tw0, tw1, tw2), const Twiddle* tw0, const Twiddle* tw1, const Twiddle* tw2)
TILESIM_FFT_STAGE(5, (tw0, tw1, tw2, tw3), const Twiddle* tw0, const Twiddle* tw1,
                  const Twiddle* tw2, const Twiddle* tw3)
#undef TILESIM_FFT_STAGE
#undef TILESIM_LIST

}  // namespace aie
