#include "sim/apps/xrt/runtime/launch.hpp"

#include <fmt/format.h>
#include <llvm/Support/Endian.h>

#include "sim/aie/design_traps.hpp"
#include "sim/errors.hpp"

namespace xrt::detail {
namespace {

using namespace tilesim;
using models::aie::HostBuffer;
using xrt_host::Session;

constexpr std::uint64_t stream_opcode = 3;
constexpr std::size_t stream_size_offset = 12, stream_header_bytes = 16;

std::string describe(const launch& run, std::size_t index) {
  return fmt::format("argument {} of {}", index, run.kernel->declared.get_name());
}

// Hosts count a stream's length in bytes or in words, so only its own header is believed.
std::size_t stream_bytes(std::span<const std::uint8_t> bytes) {
  std::uint32_t size = 0;
  if (bytes.size() >= stream_header_bytes) std::memcpy(&size, &bytes[stream_size_offset], 4);
  return size >= stream_header_bytes && size <= bytes.size() ? size : bytes.size();
}

// Returns false if the array would get stale words for them.
bool fetch_instructions(const launch& run, std::optional<Source>& instructions) {
  const entry& kernel = *run.kernel;
  if (!kernel.is_of_xclbin()) return true;
  if (kernel.instructions) {
    instructions = {.path = kernel.instructions->name, .text = kernel.instructions->bytes};
    return true;
  }
  const std::size_t index = run.instructions_index();
  if (run.arguments.size() <= index || !run.arguments[index].memory)
    throw BadRequest(describe(run, index) + " must be the buffer of instructions");
  if (index != 0 && run.arguments.front().scalar != stream_opcode)
    not_modelled(fmt::format("the opcode {}, in place of 3,", run.arguments[0].scalar));
  const buffer& memory = *run.arguments[index].memory;
  const HostBuffer lent = memory.storage->lend(memory.extent);
  const std::size_t bytes = stream_bytes(lent.bytes.first(memory.extent.bytes));
  instructions = {.path = "instructions",
                  .text = std::string(lent.bytes.begin(), lent.bytes.begin() + bytes)};
  if (lent.watched.find_first() >= bytes / 4) return true;
  memory.storage->report_stale_input(describe(run, index), 4 * lent.watched.find_first());
  return false;
}

void return_buffers(const launch& run, std::span<HostBuffer> lent) {
  const auto outputs = std::ranges::count_if(lent, [](auto& one) { return one.written.any(); });
  for (std::size_t index = run.first_buffer(); index < run.arguments.size(); ++index) {
    const buffer* memory = run.arguments[index].memory.get();
    if (memory == nullptr) continue;
    HostBuffer& used = lent[index - run.first_buffer()];
    if (used.watched_read)
      memory->storage->report_stale_input(describe(run, index), *used.watched_read);
    if (used.late_bytes != 0) {
      Session::get().raise(
          {trap::late_output, memory->storage->place, 1,
           fmt::format("{} bytes reach {} after the sequence has ended, while the host wakes",
                       used.late_bytes, describe(run, index))});
    }
    // One of several that the design reads back is its scratch memory.
    const bool is_result = run.state == ERT_CMD_STATE_COMPLETED && (!used.is_read || outputs == 1);
    memory->storage->take_back(memory->extent, std::move(used), run.ticket, is_result);
  }
}

std::map<std::string, std::vector<double>> fetch_scratchpad(const launch& run) {
  if (!run.scratchpad) return {};
  const buffer& pad = run.scratchpad.own();
  const HostBuffer lent = pad.storage->lend(pad.extent);
  if (lent.watched.any())
    pad.storage->report_stale_input("the firmware", 4 * lent.watched.find_first());
  std::map<std::string, std::vector<double>> words;
  for (std::size_t at = 0; at < lent.bytes.size(); at += 4)
    words[std::to_string(at / 4)] = {double(llvm::support::endian::read32le(&lent.bytes[at]))};
  return words;
}

}  // namespace

void dispatch(launch& run) {
  const auto turn = Session::turn();
  run.state = ERT_CMD_STATE_ERROR;
  DesignRun settings;
  const bool is_synced = fetch_instructions(run, settings.instructions);
  settings.parameters = fetch_scratchpad(run);
  std::vector<HostBuffer> lent;
  for (std::size_t index = run.first_buffer(); index < run.arguments.size(); ++index) {
    const buffer* memory = run.arguments[index].memory.get();
    lent.push_back(memory == nullptr ? HostBuffer() : memory->storage->lend(memory->extent));
  }
  if (lent.empty()) lent.emplace_back();
  settings.memory = lent;
  try {
    run.state = run.kernel->owner->dispatch(*run.kernel, std::move(settings));
  } catch (const BadRequest&) {
    if (is_synced) throw;
    return;  // The stale words are no stream at all.
  }
  run.ticket = run.kernel->owner->ticket();
  return_buffers(run, lent);
}

}  // namespace xrt::detail
