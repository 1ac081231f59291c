#include <fmt/format.h>

#include "sim/apps/xrt/runtime/launch.hpp"
#include "sim/base/names.hpp"
#include "xrt/experimental/xrt_kernel.h"

namespace xrt {

using namespace tilesim;
using xrt_host::Session;

namespace detail {

struct batch {
  std::shared_ptr<context> owner;
  std::vector<run> runs = {};
  bool is_executed = false;
};

}  // namespace detail

namespace {

constexpr int most_arguments = 256;

std::shared_ptr<detail::entry> find_kernel(const hw_context& context, const std::string& name,
                                           const std::shared_ptr<detail::binary>& instructions) {
  const auto turn = Session::turn();
  std::vector<std::string> names;
  for (const auto& design : context.own().designs) {
    if (design->is_mlir()) {
      design->design(name, {});  // It refuses a name that it lacks.
      return std::make_shared<detail::entry>(
          detail::entry{context.get_handle(), design, nullptr, {name, 0}});
    }
    for (const xclbin::kernel& kernel : design->kernels) {
      // "kernel:instance" names a kernel of an xclbin, and "kernel" one instance of an ELF's.
      const std::string own = names.emplace_back(kernel.get_name());
      const bool is_only = design->kernels.size() == 1 && own.starts_with(name + ':');
      if (own == name || name.starts_with(own + ':') || is_only)
        return std::make_shared<detail::entry>(
            detail::entry{context.get_handle(), design, instructions, kernel});
    }
  }
  throw BadRequest(
      fmt::format("the context has no kernel '{}'; {}", name,
                  suggest(name, std::vector<std::string_view>(names.begin(), names.end()))));
}

void set_argument(detail::launch& run, int index, detail::launch::Argument argument) {
  const auto turn = Session::turn();
  const xclbin::kernel& kernel = run.kernel->declared;
  const bool is_counted = argument.memory && run.kernel->is_of_xclbin();
  const int count = is_counted ? kernel.get_num_args() : most_arguments;
  if (index < 0 || index >= count)
    throw BadRequest(fmt::format("{} has no argument {}", kernel.get_name(), index));
  if (argument.memory && argument.memory->extent.offset % 4 != 0)
    throw BadRequest(fmt::format("argument {} of {} starts within a word, where no DMA can", index,
                                 kernel.get_name()));
  run.arguments.resize(std::max<std::size_t>(run.arguments.size(), index + 1));
  run.arguments[index] = std::move(argument);
}

std::string failure_of(const run& failed) {
  const ert_cmd_state state = failed.state();
  return fmt::format("{} {}", failed.own().kernel->declared.get_name(),
                     state == ERT_CMD_STATE_TIMEOUT ? "timed out (ERT_CMD_STATE_TIMEOUT)"
                     : state == ERT_CMD_STATE_NEW   ? "has not been started"
                                                    : "did not complete");
}

bool is_incomplete(const run& one) { return one.state() != ERT_CMD_STATE_COMPLETED; }

}  // namespace

kernel::kernel(const hw_context& context, const std::string& name,
               const std::shared_ptr<detail::binary>& instructions)
    : handle(find_kernel(context, name, instructions)) {}

int kernel::group_id(int index) const { return own().is_of_xclbin() && index == 1 ? 1 : 0; }
std::string kernel::get_name() const { return own().declared.get_name(); }
xclbin kernel::get_xclbin() const { return own().owner->registered; }

run::run(const kernel& callee)
    : handle(std::make_shared<detail::launch>(detail::launch{callee.get_handle()})) {
  callee.own();
}

void run::set_arg(int index, const bo& buffer) {
  set_argument(own(), index, {buffer.get_handle()});
}

void run::set_arg(int index, const void* scalar, std::size_t size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, scalar, std::min(size, sizeof bits));
  set_argument(own(), index, {nullptr, bits});
}

bo run::get_ctrl_scratchpad_bo(detail::place place) const {
  const auto turn = Session::turn();
  if (own().kernel->design->is_mlir()) detail::not_modelled("the scratchpad of MLIR, in XRT,");
  bo& pad = own().scratchpad;
  if (!pad) pad = bo(device(0), 4 * design::ScratchpadTerm::words, bo::flags::host_only, 0, place);
  return pad;
}

void run::start() {
  dispatch(own());
  // One of them may start this run again.
  for (const auto& callback : std::vector(own().callbacks)) callback(state());
}

ert_cmd_state run::state() const {
  const auto turn = Session::turn();
  own().ticket.await();
  return own().state;
}

std::cv_status run::wait2(const std::chrono::milliseconds& /*limit*/) const {
  if (is_incomplete(*this)) throw command_error(state(), failure_of(*this));
  return std::cv_status::no_timeout;
}

void run::add_callback(ert_cmd_state state,
                       std::function<void(const void*, ert_cmd_state, void*)> callback,
                       void* data) {
  if (state != ERT_CMD_STATE_COMPLETED) detail::not_modelled("a callback before a run's end");
  own().callbacks.emplace_back([callback = std::move(callback), key = &own(), data](auto reached) {
    callback(key, reached, data);
  });
}

runlist::runlist(const hw_context& context)
    : handle(std::make_shared<detail::batch>(detail::batch{context.get_handle()})) {}

void runlist::add(const run& next) {
  if (next.own().kernel->owner != own().owner)
    throw BadRequest("a run list takes only runs of its own context");
  own().runs.push_back(next);
}

void runlist::reset() { own() = {own().owner}; }

void runlist::execute() {
  const auto turn = Session::turn();
  own().is_executed = true;
  for (const run& each : own().runs) each.own().state = ERT_CMD_STATE_ABORT;
  for (const run& each : own().runs) {
    dispatch(each.own());
    if (each.own().state != ERT_CMD_STATE_COMPLETED) break;
  }
}

ert_cmd_state runlist::state() const {
  if (!own().is_executed) return ERT_CMD_STATE_NEW;
  const auto failed = std::ranges::find_if(own().runs, is_incomplete);
  return failed == own().runs.end() ? ERT_CMD_STATE_COMPLETED : failed->state();
}

std::cv_status runlist::wait(const std::chrono::milliseconds& /*limit*/) const {
  const auto failed = std::ranges::find_if(own().runs, is_incomplete);
  if (own().is_executed && failed != own().runs.end())
    throw command_error(*failed, failure_of(*failed));
  return std::cv_status::no_timeout;
}

}  // namespace xrt
