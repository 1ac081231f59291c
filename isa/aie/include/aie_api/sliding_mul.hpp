// Filters: out[l] = the sum over points p of coeff[start + p * CoeffStep] times
// data[start + l * DataStepY + p * DataStepX]. Both vectors are read as rings.
#pragma once

#include "compare.hpp"
#include "mul.hpp"

namespace aie {
namespace detail {

/// `Elems` lanes of a ring, from `start` on.
template <unsigned Elems, class T, unsigned Size>
TILESIM_INLINE vector<T, Elems> ring_window(const vector<T, Size>& ring, unsigned start) {
  // AMD's API turns bytes at the window's length, which is slower where `start` varies.
  constexpr unsigned turned =
      std::max({Size, native_vector_length_v<T>, sizeof(T) == 1 ? Elems : 0});
  const auto rotated = shuffle_down_rotate(ring.template grow_replicate<turned>(), start % turned);
  return rotated.template grow_replicate<std::max(Elems, turned)>().template extract<Elems>(0);
}

/// The mode that a filter runs on. Without a convolution mode it takes one point at a time.
template <class Coeff, class Data, class Tag, unsigned Lanes>
constexpr Shape filter_shape(int data_step) {
  constexpr unsigned width = tilesim::is_aie2 ? 1 : 2;
  constexpr bool has_words = type_bits_v<Coeff> == 32 || type_bits_v<Data> == 32;
  if (is_complex_v<Tag>) return Shape::elementwise(tilesim::is_aie2 ? 8 : 16);
  if (is_floating_point_v<Data> || (has_words && tilesim::is_aie2p)) {
    return Shape::elementwise(elementwise_shape<Data, Tag, Lanes>().outputs());
  }
  if (data_step == 16) return Shape::elementwise(16, 2);
  return type_bits_v<Data> == 8 ? Shape::convolution(32 * width, 8)
                                : Shape::convolution(16 * width, 4);
}

/// One pass of a filter: as many points as the mode takes, for as many lanes as it has.
template <Shape S, class Acc, class Coeff, class Data>
TILESIM_INLINE auto filter_step(const Coeff& coeff, unsigned point, const Data& data,
                                unsigned first, Controls c, const auto&... sum) {
  using T = typename Coeff::value_type;
  const auto tap = [&](unsigned offset) { return coeff.get((point + offset) % Coeff::size()); };
  if constexpr (S.terms == 1) {
    using Piece = accum<typename Acc::value_type, S.outputs()>;
    return elementwise_product<Piece>(tap(0), ring_window<S.outputs()>(data, first), c.swapped(),
                                      sum...);
  } else if constexpr (S.rows == 1) {
    return multiply<S>(ring_window<32>(data, first),
                       aie::concat(broadcast<T, 16>(tap(0)), broadcast<T, 16>(tap(1))), c, sum...);
  } else {
    return multiply<S>(ring_window<2 * S.outputs()>(data, first),
                       ring_window<native_vector_length_v<T>>(coeff, point), c, sum...);
  }
}

template <class Acc, Shape S, unsigned Points, unsigned DataStep, class Coeff, class Data>
TILESIM_INLINE Acc filter(const Coeff& coeff, unsigned coeff_start, const Data& data,
                          unsigned data_start, Controls c, const auto&... sum) {
  using T = typename Coeff::value_type;
  constexpr unsigned lanes = S.outputs();
  if constexpr (Points % S.terms != 0) {
    static_assert(Acc::accum_bits() == 32,
                  "with 64-bit lanes, the points must fill whole multiplies");
    constexpr unsigned taps = native_vector_length_v<T>;
    const vector<T> kept =
        ::sel(ring_window<taps>(coeff, coeff_start), zeros<T>(), ~0ULL << Points);
    return filter<Acc, S, Points - Points % S.terms + S.terms, DataStep>(kept, 0, data, data_start,
                                                                         c, sum...);
  } else if constexpr (!Acc::is_floating_point() && Acc::accum_bits() == 32 &&
                       Data::type_bits() == 16) {
    // The only 16-bit convolution has 64-bit lanes. Their low halves are the result.
    constexpr unsigned padded = std::max(Acc::size(), 16U);
    const auto widened = [](const Acc& acc) {
      const auto words = vector_cast<int32>(acc.template grow<padded>());
      return vector_cast<acc64>(zipped(words, zeros<int32, padded>(), 1));
    };
    const auto wide = filter<accum<acc64, padded>, S, Points, DataStep>(
        coeff, coeff_start, data, data_start, c, widened(sum)...);
    return vector_cast<acc32>(filter_even(vector_cast<int32>(wide)))
        .template extract<Acc::size()>(0);
  } else {
    return from_pieces<Acc, lanes>([&](unsigned i) {
      const unsigned first = data_start + i * lanes;
      auto result = filter_step<S, Acc>(coeff, coeff_start, data, first, c,
                                        sum.template grow_extract<lanes>(i)...);
      const auto next = [&](unsigned p) __attribute__((always_inline)) {
        result = filter_step<S, Acc>(coeff, coeff_start + p, data, first + p * DataStep,
                                     c.continued(), result);
      };
      if constexpr (Acc::is_complex())
        repeat<1, Points>(next);
      else
        unroll_for<unsigned, S.terms, Points, S.terms>(next);
      return result;
    });
  }
}

/// With a step of 2, every other element of a ring from `start` on. Else the ring as it is.
template <int Step, class T, unsigned Size>
TILESIM_INLINE auto stepped(const vector<T, Size>& ring, unsigned start) {
  constexpr unsigned lanes = native_vector_length_v<T>;
  if constexpr (Step == 2) {
    return filter_even(ring_window<std::max(Size, lanes)>(ring, start))
        .template grow_replicate<lanes>();
  } else {
    return ring;
  }
}

template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, int DataStepY,
          class CoeffType, class DataType, class Tag>
struct PlainFilter {
  static constexpr unsigned coeff_bits = type_bits_v<CoeffType>, data_bits = type_bits_v<DataType>;
  static constexpr bool wide = accum_bits_v<Tag> == 64;
  static constexpr bool floats = is_floating_point_v<DataType>;
  static constexpr Shape shape = filter_shape<CoeffType, DataType, Tag, Lanes>(DataStepX);

