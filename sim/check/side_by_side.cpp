#include "sim/check/side_by_side.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <deque>
#include <system_error>

#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

using report::Json;
using Work = std::function<Json(std::size_t)>;

Json attempt(const Work& work, std::size_t index) {
  try {
    return {{"result", work(index)}};
  } catch (const BadRequest& error) {
    return {{"bad_request", error.what()}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  }
}

// A process that does every `step`th piece of the work, and sends each result down a pipe.
class Worker {
 public:
  Worker(const Work& work, std::size_t first, std::size_t step, std::size_t count) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) == 0) process_ = fork();
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a job");
    const bool is_child = process_ == 0;
    close(ends[is_child ? 0 : 1]);
    pipe_ = is_child ? fdopen(ends[1], "w") : fdopen(ends[0], "r");
    if (!is_child) return;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (std::size_t index = first; index < count; index += step) {
      const std::vector<std::uint8_t> bytes = Json::to_cbor(attempt(work, index));
      std::fwrite(bytes.data(), 1, bytes.size(), pipe_);
      std::fflush(pipe_);
    }
    _exit(0);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
    std::fclose(pipe_);
  }

  Json next() {
    Json message = Json::from_cbor(pipe_, false, false);
    if (message.is_discarded()) throw CannotBuild("a job ended before its work did; try -j 1");
    if (message.contains("bad_request"))
      throw BadRequest(message["bad_request"].get<std::string>());
    if (message.contains("error")) throw CannotBuild(message["error"].get<std::string>());
    return std::move(message["result"]);
  }

 private:
  pid_t process_ = -1;
  std::FILE* pipe_ = nullptr;
};

}  // namespace

void side_by_side(std::size_t count, unsigned jobs, const Work& work,
                  const std::function<void(std::size_t, const Json&)>& take) {
  const std::size_t wanted = std::min<std::size_t>(jobs, count);
  std::deque<Worker> workers;
  while (wanted > 1 && workers.size() < wanted)
    workers.emplace_back(work, workers.size(), wanted, count);
  for (std::size_t index = 0; index < count; ++index) {
    take(index, workers.empty() ? work(index) : workers[index % wanted].next());
  }
}

}  // namespace tilesim::check
