#include "sim/ame/machine/function_run.hpp"

#include <fmt/format.h>

#include "sim/base/buffer_roles.hpp"
#include "sim/base/scalars.hpp"
#include "sim/errors.hpp"
#include "sim/report/unwritten.hpp"

namespace tilesim {
namespace {

constexpr std::uint8_t guard_byte = 0xa5;
constexpr std::uint64_t guard_bytes = RiscvBuffer::guard_bytes;
constexpr std::size_t float_registers = 8;

/// A buffer, which has a guard on each side.
struct GuardedBuffer {
  const Buffer* buffer;
  const Signature* entry;
  std::string name;
  std::uint64_t bytes;
  std::uint64_t depth;  ///< Below the end of RAM.
  std::size_t number;   ///< Among the buffers.
};

/// A call's arguments, as the hard-float convention passes them.
struct Frame {
  std::vector<std::uint64_t> integers;
  std::vector<RiscvMachine::FloatArgument> floats;

  void add(std::uint64_t bits, ElementType type, unsigned xlen) {
    const ElementTraits& of = traits(type);
    if (of.kind == ElementTraits::Kind::floating && floats.size() < float_registers) {
      const std::uint32_t boxed = of.bytes == 2 ? bits | 0xffff'0000 : bits;
      if (of.bytes < 8) floats.emplace_back(std::bit_cast<float>(boxed));
      if (of.bytes == 8) floats.emplace_back(std::bit_cast<double>(bits));
    } else if (of.bytes * 8 > xlen) {
      // On the stack a pair is aligned to its size.
      if (integers.size() > 8 && integers.size() % 2 == 1) integers.push_back(0);
      integers.insert(integers.end(), {bits, bits >> 32});
    } else {
      const bool extends_sign = of.kind == ElementTraits::Kind::signed_integer || of.bytes == 4;
      const unsigned unused = 64 - 8 * of.bytes;
      integers.push_back(extends_sign ? static_cast<std::int64_t>(bits << unused) >> unused : bits);
    }
  }
};

class Runner {
 public:
  Runner(const RiscvLibrary& library, const RiscvConfig& config, std::span<const Signature> entries,
         const FunctionCalls& request)
      : library_(library),
        entries_(entries),
        request_(request),
        options_{.max_cycles = request.max_cycles,
                 .timing = request.timing,
                 .output = request.output,
                 .errors = request.output},
        caller_(library, config, place_buffers()) {}

  CallResults run() {
    const std::vector<Frame> frames = make_frames();
    for (const auto& [index, held] : held_) {
      std::ranges::fill(
          caller_.machine().memory(address_of(held) - guard_bytes, held.bytes + 2 * guard_bytes),
          guard_byte);
      lent_.push_back({{address_of(held), held.bytes, held.name}});
    }
    options_.buffers = lent_;
    if (request_.setup) {
      check_argument_count(entries_[*request_.setup], 0);
      call(entries_[*request_.setup], {});
      result_.cycles.clear();
    }
    for (std::uint32_t round = 0; round < request_.calls; ++round) {
      for (const auto& [index, held] : held_) load(held, round);
      for (std::size_t step = 0; step < frames.size(); ++step) {
        call(entries_[request_.steps[step].entry], frames[step]);
      }
      for (const auto& [index, held] : held_) save(index, held, round);
    }
    std::ranges::copy(unwritten_.findings(), std::back_inserter(result_.findings));
    caller_.add_coverage(result_.coverage);
    return std::move(result_);
  }

 private:
  /// Returns the room that they take.
  std::uint64_t place_buffers() {
    std::uint64_t depth = 0;
    std::size_t index = 0, number = 0;
    for (const auto& [entry, arguments] : request_.steps) {
      check_argument_count(entries_[entry], arguments.size());
      for (std::size_t at = 0; at < arguments.size(); ++at, ++index) {
        const auto* buffer = std::get_if<Buffer>(&arguments[at]);
        if (buffer == nullptr) continue;
        const std::uint64_t bytes = tile_bytes(*buffer, request_.calls);
        const std::uint64_t line = (depth + guard_bytes + bytes + buffer->offset + 63) / 64 * 64;
        held_[index] = {buffer, &entries_[entry],      entries_[entry].parameters[at].name,
                        bytes,  line - buffer->offset, number++};
        depth = line + guard_bytes;
      }
    }
    return depth;
  }

