#include "sim/apps/cli/exec_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "sim/apps/xrt/handover.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/resources.hpp"
#include "sim/base/scratch_folder.hpp"

namespace tilesim::cli {
namespace {

namespace variable = xrt_host::variable;

void set(const char* name, const std::optional<std::string>& value) {
  if (value) setenv(name, value->c_str(), 1);
}

void put_first(const char* name, const std::string& item, char separator) {
  const char* rest = std::getenv(name);
  set(name, rest == nullptr || *rest == 0 ? item : item + separator + rest);
}

void hand_over(const ExecFlags& flags, const std::filesystem::path& records) {
  set(variable::device, flags.device);
  set(variable::max_cycles, flags.max_cycles);
  if (flags.policy.werror) set(variable::werror, "1");
  for (const std::string& ids : flags.policy.allowed) put_first(variable::allow, ids, ',');
  set(variable::records, absolute(records));
  set(variable::library, shared_library("libtilesim_xrt.so"));
  put_first("PYTHONPATH", resource("sim/apps/xrt/python"), ':');
  xrt_host::Settings::from_environment();  // A bad one is refused before anything runs.
}

[[noreturn]] void become(char** program, const sigset_t& mask, bool frees_standard_output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  if (frees_standard_output) dup2(STDERR_FILENO, STDOUT_FILENO);
  execvp(*program, program);
  std::cerr << fmt::format("tilesim: error: cannot run '{}': {}\n", *program, std::strerror(errno));
  _exit(bad_request);
}

// Returns what waitpid() gives. The signals stay blocked, so that none cuts a report short.
int run_to_end(char** program, bool frees_standard_output) {
  sigset_t awaited, before;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&awaited, number);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const pid_t child = fork();
  if (child < 0) throw BadRequest(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child == 0) become(program, before, frees_standard_output);
  int ending = 0;
  while (waitpid(child, &ending, WNOHANG) == 0) {
    siginfo_t origin;
    const int number = sigwaitinfo(&awaited, &origin);
    // A terminal sends its own to the child too.
    if (number > 0 && number != SIGCHLD && origin.si_code != SI_KERNEL) kill(child, number);
  }
  return ending;
}

void end_on(int number) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
}

}  // namespace

int exec_command(const ExecFlags& flags, char** program) {
  if (*program == nullptr)
    throw BadRequest("name a program, as in: tilesim exec -- python host.py");
  for (char** word = program; *word != nullptr; ++word) note_input(*word);
  const Outputs outputs({flags.json, flags.html});
  int ending = 0;
  bool is_ok = true;
  {
    const ScratchFolder folder;
    const xrt_host::Records records(folder.path());
    if (flags.json) records.ask_for_reports();
    if (flags.html) records.ask_for_pages();
    hand_over(flags, folder.path());
    ending = run_to_end(program, &outputs.text() != &std::cout);
    const report::Json report = records.report();
    is_ok = report["ok"];
    write_output(flags.json, report::dump(report));
    if (flags.html) write_output(flags.html, records.page());
  }
  std::cout.flush();
  if (WIFSIGNALED(ending)) end_on(WTERMSIG(ending));
  if (WEXITSTATUS(ending) != 0 || is_ok) return WEXITSTATUS(ending);
  std::cerr << "tilesim: the program ended well, but a host had an error finding\n";
  return found_errors;
}

}  // namespace tilesim::cli