  static constexpr bool steps_are(int coeff, int x, int y) {
    return CoeffStep == coeff && DataStepX == x && DataStepY == y;
  }
  static constexpr bool strides_rows =
      tilesim::is_aie2 && wide && coeff_bits == 16 && data_bits == 16;

  static_assert(Factors<CoeffType, DataType> && floats == is_floating_point_v<Tag> &&
                    (floats ||
                     (wide ? coeff_bits >= 16 && data_bits >= 16
                           : coeff_bits == data_bits && (data_bits == 8 || data_bits == 16))),
                "there is no sliding multiply of these element types into this accumulator");
  static_assert(steps_are(1, 1, 1) || steps_are(2, 1, 1) || steps_are(1, 2, 2) ||
                    steps_are(2, 2, 2) || (strides_rows && steps_are(1, 16, 1)),
                "there is no sliding multiply with these steps");
  static_assert(!(floats && is_complex_v<Tag>) ||
                    (SameAs<Component<DataType>, bfloat16> && steps_are(1, 1, 1)),
                "of complex floats, only cbfloat16 slides, and only by steps of 1");
  static_assert(tilesim::is_aie2
                    ? !AnyOf<uint32, CoeffType, DataType> || AnyOf<int32, CoeffType, DataType>
                    : !SameAs<DataType, float> || Lanes <= 32,
                "AMD's sliding multiply does not compile for these types and lanes on this target");

  using coeff_type = CoeffType;
  using data_type = DataType;
  using accum_type = accum<Tag, Lanes>;
  static constexpr unsigned points = Points;