  [[nodiscard]] std::uint64_t address_of(const GuardedBuffer& held) const {
    return caller_.ram_end() - held.depth;
  }
  std::span<std::uint8_t> memory_of(const GuardedBuffer& held) {
    return caller_.machine().memory(address_of(held), held.bytes);
  }

  [[nodiscard]] std::vector<Frame> make_frames() const {
    std::vector<Frame> frames;
    std::size_t index = 0;
    for (const auto& [entry, arguments] : request_.steps) {
      Frame& frame = frames.emplace_back();
      for (std::size_t at = 0; at < arguments.size(); ++at, ++index) {
        const Parameter& parameter = entries_[entry].parameters[at];
        if (const auto* scalar = std::get_if<Scalar>(&arguments[at])) {
          const auto bits = parameter.type ? scalar_bits(*scalar, *parameter.type) : std::nullopt;
          if (!bits) throw BadRequest("'" + parameter.declaration + "' cannot hold its value");
          frame.add(*bits, *parameter.type, caller_.xlen());
        } else if (const auto* same = std::get_if<SameBuffer>(&arguments[at])) {
          frame.integers.push_back(address_of(held_.at(same->index)) + same->offset);
        } else {
          frame.integers.push_back(address_of(held_.at(index)));
        }
      }
    }
    return frames;
  }

  void load(const GuardedBuffer& held, std::uint32_t round) {
    load_tile(*held.buffer, round, memory_of(held));
    if (held.buffer->role == Role::out) lent_[held.number].written.assign(held.bytes, 0);
  }

  void save(std::size_t index, const GuardedBuffer& held, std::uint32_t round) {
    if (!is_output(held.buffer->role)) return;
    if (round == 0) result_.outputs[index] = initial_output(*held.buffer, request_.calls);
    save_tile(*held.buffer, round, memory_of(held), result_.outputs[index]);
    if (held.buffer->role == Role::out && !result_.stopped) {
      report::check_written({"'" + held.name + "'", lent_[held.number].written,
                             traits(held.buffer->data.type).bytes, held.buffer->valid},
                            held.entry->location, unwritten_);
    }
  }

  void call(const Signature& entry, const Frame& frame) {
    if (result_.stopped) return;
    caller_.set_owned(true);
    RiscvResult ended =
        caller_.machine().call(entry.symbol, frame.integers, frame.floats, options_);
    result_.cycles.push_back(ended.statistics.cycles);
    options_.max_cycles -= std::min(options_.max_cycles, ended.statistics.cycles);
    result_.stopped = ended.ending != RiscvResult::Ending::returned;
    if (ended.ending == RiscvResult::Ending::exited) {
      ended.findings.push_back(why_it_ended(ended, library_.program()));
    }
    for (const Finding& finding : ended.findings) {
      const auto known = std::ranges::find(result_.findings, finding.message, &Finding::message);
      if (known == result_.findings.end()) {
        result_.findings.push_back(finding);
      } else {
        known->count += finding.count;
      }
    }
  }

  const RiscvLibrary& library_;
  std::span<const Signature> entries_;
  const FunctionCalls& request_;
  RiscvRunOptions options_;
  std::map<std::size_t, GuardedBuffer> held_;  // By argument.
  RiscvCaller caller_;
  std::vector<RiscvBuffer> lent_;
  report::FindingLog unwritten_;
  CallResults result_;
};

}  // namespace

CallResults run_functions(const RiscvLibrary& library, const RiscvConfig& config,
                          std::span<const Signature> entries, const FunctionCalls& request) {
  return Runner(library, config, entries, request).run();
}

}  // namespace tilesim
