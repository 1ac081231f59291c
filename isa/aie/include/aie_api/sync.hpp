// The tile's locks as mutexes and semaphores, and buffers that are taken in turn under them.
#pragma once

#include <tuple>

#include "loops.hpp"

namespace aie {
namespace detail {

/// Takes one from a lock to begin, and gives one to a lock to end.
class LockPair {
 public:
  LockPair(const LockPair&) = delete;
  LockPair& operator=(const LockPair&) = delete;

  TILESIM_INLINE void lock() { ::acquire_greater_equal(taken_, 1); }
  TILESIM_INLINE void unlock() { ::release(given_, 1); }

 protected:
  TILESIM_INLINE LockPair(unsigned taken, unsigned given) : taken_(taken), given_(given) {}

 private:
  unsigned taken_, given_;
};

struct AdoptLock {};

template <class Mutex>
class ScopedLock {
 public:
  TILESIM_INLINE explicit ScopedLock(Mutex& mutex) : mutex_(mutex) { mutex.lock(); }
  TILESIM_INLINE explicit ScopedLock(AdoptLock, Mutex& mutex) : mutex_(mutex) {}
  TILESIM_INLINE ~ScopedLock() { mutex_.unlock(); }
  ScopedLock(const ScopedLock&) = delete;
  ScopedLock& operator=(const ScopedLock&) = delete;

 private:
  Mutex& mutex_;
};

/// A buffer is a span, or a pointer that stands for `T*` or `T[N]`.
template <class Span>
struct SyncBuffer : std::type_identity<typename Span::value_type> {};
template <class Span>
  requires std::is_pointer_v<std::decay_t<Span>>
struct SyncBuffer<Span> : std::remove_pointer<std::decay_t<Span>> {};

template <class Semaphore, class Span, class Indices>
class Buffered;

template <class Semaphore, class Span, std::size_t... Index>
class Buffered<Semaphore, Span, std::index_sequence<Index...>> {
  using Buffer = std::decay_t<Span>;

 public:
  using value_type = typename SyncBuffer<Span>::type;
  static constexpr unsigned num_buffers = sizeof...(Index), num_readers = 1, num_writers = 1;

  TILESIM_INLINE Buffered(decltype((void)Index, static_cast<value_type*>(nullptr))... starts,
                          Semaphore& semaphore, auto... sizes)
      : buffers_{buffer_at(starts, sizes...)...}, semaphore_(semaphore) {
    if constexpr (std::is_pointer_v<Span>) size_ = std::size_t(sizes...);
    if constexpr (std::is_class_v<Span>) size_ = buffers_[0].size();
  }

  TILESIM_INLINE Buffer& acquire() {
    semaphore_.lock();
    return buffers_[index_];
  }
  TILESIM_INLINE void release() {
    semaphore_.unlock();
    ++index_;
  }

  TILESIM_INLINE unsigned current_index() const { return index_; }
  TILESIM_INLINE std::size_t size() const { return size_; }
  /// As in AMD's API, this counts bits.
  TILESIM_INLINE std::size_t bytes() const { return size_ * type_bits_v<value_type>; }

 private:
  TILESIM_INLINE static Buffer buffer_at(value_type* start, auto... sizes) {
    if constexpr (std::is_class_v<Span>)
      return Span(start, sizes...);
    else
      return start;
  }

  Buffer buffers_[num_buffers];
  Semaphore& semaphore_;
  std::size_t size_ = std::extent_v<Span>;
  circular_index<num_buffers> index_;
};

}  // namespace detail

namespace sync {

/// Making one releases its lock.
struct mutex : detail::LockPair {
  TILESIM_INLINE mutex(unsigned lock) : LockPair(lock, lock) { unlock(); }
};

template <unsigned Readers = 1, unsigned Writers = 1>
struct producer_sem : detail::LockPair {
  static_assert(Readers == 1 && Writers == 1, "a semaphore has one reader and one writer");
  TILESIM_INLINE producer_sem(unsigned read_lock, unsigned write_lock)
      : LockPair(write_lock, read_lock) {}
};

template <unsigned Readers = 1, unsigned Writers = 1>
struct consumer_sem : detail::LockPair {
  static_assert(Readers == 1 && Writers == 1, "a semaphore has one reader and one writer");
  TILESIM_INLINE consumer_sem(unsigned read_lock, unsigned write_lock)
      : LockPair(read_lock, write_lock) {}
};

using adopt_lock_t = detail::AdoptLock;
using scoped_lock = detail::ScopedLock<mutex>;
template <unsigned Readers = 1, unsigned Writers = 1>
using producer_lock = detail::ScopedLock<producer_sem<Readers, Writers>>;
template <unsigned Readers = 1, unsigned Writers = 1>
using consumer_lock = detail::ScopedLock<consumer_sem<Readers, Writers>>;

/// Takes the mutexes in order, and gives them back in reverse.
TILESIM_INLINE void locked(auto body, auto&... mutexes) {
  (mutexes.lock(), ...);
  body();
  unroll_times<sizeof...(mutexes)>(
      [&](auto i) { std::get<sizeof...(mutexes) - 1 - i>(std::tie(mutexes...)).unlock(); });
}

template <class Span, unsigned Buffers = 2, unsigned Readers = 1, unsigned Writers = 1>
using buffered_input = detail::Buffered<consumer_sem<>, Span, std::make_index_sequence<Buffers>>;
template <class Span, unsigned Buffers = 2, unsigned Readers = 1, unsigned Writers = 1>
using buffered_output = detail::Buffered<producer_sem<>, Span, std::make_index_sequence<Buffers>>;

}  // namespace sync
}  // namespace aie
