// Block vectors read from or written to memory one after another.
#pragma once

#include "block_vector.hpp"

#if __AIE_ARCH__ == 21
namespace aie {
namespace detail {

/// Block vectors fill no whole number of memory words, so they pass through a FIFO. A `step` is a
/// count, or a dims_2d_t or dims_3d_t; it counts vectors, or bytes in the _byte forms.
template <class V>
class BlockStream {
 public:
  using vector_type = V;
  using value_type = V;
  using elem_type = typename V::value_type;
  using accum_type = accum<accfloat, V::size()>;

  TILESIM_INLINE void seek(auto&& step) { move(step, V::memory_bytes()); }
  TILESIM_INLINE void seek_byte(auto&& step) { move(step, 1); }

 protected:
  TILESIM_INLINE explicit BlockStream(const elem_type* address)
      : next_((typename V::native_pointer_type*)address) {
    fifo_.pos = 0;
  }

  typename V::native_pointer_type* next_;
  fifo_state_t fifo_;
  unsigned pops_since_fill_ = 0;

 private:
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

}  // namespace detail

template <class T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class block_vector_input_buffer_stream
    : public detail::BlockStream<block_vector<std::remove_const_t<T>, Elems>> {
  using V = block_vector<std::remove_const_t<T>, Elems>;

 public:
  TILESIM_INLINE block_vector_input_buffer_stream(const T* address)
      : detail::BlockStream<V>(address) {}

  TILESIM_INLINE V pop() {
    // A pop loads the mantissas' worth. One more load covers the exponents of this many.
    constexpr unsigned pops_per_fill = 64 / V::blocks();
    if (!detail::known(this->pops_since_fill_ != 0)) ::fifo_ld_fill(this->next_, this->fifo_);
    this->pops_since_fill_ = (this->pops_since_fill_ + 1) % pops_per_fill;
    return ::fifo_ld_pop(this->next_, this->fifo_);
  }
  TILESIM_INLINE V pop_seek(auto&& step) {
    const V v = pop();
    this->seek(step);
    return v;
  }
  TILESIM_INLINE V pop_seek_byte(auto&& step) {
    const V v = pop();
    this->seek_byte(step);
    return v;
  }
  TILESIM_INLINE block_vector_input_buffer_stream& operator>>(V& v) {
    v = pop();
    return *this;
  }
};

template <BlockType T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class block_vector_output_buffer_stream : public detail::BlockStream<block_vector<T, Elems>> {
  using V = block_vector<T, Elems>;
  using Acc = accum<accfloat, Elems>;

 public:
  TILESIM_INLINE block_vector_output_buffer_stream(T* address) : detail::BlockStream<V>(address) {}

  TILESIM_INLINE void push(const V& v) {
    ::fifo_st_push(this->next_, v.to_native(), this->fifo_);
    ::fifo_st_flush(this->next_, this->fifo_);
  }
  TILESIM_INLINE void push_seek(const V& v, auto&& step) {
    push(v);
    this->seek(step);
  }
  TILESIM_INLINE void push_seek_byte(const V& v, auto&& step) {
    push(v);
    this->seek_byte(step);
  }

  TILESIM_INLINE void push(const Acc& acc, int shift = 0) {
    push(acc.template to_vector<T>(shift));
  }
  TILESIM_INLINE void push_seek(const Acc& acc, int shift, auto&& step) {
    push_seek(acc.template to_vector<T>(shift), step);
  }
  TILESIM_INLINE void push_seek_byte(const Acc& acc, int shift, auto&& step) {
    push_seek_byte(acc.template to_vector<T>(shift), step);
  }

  TILESIM_INLINE block_vector_output_buffer_stream& operator<<(const V& v) {
    push(v);
    return *this;
  }
  TILESIM_INLINE block_vector_output_buffer_stream& operator<<(const Acc& acc) {
    return *this << acc.template to_vector<T>();
  }
};

// `restrict` on a member promises clang nothing, and bfp_ is the older prefix.
#define TILESIM_STREAM_ALIAS(prefix)                                                         \
  template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>       \
  using prefix##_input_buffer_stream = block_vector_input_buffer_stream<T, Elems, Resource>; \
  template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>       \
  using prefix##_output_buffer_stream = block_vector_output_buffer_stream<T, Elems, Resource>;
TILESIM_STREAM_ALIAS(block_vector_restrict)
TILESIM_STREAM_ALIAS(bfp_vector)
TILESIM_STREAM_ALIAS(bfp_vector_restrict)
#undef TILESIM_STREAM_ALIAS

}  // namespace aie
#endif
