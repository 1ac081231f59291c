#pragma once

#include <boost/pool/singleton_pool.hpp>
#include <coroutine>
#include <exception>
#include <utility>

namespace tilesim::models::aie {

/// Work that may have to wait, and needs no stack to do so. It starts at once. Another routine
/// awaits it, or a Sleeper runs it.
class [[nodiscard]] Routine {
 public:
  struct promise_type {
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr failure;

    Routine get_return_object() { return Routine(Handle::from_promise(*this)); }
    static std::suspend_never initial_suspend() { return {}; }
    static void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
    auto final_suspend() noexcept {
      struct Return : std::suspend_always {
        std::coroutine_handle<> caller;
        [[nodiscard]] auto await_suspend(std::coroutine_handle<>) const noexcept { return caller; }
      };
      return Return{{}, caller};
    }

    // Each descriptor makes several frames. The pool needs no lock, as simulations take turns.
    static constexpr std::size_t pooled_bytes = 512;
    using Pool =
        boost::singleton_pool<promise_type, pooled_bytes, boost::default_user_allocator_new_delete,
                              boost::details::pool::null_mutex>;
    static void* operator new(std::size_t bytes) {
      return bytes <= pooled_bytes ? Pool::malloc() : ::operator new(bytes);
    }
    static void operator delete(void* frame, std::size_t bytes) {
      bytes <= pooled_bytes ? Pool::free(frame) : ::operator delete(frame);
    }
  };

  /// Nothing to wait for.
  Routine() = default;
  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Routine& operator=(Routine other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  /// Abandons it, wherever it waits.
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] bool is_over() const { return !handle_ || handle_.done(); }
  void rethrow_failure() const {
    if (handle_ && handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
  }

  [[nodiscard]] bool await_ready() const { return is_over(); }
  void await_suspend(std::coroutine_handle<> caller) const { handle_.promise().caller = caller; }
  void await_resume() const { rethrow_failure(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Routine(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace tilesim::models::aie
