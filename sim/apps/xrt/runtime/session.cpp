#include "sim/apps/xrt/runtime/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "sim/report/text.hpp"

namespace tilesim::xrt_host {
namespace {

Session* the_session = nullptr;

}  // namespace

Session& Session::get() {
  static Session& session = *(the_session = new Session);
  return session;
}

std::unique_lock<std::recursive_mutex> Session::turn() { return std::unique_lock(get().mutex_); }

// It is registered as the library loads, so it comes after the host's own handlers and globals.
// Our globals are gone by then too, which is why a Notice has its text already.
const int Session::exit_handler_ = on_exit(finish, nullptr);

void Session::finish(int status, void* /*unused*/) {
  if (the_session == nullptr) return;
  // Another thread may be in the middle of a dispatch.
  if (const std::unique_lock turn(the_session->mutex_, std::try_to_lock); turn) {
    for (const auto& [owner, notice] : the_session->last_words) the_session->tell(notice);
  }
  if (status != 0 || the_session->failed_process_ != getpid()) return;
  the_session->say_once("", "tilesim: the host ended well, but had an error finding\n");
  std::fflush(nullptr);
  _exit(1);
}

std::optional<Notice> Session::judge(const Finding& finding) const {
  // A host may be testing its own handling of a timeout, so even that can be allowed.
  std::vector findings{finding};
  settings.policy.apply(findings, false);
  if (findings.empty()) return std::nullopt;
  const bool in_colour = isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  return Notice{findings.front(), report::to_text(findings.front(), in_colour)};
}

void Session::tell(const Notice& notice) {
  const auto& [trap, place, count, message] = notice.finding;
  if (trap.severity == Severity::error) failed_process_ = getpid();
  say_once(fmt::format("{} {} {}", trap.id, name(trap.severity), to_string(place)), notice.text);
  if (settings.records) settings.records->add(notice.finding);
}

void Session::raise(const Finding& finding) {
  if (const std::optional<Notice> notice = judge(finding)) tell(*notice);
}

void Session::say_once(const std::string& key, const std::string& text) {
  if (!said_.insert(key).second) return;
  std::cout.flush();
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

}  // namespace tilesim::xrt_host
