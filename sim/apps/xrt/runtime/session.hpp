#pragma once

#include <mutex>
#include <set>

#include "sim/apps/xrt/handover.hpp"

namespace tilesim::xrt_host {

/// A finding that the user has not allowed, and how it is printed.
struct Notice {
  Finding finding;
  std::string text;
};

/// This process's settings, and what it has been told. If that includes an error, it exits with 1
/// in place of 0.
class Session {
 public:
  /// It is never destroyed, since a host's globals may outlive ours. Throws BadRequest.
  static Session& get();

  const Settings settings = Settings::from_environment();
  /// What is to be said if the process exits now, by whoever may withdraw it.
  std::map<const void*, Notice> last_words;

  /// Hold this to use anything of the runtime. One dispatch is simulated at a time.
  [[nodiscard]] static std::unique_lock<std::recursive_mutex> turn();

  [[nodiscard]] std::optional<Notice> judge(const Finding& finding) const;
  void tell(const Notice& notice);
  void raise(const Finding& finding) { raise_all({finding}); }
  /// Warnings that are alike are printed as one.
  void raise_all(std::vector<Finding> findings);
  /// On standard error.
  void say_once(const std::string& text);

 private:
  Session() = default;
  static void finish(int status, void* unused);

  /// Returns whether it is the first of its kind at its place.
  bool note(const Finding& finding);

  static const int exit_handler_;
  std::recursive_mutex mutex_;
  std::set<std::string> said_;
  pid_t failed_process_ = 0;  // A child that it forks has not failed.
};

}  // namespace tilesim::xrt_host
