#pragma once

#include "xrt/xrt_kernel.h"

namespace xrt {

namespace detail {
struct batch;
}

/// Runs of one context, in order. Those after one that fails are aborted.
class runlist : public detail::handle<detail::batch> {
 public:
  class command_error : public run::command_error {
   public:
    command_error(run failed, const std::string& what)
        : run::command_error(failed.state(), what), failed_(std::move(failed)) {}
    run get_run() const { return failed_; }

   private:
    run failed_;
  };

  runlist() = default;
  explicit runlist(const hw_context& context);

  void add(const run& next);
  void reset();
  void execute();

  /// Throws command_error unless all have completed.
  std::cv_status wait(const std::chrono::milliseconds& limit) const;
  void wait() const { wait({}); }
  ert_cmd_state state() const;
  int poll() const { return state() == ERT_CMD_STATE_NEW ? 0 : 1; }
};

}  // namespace xrt