  static TILESIM_INLINE accum_type run(const auto& coeff, unsigned coeff_start, const auto& data,
                                       unsigned data_start, Controls c, const auto&... sum) {
    const auto taps = stepped<CoeffStep>(coeff, coeff_start);
    const auto samples = stepped<DataStepY>(data, data_start);
    if (CoeffStep == 2) coeff_start = 0;
    if (DataStepY == 2) data_start = 0;
    if constexpr (tilesim::is_aie2p && !is_complex_v<Tag> && coeff_bits == 32 && data_bits == 16) {
      // AMD's code takes 32 samples once and goes round those, so later ones are never read. Each
      // further 32 lanes start where the last point left off.
      const auto kept = ring_window<32>(samples, data_start);
      const auto sums = from_pieces<accum_type, 32>([&](unsigned i) {
        return filter<accum<Tag, 32>, shape, Points, 1>(taps, coeff_start, kept, i * (Points - 1),
                                                        c, sum.template grow_extract<32>(i)...);
      });
      return quirk::with_ring_judged<Points, samples.size()>(sums);
    } else {
      return filter<accum_type, shape, Points, DataStepX / DataStepY>(taps, coeff_start, samples,
                                                                      data_start, c, sum...);
    }
  }
};

/// mul, negmul and mac, for any kind of filter.
template <class Filter>
class FilterForms {
 public:
  using coeff_type = typename Filter::coeff_type;
  using data_type = typename Filter::data_type;
  using accum_type = typename Filter::accum_type;

  static constexpr unsigned accum_bits = accum_type::accum_bits();
  static constexpr unsigned max_coeff_bits = 512, max_data_bits = 1024;
  static constexpr unsigned lanes = accum_type::size(), points = Filter::points;
  static constexpr unsigned columns_per_mul = Filter::shape.terms;
  static constexpr unsigned lanes_per_mul = Filter::shape.outputs();
  static constexpr unsigned num_mul = (points + columns_per_mul - 1) / columns_per_mul;

  static TILESIM_INLINE accum_type mul(const VectorOrOp auto& coeff, unsigned coeff_start,
                                       const VectorOrOp auto& data, unsigned data_start) {
    return run(coeff, coeff_start, data, data_start, controls_of(data, coeff));
  }

  static TILESIM_INLINE accum_type negmul(const VectorOrOp auto& coeff, unsigned coeff_start,
                                          const VectorOrOp auto& data, unsigned data_start)
    requires(tilesim::is_aie2 || !SameAs<data_type, float>)  // Peano lacks AMD's intrinsic for it.
  {
    Controls controls = controls_of(data, coeff);
    controls.subtract = true;
    return run(coeff, coeff_start, data, data_start, controls);
  }

  template <AccumOrOp Acc>
  static TILESIM_INLINE accum_type mac(const Acc& acc, const VectorOrOp auto& coeff,
                                       unsigned coeff_start, const VectorOrOp auto& data,
                                       unsigned data_start) {
    static_assert(std::is_same_v<result_type_t<Acc>, accum_type>,
                  "the accumulator must be an accum_type");
    return run(coeff, coeff_start, data, data_start, controls_of(data, coeff, acc), unwrapped(acc));
  }

