#include "sim/apps/xrt/runtime/context.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "sim/aie/design_traps.hpp"
#include "sim/errors.hpp"

namespace xrt {

using namespace tilesim;
using xrt_host::Session;

namespace detail {

struct npu {
  std::map<uuid, xclbin> registered;
  uuid latest;
};

}  // namespace detail

namespace {

constexpr const char* bus_address = "0000:00:00.1";

std::shared_ptr<detail::npu> the_npu() {
  const auto turn = Session::turn();  // A bad setting is refused here, at the host's first call.
  static const auto* npu = new std::shared_ptr(std::make_shared<detail::npu>());
  return *npu;
}

std::string new_label() {
  return fmt::format("{}-{}", getpid(),
                     std::chrono::steady_clock::now().time_since_epoch().count());
}

ert_cmd_state state_after(const DesignResult& result) {
  if (!result.stopped) return ERT_CMD_STATE_COMPLETED;
  const bool hangs = std::ranges::any_of(result.findings, [](const Finding& finding) {
    return finding.trap.id == trap::deadlock.id || finding.trap.id == trap::cycle_limit.id;
  });
  return hangs ? ERT_CMD_STATE_TIMEOUT : ERT_CMD_STATE_ERROR;
}

}  // namespace

device::device(unsigned index) : handle(the_npu()) {
  if (index != 0) throw BadRequest(fmt::format("there is no device {}, only device 0", index));
}

device::device(const std::string& bdf) : handle(the_npu()) {
  if (bdf != "0" && bdf != bus_address)
    throw BadRequest(fmt::format("there is no device '{}', only {}", bdf, bus_address));
}

std::string device::get_info(info::device key) const {
  if (key == info::device::bdf) return bus_address;
  if (key != info::device::name) detail::not_modelled("get_info of anything but name and bdf");
  // The driver's names for Phoenix and Strix, by which hosts choose their designs.
  return detail::simulated_target() == aie::Architecture::aie2 ? "RyzenAI-npu1" : "RyzenAI-npu4";
}

uuid device::register_xclbin(const xclbin& binary) {
  const auto turn = Session::turn();
  own().registered[binary.get_uuid()] = binary;
  return own().latest = binary.get_uuid();
}

uuid device::load_xclbin(const xclbin& /*binary*/) {
  throw BadRequest("an NPU has no load_xclbin: call register_xclbin, and make a hw_context");
}

uuid device::get_xclbin_uuid() const {
  const auto turn = Session::turn();
  return own().latest;
}

hw_context::hw_context(const device& npu, const qos_type& /*qos*/, access_mode mode)
    : handle(std::make_shared<detail::context>(mode)) {
  npu.own();
}

hw_context::hw_context(const device& npu, const uuid& id, access_mode mode)
    : hw_context(npu, qos_type(), mode) {
  const auto turn = Session::turn();
  const auto found = npu.own().registered.find(id);
  if (found == npu.own().registered.end())
    throw BadRequest(fmt::format("no xclbin {} has been given to register_xclbin", id.to_string()));
  const xclbin& binary = found->second;
  detail::check_device(binary.own().name, binary.own().target);
  own().registered = binary;
  own().designs.push_back(binary.get_handle());
}

void hw_context::add_config(const elf& design) {
  const auto turn = Session::turn();
  if (!design.is_full_elf())
    throw BadRequest(
        fmt::format("'{}' holds only instructions, so it goes in a module", design.own().name));
  detail::check_device(design.own().name, design.own().target);
  own().designs.push_back(design.get_handle());
}

xclbin hw_context::get_xclbin() const { return own().registered; }
hw_context::access_mode hw_context::get_mode() const { return own().mode; }

namespace detail {

context::context(hw_context::access_mode mode) : mode(mode), label_(new_label()) {}

// The driver lets a context's runs end before it goes.
context::~context() { ticket_.await(); }

ert_cmd_state context::dispatch(const entry& kernel, DesignRun settings) {
  const xrt_host::Settings& wishes = Session::get().settings;
  settings.max_cycles = wishes.max_cycles;
  settings.records_timeline = wishes.records && wishes.records->wants_pages();
  settings.output = &std::cout;
  const std::string name = kernel.declared.get_name();
  if (held_ != kernel.design.get())
    array_.emplace(kernel.design->design(name, settings.instructions));
  if (held_ == kernel.design.get() && name != latest_kernel_) settings.kernel = name;
  held_ = nullptr;
  latest_kernel_ = name;
  DesignResult result = array_->dispatch(std::move(settings));
  if (!result.stopped) held_ = kernel.design.get();
  ++ticket_.number;
  const ert_cmd_state state = state_after(result);
  report(kernel, result);
  return state;
}

void context::report(const entry& kernel, DesignResult& result) {
  Session& session = Session::get();
  for (const std::string& note : result.notes) session.say_once(note + '\n');
  session.raise_all(result.findings);
  if (!session.settings.records) return;
  session.settings.policy.apply(result.findings, result.stopped);
  const std::string design =
      fmt::format("{}-{:x}", label_,
                  std::hash<std::string>()(kernel.design->name + kernel.declared.get_name()));
  session.settings.records->add(design, kernel.design->name, result, !failed_.contains(design));
  if (count_errors(result.findings) != 0) failed_.insert(design);
}

}  // namespace detail
}  // namespace xrt
