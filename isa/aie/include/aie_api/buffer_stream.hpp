// Vectors read from or written to memory one after another.
#pragma once

#include "iterator.hpp"

namespace aie {
namespace detail {

template <class Iterator, class T, unsigned Elems>
class VectorReader {
 public:
  using vector_type = vector<std::remove_const_t<T>, Elems>;
  using value_type = vector_type;

  TILESIM_INLINE explicit VectorReader(const T* address) : next_(address) {}

  TILESIM_INLINE vector_type pop() { return *next_++; }
  TILESIM_INLINE VectorReader& operator>>(vector_type& v) {
    v = pop();
    return *this;
  }

 private:
  Iterator next_;
};

template <class Iterator, class T, unsigned Elems>
class VectorWriter {
 public:
  using vector_type = vector<T, Elems>;
  using value_type = vector_type;

  TILESIM_INLINE explicit VectorWriter(T* address) : next_(address) {}

  TILESIM_INLINE void push(const vector_type& v) { *next_++ = v; }
  TILESIM_INLINE VectorWriter& operator<<(const vector_type& v) {
    push(v);
    return *this;
  }

 private:
  Iterator next_;
};

/// Copies one vector from a stream to a stream.
template <class Writer, class Reader>
  requires requires(Writer& out, Reader& in) { out.push(in.pop()); }
TILESIM_INLINE Writer& operator<<(Writer& out, Reader& in) {
  return out << in.pop();
}

/// Whether unaligned vectors of this size stream through AIE2P's FIFO, a register at a time.
template <class T, unsigned Elems>
concept FifoSized = tilesim::is_aie2p && Elems * type_bits_v<T> >= 512;

template <class T, unsigned Elems>
struct UnalignedStreams {
  using Reader = VectorReader<unaligned_vector_iterator<const T, Elems>, T, Elems>;
  using Writer = VectorWriter<unaligned_vector_iterator<T, Elems>, T, Elems>;
};

#if __AIE_ARCH__ == 21
template <class T, unsigned Elems>
  requires FifoSized<T, Elems>
struct UnalignedStreams<T, Elems> {
  using V = vector<std::remove_const_t<T>, Elems>;
  using Registers = typename V::registers_type;
  using Register = typename Registers::Register;

  class Reader {
   public:
    using vector_type = V;
    using value_type = V;

    TILESIM_INLINE explicit Reader(const T* address) : next_((Register*)address) {
      ::fifo_ld_reset(next_, fifo_);
    }

    TILESIM_INLINE V pop() {
      return V(Registers::from([this](unsigned) { return ::fifo_ld_pop(next_, fifo_); }));
    }
    TILESIM_INLINE Reader& operator>>(V& v) {
      v = pop();
      return *this;
    }

   private:
    Register* next_;
    fifo_state_t fifo_;
  };

  class Writer {
   public:
    using vector_type = V;
    using value_type = V;

    TILESIM_INLINE explicit Writer(T* address) : next_((Register*)address) { fifo_.pos = 0; }

    TILESIM_INLINE void push(const V& v) {
      unroll_times<Registers::count>(
          [&](unsigned i) { ::fifo_st_push(next_, v.registers.held[i], fifo_); });
      ::fifo_st_flush(next_, fifo_);
    }
    TILESIM_INLINE Writer& operator<<(const V& v) {
      push(v);
      return *this;
    }

   private:
    Register* next_;
    fifo_state_t fifo_;
  };
};
#endif

}  // namespace detail

template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
using vector_input_buffer_stream =
    detail::VectorReader<vector_iterator<const T, Elems, Resource>, T, Elems>;
template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
using vector_output_buffer_stream =
    detail::VectorWriter<vector_iterator<T, Elems, Resource>, T, Elems>;
template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
using unaligned_vector_input_buffer_stream = typename detail::UnalignedStreams<T, Elems>::Reader;
template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
using unaligned_vector_output_buffer_stream = typename detail::UnalignedStreams<T, Elems>::Writer;

#define TILESIM_MAKE_STREAM(kind, constness)                                         \
  template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T> \
  TILESIM_INLINE auto make_##kind##_buffer_stream(constness T* address) {            \
    return kind##_buffer_stream<T, Elems>(address);                                  \
  }
TILESIM_MAKE_STREAM(vector_input, const)
TILESIM_MAKE_STREAM(vector_output, )
TILESIM_MAKE_STREAM(unaligned_vector_input, const)
TILESIM_MAKE_STREAM(unaligned_vector_output, )
#undef TILESIM_MAKE_STREAM

}  // namespace aie
