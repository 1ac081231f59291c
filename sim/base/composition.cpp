#include "sim/base/composition.hpp"

#include <fmt/format.h>

#include "sim/base/scalars.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

using Phase = Step::Phase;

void check_buffer(const Slot& slot, const Buffer& buffer) {
  if (buffer.data.bytes.empty()) slot.reject("is empty");
  if (buffer.role == Role::in && buffer.data.count() % slot.calls != 0) {
    slot.reject(fmt::format("has {} elements, which do not divide into {} calls",
                            buffer.data.count(), slot.calls));
  }
  if (buffer.role == Role::out && buffer.data.bytes.size() > max_array_bytes / slot.calls) {
    slot.reject(fmt::format("would be over the limit of {} MiB", max_array_bytes >> 20));
  }
}

bool has_many_tiles(const Slot& slot) { return slot.calls > 1 && is_streamed(slot.buffer()->role); }

// Machine code takes whatever it is given.
Signature infer(Signature entry, const Step& step) {
  for (const Argument& argument : step.arguments) {
    const auto given = step.scalar_types.find(entry.parameters.size());
    entry.parameters.push_back(parameter_for(
        argument, given == step.scalar_types.end() ? std::nullopt : std::optional(given->second)));
  }
  return entry;
}

}  // namespace

std::uint64_t Slot::bits() const {
  const auto& scalar = std::get<Scalar>(argument);
  if (const auto bits = parameter.type ? scalar_bits(scalar, *parameter.type) : std::nullopt)
    return *bits;
  reject(std::visit([](auto value) { return fmt::format("cannot hold {}", value); }, scalar));
}

std::string Slot::name() const {
  return parameter.name.empty() ? fmt::format("argument {}", index) : "'" + parameter.name + "'";
}

void Slot::reject(const std::string& why) const {
  throw BadRequest(fmt::format("argument {} ({}) {}", index, parameter.declaration, why));
}

Composition::Composition(std::span<const Signature> entries, std::span<const Step> steps,
                         std::uint32_t calls)
    : steps_(steps), calls_(calls) {
  if (calls == 0 || calls > max_calls)
    throw BadRequest(fmt::format("the number of calls must be 1 to {}", max_calls));
  for (const Step& step : steps) {
    if (step.entry >= entries.size()) throw BadRequest("a step names no entry of the kernel");
    const Signature& entry = entries[step.entry].is_machine_code
                                 ? inferred_.emplace_back(infer(entries[step.entry], step))
                                 : entries[step.entry];
    check_argument_count(entry, step.arguments.size());
    for (std::size_t at = 0; at < step.arguments.size(); ++at) {
      const Slot& slot =
          slots_.emplace_back(slots_.size(), &step - steps.data(), times_called(step.phase, calls),
                              entry, entry.parameters[at], step.arguments[at]);
      if (slot.parameter.is_buffer == std::holds_alternative<Scalar>(slot.argument)) {
        slot.reject(slot.parameter.is_buffer ? "needs a buffer, not a number"
                                             : "needs a number, not a buffer");
      }
      if (slot.buffer() != nullptr) check_buffer(slot, *slot.buffer());
    }
  }
  for (const Slot& slot : slots_) {
    if (const auto* same = std::get_if<SameBuffer>(&slot.argument)) check_same(slot, *same);
  }
}

// The phases may be listed in any order, so one may name a buffer that another brings later.
void Composition::check_same(const Slot& slot, const SameBuffer& same) const {
  const Slot* other = same.index < slots_.size() ? &slots_[same.index] : &slot;
  const bool is_known =
      other->index < slot.index
          ? other->parameter.is_buffer
          : other->buffer() != nullptr && steps_[other->step].phase != steps_[slot.step].phase;
  if (!is_known)
    slot.reject(fmt::format("is the same as {}, which is not an earlier buffer", same.index));
  const auto [owner, offset] = resolve(slot);
  if (offset > owner.bytes())
    slot.reject(fmt::format("lies past the end of argument {}", same.index));
  if (steps_[slot.step].phase == Phase::first && owner.buffer()->role == Role::out &&
      has_many_tiles(owner)) {
    slot.reject(
        "is an out that each call starts afresh, so what 'first' writes there would be lost; make "
        "it an inout");
  }
}

std::pair<const Slot&, std::uint64_t> Composition::resolve(const Slot& slot) const {
  const Slot* owner = &slot;
  std::uint64_t offset = 0;
  while (const auto* same = std::get_if<SameBuffer>(&owner->argument)) {
    offset += same->offset;
    owner = &slots_[same->index];
  }
  return {*owner, offset};
}

// The first steps belong to the first call and the last steps to the last, so they see its tiles.
void Composition::run(Processor& processor, CallRecord& record) const {
  for (const Slot& slot : slots_) {
    if (slot.buffer() != nullptr && is_output(slot.buffer()->role))
      record.outputs[slot.index] = initial_output(*slot.buffer(), slot.calls);
  }
  for (std::uint32_t call = 0; call < calls_ && !record.stopped; ++call) {
    load(processor, call);
    if (call == 0) call_steps(processor, Phase::first, record);
    call_steps(processor, Phase::each, record);
    if (call + 1 == calls_) call_steps(processor, Phase::last, record);
    save(processor, call, record);
  }
}

void Composition::load(Processor& processor, std::uint32_t call) const {
  for (const Slot& slot : slots_) {
    if (slot.buffer() == nullptr || (call != 0 && !has_many_tiles(slot))) continue;
    load_tile(*slot.buffer(), call, processor.memory(slot));
    if (slot.buffer()->role == Role::out) processor.forget_stores(slot);
  }
}

void Composition::call_steps(Processor& processor, Phase phase, CallRecord& record) const {
  for (std::size_t step = 0; step < steps_.size() && !record.stopped; ++step) {
    if (steps_[step].phase != phase) continue;
    const auto [cycles, stopped] = processor.call(step);
    record.cycles.push_back(cycles);
    record.callees.push_back(steps_[step].entry);
    record.stopped = stopped;
  }
}

void Composition::save(Processor& processor, std::uint32_t call, CallRecord& record) const {
  const bool is_over = record.stopped || call + 1 == calls_;
  for (auto& [index, output] : record.outputs) {
    const Slot& slot = slots_[index];
    if (!is_over && !has_many_tiles(slot)) continue;
    save_tile(*slot.buffer(), has_many_tiles(slot) ? call : 0, processor.memory(slot), output);
    if (slot.buffer()->role == Role::out && !record.stopped) processor.check_stores(slot);
  }
}

}  // namespace tilesim
