#include "sim/ame/machine/call_stack.hpp"

namespace tilesim {
namespace {

namespace abi = riscv::abi;

/// Keeps the cost of a walk from growing with a deep recursion.
constexpr unsigned most_frames = 64;

}  // namespace

CallStack::CallStack(const RiscvProgram& program, DebugInfo& debug, const riscv::Hart& hart,
                     riscv::Ram ram)
    : program_(program),
      debug_(debug),
      hart_(hart),
      ram_(ram),
      stack_top_(program.find("__stack").value_or(RiscvProgram::Symbol{UINT64_MAX, 0}).address) {}

std::optional<CallStack::Frame> CallStack::frame_at(std::uint64_t pc, std::uint64_t sp,
                                                    std::optional<std::uint64_t> s0) {
  const auto [known, is_new] = sites_.try_emplace(pc);
  std::optional<Site>& site = known->second;
  if (const MemoryObject* function = is_new ? program_.object_at(pc) : nullptr) {
    const auto [layouts, is_unread] = functions_.try_emplace(function->address);
    if (is_unread) layouts->second = read_frame_layouts(ram_, hart_.xlen(), *function);
    // An odd address is the last byte of a call, which has two bytes or four.
    auto layout = layouts->second.find(pc & ~std::uint64_t{1});
    if (layout == layouts->second.end() && pc % 2 == 1) layout = layouts->second.find(pc - 3);
    if (layout != layouts->second.end()) site = Site{function->name, layout->second};
  }
  if (!site) return std::nullopt;
  const FrameLayout& layout = site->layout;
  if (layout.has_frame_pointer ? !s0 : !layout.sp) return std::nullopt;
  return Frame{&*site, pc, sp, layout.has_frame_pointer ? *s0 : sp - *layout.sp, s0};
}

std::optional<CallStack::Frame> CallStack::innermost(std::uint64_t pc) {
  return frame_at(pc, hart_.x(abi::sp), hart_.x(abi::s0));
}

std::optional<CallStack::Frame> CallStack::caller_of(const Frame& frame) {
  const auto restored = [&](std::optional<std::int64_t> slot,
                            std::optional<std::uint64_t> live) -> std::optional<std::uint64_t> {
    if (!slot) return live;
    if (hart_.xlen() == 32) return ram_.read<std::uint32_t>(frame.top + *slot);
    return ram_.read<std::uint64_t>(frame.top + *slot);
  };
  const FrameLayout& layout = frame.site->layout;
  const bool has_ra = layout.keeps_ra && frame.pc % 2 == 0;
  const auto ra = restored(layout.ra_slot, has_ra ? std::optional(hart_.x(abi::ra)) : std::nullopt);
  if (!ra || *ra % 2 != 0) return std::nullopt;
  return frame_at(*ra - 1, frame.top,
                  restored(layout.s0_slot, layout.keeps_s0 ? frame.s0 : std::nullopt));
}

MemoryObject CallStack::object_in(const Frame& frame, std::uint64_t address, std::uint64_t bytes) {
  using Base = DebugInfo::Local::Base;
  Site& site = *frame.site;
  if (!site.locals) site.locals = debug_.locals(frame.pc);
  MemoryObject whole{frame.sp, frame.top - frame.sp, site.function, MemoryObject::Kind::frame};
  std::optional<MemoryObject> found;
  for (const DebugInfo::Local& local : *site.locals) {
    if (local.base == Base::s0 && !site.layout.has_frame_pointer) continue;
    const MemoryObject object{(local.base == Base::sp ? frame.sp : frame.top) + local.offset,
                              local.size, local.name};
    if (!whole.holds(object.address, object.size) || !object.holds(address)) continue;
    if (!found || object.holds(address, bytes)) found = object;
  }
  if (found) return *found;

  const std::uint64_t saved_begin = frame.top + site.layout.saved_begin;
  const std::uint64_t saved_end = frame.top + site.layout.saved_end;
  if (whole.holds(saved_begin) && address <= saved_begin) whole.size = saved_begin - frame.sp;
  if (whole.holds(saved_end) && address >= saved_end) {
    whole.address = saved_end;
    whole.size = frame.top - saved_end;
  }
  return whole;
}

std::optional<MemoryObject> CallStack::find(std::uint64_t pc, std::uint64_t address,
                                            std::uint64_t bytes) {
  if (address < hart_.x(abi::sp) || address >= stack_top_) return std::nullopt;
  std::optional<Frame> frame = innermost(pc);
  for (unsigned depth = 0; frame && depth < most_frames; ++depth, frame = caller_of(*frame)) {
    if (address < frame->top) return object_in(*frame, address, bytes);
  }
  return std::nullopt;
}

std::uint64_t CallStack::users_pc(std::uint64_t pc) {
  std::optional<Frame> frame = innermost(pc);
  for (unsigned depth = 0; frame && depth < most_frames; ++depth, frame = caller_of(*frame)) {
    if (!debug_.is_library(frame->pc)) return frame->pc;
  }
  return pc;
}

}  // namespace tilesim
