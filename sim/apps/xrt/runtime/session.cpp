#include "sim/apps/xrt/runtime/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "sim/report/text.hpp"

namespace tilesim::xrt_host {
namespace {

Session* the_session = nullptr;

std::string text_of(std::span<const Finding> findings) {
  return report::to_text(findings,
                         isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
}

// After all that the host has printed, where both streams go to one log.
void say(const std::string& text) {
  std::cout.flush();
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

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
  say("tilesim: the host ended well, but had an error finding\n");
  std::fflush(nullptr);
  _exit(1);
}

std::optional<Notice> Session::judge(const Finding& finding) const {
  std::vector findings{finding};
  settings.policy.apply(findings, false);
  if (findings.empty()) return std::nullopt;
  return Notice{findings.front(), text_of(findings)};
}

bool Session::note(const Finding& finding) {
  const Trap& trap = finding.trap;
  if (trap.severity == Severity::error) failed_process_ = getpid();
  if (settings.records) settings.records->add(finding);
  return said_
      .insert(fmt::format("{} {} {}", trap.id, name(trap.severity), to_string(finding.place)))
      .second;
}

void Session::tell(const Notice& notice) {
  if (note(notice.finding)) say(notice.text);
}

void Session::raise_all(std::vector<Finding> findings) {
  // A host may be testing its own handling of a timeout, so even that can be allowed.
  settings.policy.apply(findings, false);
  std::erase_if(findings, [&](const Finding& finding) { return !note(finding); });
  if (!findings.empty()) say(text_of(findings));
}

void Session::say_once(const std::string& text) {
  if (said_.insert(text).second) say(text);
}

}  // namespace tilesim::xrt_host
