// Block and sparse vectors fill no whole number of memory words, so AIE2P passes them through a
// FIFO.
#pragma once

#include "../accum.hpp"

#if __AIE_ARCH__ == 21
namespace aie::detail {

/// A `step` is a count, or a dims_2d_t or dims_3d_t. It counts vectors, or bytes in the _byte
/// forms.
template <class V>
class FifoStream {
 public:
  using vector_type = V;
  using value_type = V;
  using elem_type = typename V::value_type;
  using accum_type = accum<accfloat, V::size()>;

  TILESIM_INLINE void seek(auto&& step) { move(step, V::memory_bytes()); }
  TILESIM_INLINE void seek_byte(auto&& step) { move(step, 1); }

 protected:
  TILESIM_INLINE explicit FifoStream(const elem_type* address)
      : next_((typename V::native_pointer_type*)address) {
    fifo_.pos = 0;
  }

  typename V::native_pointer_type* next_;
  fifo_state_t fifo_;
  unsigned pops_since_fill_ = 0;

  template <class Step>
  TILESIM_INLINE void move(Step& step, int unit) {
    if constexpr (std::is_same_v<Step, dims_2d_t>) {
      next_ = ::add_2d_byte(next_, step.inc2 * unit, step.num1, step.count1, step.inc1 * unit);
    } else if constexpr (std::is_same_v<Step, dims_3d_t>) {
      next_ = ::add_3d_byte(next_, step.inc3 * unit, step.num1, step.count1, step.inc1 * unit,
                            step.num2, step.count2, step.inc2 * unit);
    } else {
      next_ = ::byte_incr(next_, int(step) * unit);
    }
    pops_since_fill_ = 0;
    fifo_.pos = 0;
  }
};

template <class V>
class FifoReader : public FifoStream<V> {
 public:
  TILESIM_INLINE explicit FifoReader(const typename V::value_type* address)
      : FifoStream<V>(address) {}

  TILESIM_INLINE V pop() {
    // A pop loads the data's worth. One more load covers the exponents or masks of this many.
    constexpr unsigned pops_per_fill = 64 / (V::memory_bytes() % 64);
    if (!detail::known(this->pops_since_fill_ != 0)) ::fifo_ld_fill(this->next_, this->fifo_);
    this->pops_since_fill_ = (this->pops_since_fill_ + 1) % pops_per_fill;
    return ::fifo_ld_pop(this->next_, this->fifo_);
  }
  TILESIM_INLINE V pop_seek(auto&& step) {
    const V v = pop();
    tilesim::floating::drop_held(this->next_, this->fifo_);
    this->move(step, V::memory_bytes());
    return v;
  }
  TILESIM_INLINE V pop_seek_byte(auto&& step) {
    const V v = pop();
    tilesim::floating::drop_held(this->next_, this->fifo_);
    this->move(step, 1);
    return v;
  }
  TILESIM_INLINE FifoReader& operator>>(V& v) {
    v = pop();
    return *this;
  }
};

}  // namespace aie::detail
#endif