 private:
  template <class Coeff, class Data>
  static TILESIM_INLINE accum_type run(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                       unsigned data_start, Controls c, const auto&... sum) {
    const vector<coeff_type, Coeff::size()> taps = factor_of(coeff);
    const vector<data_type, Data::size()> samples = factor_of(data);
    static_assert(taps.bits() <= max_coeff_bits && samples.bits() <= max_data_bits,
                  "coefficients take at most 512 bits, and data 1024");
    return Filter::run(taps, coeff_start, samples, data_start, c, sum...);
  }
};

}  // namespace detail

template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, int DataStepY,
          ElemBaseType Coeff, ElemBaseType Data,
          AccumElemBaseType Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_ops = detail::FilterForms<
    detail::PlainFilter<Lanes, Points, CoeffStep, DataStepX, DataStepY, Coeff, Data,
                        detail::accum_tag_or_default_t<Tag, Coeff, Data>>>;

template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_x_ops = sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, 1, Coeff, Data, Tag>;
template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepY, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_y_ops = sliding_mul_ops<Lanes, Points, CoeffStep, 1, DataStepY, Coeff, Data, Tag>;
template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStep, class Coeff, class Data,
          class Tag = detail::default_accum_tag_t<Coeff, Data>>
using sliding_mul_xy_ops =
    sliding_mul_ops<Lanes, Points, CoeffStep, DataStep, DataStep, Coeff, Data, Tag>;

template <unsigned Lanes, unsigned Points, int CoeffStep = 1, int DataStepX = 1,
          int DataStepY = DataStepX, AccumElemBaseType Tag = accauto, VectorOrOp Coeff,
          VectorOrOp Data>
TILESIM_INLINE auto sliding_mul(const Coeff& coeff, unsigned coeff_start, const Data& data,
                                unsigned data_start) {
  return sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, DataStepY, typename Coeff::value_type,
                         typename Data::value_type, Tag>::mul(coeff, coeff_start, data, data_start);
}

template <unsigned Lanes, unsigned Points, int CoeffStep = 1, int DataStepX = 1,
          int DataStepY = DataStepX, Accum Acc, VectorOrOp Coeff, VectorOrOp Data>
TILESIM_INLINE auto sliding_mac(const Acc& acc, const Coeff& coeff, unsigned coeff_start,
                                const Data& data, unsigned data_start) {
  return sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, DataStepY, typename Coeff::value_type,
                         typename Data::value_type,
                         typename result_type_t<Acc>::value_type>::mac(acc, coeff, coeff_start,
                                                                       data, data_start);
}

/// The older form.
template <unsigned Lanes, unsigned Points, int CoeffStart = 0, int CoeffStep = 1, int DataStep = 1>
TILESIM_INLINE auto sliding_mac(const Accum auto& acc, const VectorOrOp auto& coeff,
                                const VectorOrOp auto& data, unsigned data_start) {
  return sliding_mac<Lanes, Points, CoeffStep, DataStep>(acc, coeff, CoeffStart, data, data_start);
}

/// A filter that keeps its sum. The first mac starts from zero.
template <unsigned Lanes, unsigned Points, int CoeffStep, int DataStepX, int DataStepY,
          ElemBaseType Coeff, ElemBaseType Data,
          AccumElemBaseType Tag = detail::default_accum_tag_t<Coeff, Data>>
class partial_sliding_mul {
  static_assert(detail::is_complex_v<Tag>, "AMD's partial_sliding_mul takes only complex sums");
  using Ops = sliding_mul_ops<Lanes, Points, CoeffStep, DataStepX, DataStepY, Coeff, Data, Tag>;

 public:
  using accum_type = accum<Tag, Lanes>;
  using real_accum_type = accum<detail::Component<Tag>, Lanes>;

  TILESIM_INLINE explicit partial_sliding_mul(const std::array<real_accum_type, 2>& parts)

      : sum_(detail::from_components<Tag>(parts[0], parts[1])) {}
  TILESIM_INLINE partial_sliding_mul() : zero_(true) {}
  TILESIM_INLINE explicit partial_sliding_mul(const accum_type& acc) : sum_(acc) {}

  TILESIM_INLINE void mul(const Vector auto& coeff, unsigned coeff_start, const Vector auto& data,
                          unsigned data_start) {
    *this = partial_sliding_mul(Ops::mul(coeff, coeff_start, data, data_start));
  }
  TILESIM_INLINE void mac(const Vector auto& coeff, unsigned coeff_start, const Vector auto& data,
                          unsigned data_start) {
    *this =
        partial_sliding_mul(Ops::mac(op_zero(sum_, zero_), coeff, coeff_start, data, data_start));
  }

  TILESIM_INLINE accum_type to_accum() const { return sum_; }
  template <ElemBaseType T>
  TILESIM_INLINE vector<T, Lanes> to_vector(int shift = 0) const {
    return sum_.template to_vector<T>(shift);
  }

  TILESIM_INLINE auto to_accum_components() const

  {
    const auto [re, im] = detail::components(sum_);
    return std::array{re, im};
  }
  template <ElemBaseType T>
  TILESIM_INLINE std::array<vector<T, Lanes>, 2> to_vector_components(int shift = 0) const {
    const auto [re, im] = to_accum_components();
    return {re.template to_vector<T>(shift), im.template to_vector<T>(shift)};
  }

 private:
  accum_type sum_;
  bool zero_ = false;
};

}  // namespace aie
