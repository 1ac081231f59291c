#pragma once

#include "xrt/detail/ert.h"
#include "xrt/xrt_bo.h"

namespace xrt {

namespace detail {
struct entry;
struct launch;
}  // namespace detail

class kernel;

/// A kernel's arguments, and how its last dispatch ended.
class run : public detail::handle<detail::launch> {
 public:
  class command_error : public std::runtime_error {
   public:
    command_error(ert_cmd_state state, const std::string& what)
        : runtime_error(what), state_(state) {}
    ert_cmd_state get_command_state() const { return state_; }

   private:
    ert_cmd_state state_;
  };

  run() = default;
  explicit run(const kernel& callee);

  void set_arg(int index, const bo& buffer);
  void set_arg(int index, const void* scalar, std::size_t size);
  template <class Scalar, std::enable_if_t<!std::is_base_of_v<bo, Scalar>, int> = 0>
  void set_arg(int index, const Scalar& scalar) {
    set_arg(index, static_cast<const void*>(&scalar), sizeof(Scalar));
  }

  /// The dispatch is simulated here, so no wait takes any time. Its results still need one.
  void start();
  template <class... Arguments>
  void operator()(const Arguments&... arguments) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, arguments), ...);
    start();
  }

  // A design that hangs has timed out, whatever the limit.
  ert_cmd_state state() const;
  ert_cmd_state wait(const std::chrono::milliseconds& /*unused*/ = {}) const { return state(); }
  ert_cmd_state wait(unsigned /*unused*/) const { return state(); }
  ert_cmd_state abort() { return state(); }
  /// Throws command_error unless the run has completed.
  std::cv_status wait2(const std::chrono::milliseconds& limit) const;
  void wait2() const { wait2({}); }

  /// It is called at the end of each start().
  void add_callback(ert_cmd_state state,
                    std::function<void(const void*, ert_cmd_state, void*)> callback, void* data);

  /// The words that the stream's updates of registers read.
  bo get_ctrl_scratchpad_bo(detail::place place = detail::place::here()) const;
};

/// That of an xclbin takes the opcode 3, a buffer of instructions, its length, and then the
/// design's buffers. That of a full ELF takes only the last.
class kernel : public detail::handle<detail::entry> {
 public:
  enum class cu_access_mode : std::uint8_t { exclusive, shared, none };

  kernel() = default;
  kernel(const hw_context& context, const std::string& name) : kernel(context, name, nullptr) {}
  kernel(const device& npu, const uuid& id, const std::string& name,
         cu_access_mode /*unused*/ = cu_access_mode::shared)
      : kernel(hw_context(npu, id), name) {}

  template <class... Arguments>
  run operator()(const Arguments&... arguments) const {
    run started(*this);
    started(arguments...);
    return started;
  }

  int group_id(int index) const;
  std::string get_name() const;
  xclbin get_xclbin() const;

 protected:
  kernel(const hw_context& context, const std::string& name,
         const std::shared_ptr<detail::binary>& instructions);
};

}  // namespace xrt
