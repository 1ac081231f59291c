// Block vectors read from or written to memory one after another.
#pragma once

#include "block_vector.hpp"
#include "detail/fifo_stream.hpp"

#if __AIE_ARCH__ == 21
namespace aie {

template <class T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class block_vector_input_buffer_stream
    : public detail::FifoReader<block_vector<std::remove_const_t<T>, Elems>> {
 public:
  TILESIM_INLINE block_vector_input_buffer_stream(const T* address)
      : block_vector_input_buffer_stream::FifoReader(address) {}
};

template <BlockType T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class block_vector_output_buffer_stream : public detail::FifoStream<block_vector<T, Elems>> {
  using V = block_vector<T, Elems>;
  using Acc = accum<accfloat, Elems>;

 public:
  TILESIM_INLINE block_vector_output_buffer_stream(T* address) : detail::FifoStream<V>(address) {}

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
