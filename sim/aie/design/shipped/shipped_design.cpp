#include "sim/aie/design/shipped/shipped_design.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/shipped/recovery.hpp"
#include "sim/aie/design/shipped/shipped_stream.hpp"
#include "sim/base/scalars.hpp"

namespace tilesim::design {
namespace {

using models::aie::Device;

// A full ELF's are called "device:sequence". Of several, aiecc's usual names are taken.
const ShippedKernel& choose_kernel(const Container& container, const DesignRequest& request) {
  std::vector<std::string_view> names;
  std::vector<const ShippedKernel*> fitting;
  for (const ShippedKernel& kernel : container.kernels) {
    names.push_back(kernel.name);
    const auto [device, sequence] = llvm::StringRef(kernel.name).split(':');
    if ((request.device.empty() || request.device == device) &&
        (request.sequence.empty() || request.sequence == sequence ||
         request.sequence == kernel.name))
      fitting.push_back(&kernel);
  }
  if (fitting.size() == 1) return *fitting.front();
  const auto usual = std::ranges::find(fitting, "main:sequence", &ShippedKernel::name);
  if (usual != fitting.end()) return **usual;
  const std::string file = request.path;
  if (names.empty()) throw BadRequest(fmt::format("'{}' has no kernel to run", file));
  throw BadRequest(
      fmt::format("choose a kernel of '{}' with --sequence: {}", file, fmt::join(names, ", ")));
}

void check_target(const std::string& name, std::optional<aie::Architecture> own,
                  aie::Architecture target) {
  if (own.value_or(target) == target) return;
  throw BadRequest(fmt::format("'{}' is for {}, not {}", name, aie::name(*own), aie::name(target)));
}

class ShippedDesign final : public LoweredDesign {
 public:
  explicit ShippedDesign(const DesignRequest& request) {
    file = request.path;
    is_shipped = true;
    if (!request.kernels.sources.empty())
      throw BadRequest(
          fmt::format("'{}' holds its own code, and takes one instruction stream at most", file));
    Container container = read_container(file, *request.text);
    const ShippedKernel& kernel = choose_kernel(container, request);
    std::optional<Stream> given;
    if (request.instructions) {
      given = read_stream(*request.instructions);
    } else if (kernel.stream) {
      given = container.streams[*kernel.stream];
    }
    auto target = request.target ? request.target : container.target;
    if (!target && given) target = given->target;
    if (!target)
      throw BadRequest(
          fmt::format("'{}' does not say which NPU it is for, so give --target", file));
    check_target(file, container.target, *target);
    device = target == models::aie::npu1.architecture ? models::aie::npu1 : models::aie::npu2;
    machine_programs.file = file;
    machine_programs.target = *target;

    first_pdi = kernel.pdi;
    add_configuration({file, {}});  // An array that is fresh from reset.
    for (const Pdi& pdi : container.pdis) add_configuration(pdi);
    sequence.name = sequence.symbol = kernel.name;
    sequence.location = start_of(given ? given->name : file);
    if (!given) return;
    check_fits(*given);
    read_signature(stream.emplace(*given, device));
    kernels = std::move(container.kernels);
    streams = std::move(container.streams);
  }

  std::optional<Finding> build() override { return std::nullopt; }
  [[nodiscard]] std::unique_ptr<Sequencer> make_sequencer() const override;

  void check_fits(const Stream& given) const {
    if (given.is_target_sure) check_target(given.name, given.target, device.architecture);
  }

  Device device{};
  std::deque<CommandList> configurations;  ///< The empty one, and then each PDI.
  std::optional<std::size_t> first_pdi;
  std::optional<ShippedStream> stream;
  // For a host that turns from one kernel to another.
  std::vector<ShippedKernel> kernels;
  std::vector<Stream> streams;

 private:
  void add_configuration(const Pdi& pdi) {
    const CommandList& commands = configurations.emplace_back(pdi.name, pdi.transactions, device);
    Design& design = designs_.emplace_back();
    design.op = commands.whole;
    design.topology.device = device;
    // A stream may use any tile.
    for (unsigned column = 0; column < device.columns; ++column) {
      for (unsigned row = 0; row < models::aie::array_rows; ++row)
        design.topology.tiles.insert({column, row});
    }
    devices.push_back({design, {"", recover(commands, design, machine_programs)}});
  }

  // A host that wants no trace passes no buffer for it.
  void read_signature(const ShippedStream& own) {
    for (const std::uint64_t bytes : own.buffer_bytes)
      parameters.push_back(shipped_parameter(parameters.size(), bytes));
    std::span needed(parameters);
    if (own.sets_up_trace && !needed.empty()) needed = needed.first(needed.size() - 1);
    while (!needed.empty() && needed.back().bytes == 0) needed = needed.first(needed.size() - 1);
    for (const DesignParameter& each : needed) sequence.parameters.push_back(each.parameter);
  }

  std::deque<Design> designs_;
};

using Scratchpad = std::array<std::uint32_t, ScratchpadTerm::words>;

// A binary has no names for its parameters.
Scratchpad scratchpad_of(const std::map<std::string, double>& parameters) {
  Scratchpad words{};
  for (const auto& [name, value] : parameters) {
    unsigned word = 0;
    const auto bits = value < 0 ? scalar_bits(value, ElementType::int32)
                                : scalar_bits(value, ElementType::uint32);
    if (llvm::StringRef(name).getAsInteger(10, word) || word >= words.size() || !bits) {
      throw BadRequest(
          fmt::format("a binary's parameter is a word of the scratchpad, 0 to {}, with a whole "
                      "number of 32 bits; not '{}'",
                      words.size() - 1, name));
    }
    words[word] = *bits;
  }
  return words;
}

class ShippedSequencer final : public Sequencer {
 public:
  explicit ShippedSequencer(const ShippedDesign& design)
      : design_(design), held_(design.first_pdi ? *design.first_pdi + 1 : 0) {}

  void choose_kernel(const std::string& name) override {
    const auto kernel = std::ranges::find(design_.kernels, name, &ShippedKernel::name);
    if (kernel == design_.kernels.end())
      throw BadRequest(fmt::format("'{}' has no kernel '{}'", design_.file, name));
    own_ = design_.stream ? &*design_.stream : nullptr;
    if (const std::optional<std::size_t> index = kernel->stream) {
      const Stream& stream = design_.streams[*index];
      design_.check_fits(stream);
      own_ = &others_.try_emplace(*index, stream, design_.device).first->second;
    }
    if (kernel->pdi == pdi_) return;
    pdi_ = kernel->pdi;
    lowered_ = {};
    if (pdi_) (first_ ? due_ : held_) = *pdi_ + 1;
  }

  const Sequence& lower(std::span<const std::int64_t> /*scalars*/,
                        const std::map<std::string, double>& parameters,
                        const std::optional<Source>& instructions) override {
    const ShippedStream& stream = instructions ? stream_of(*instructions) : own_stream();
    if (!first_) {
      // A load that opens the first dispatch is the configuration, which a host does not time.
      if (!stream.loads.empty() && stream.loads.front().before == 0)
        held_ = configuration_of(stream.loads.front());
      first_ = held_;
    }
    if (const Inputs inputs{&stream, held_, scratchpad_of(parameters)}; inputs != lowered_) {
      lowered_ = inputs;
      splice_loads(stream);
    }
    if (std::exchange(due_, 0) != 0) lowered_ = {};
    held_ = held_after_;
    return sequence_;
  }

  [[nodiscard]] std::span<const Command> setup() const override {
    return design_.configurations[first_.value_or(0)].commands;
  }

 private:
  // All that a dispatch's commands depend on.
  struct Inputs {
    const ShippedStream* stream = nullptr;
    std::size_t held = 0;
    Scratchpad scratchpad = {};

    bool operator==(const Inputs&) const = default;
  };

  [[nodiscard]] const ShippedStream& own_stream() const {
    if (own_ != nullptr) return *own_;
    throw BadRequest(fmt::format("a dispatch of '{}' needs an instruction stream", design_.file));
  }

  const ShippedStream& stream_of(const Source& source) {
    if (!given_ || !source.text || source.text != given_text_) {
      const Stream stream = read_stream(source);
      lowered_ = {};
      design_.check_fits(stream);
      given_.emplace(stream, design_.device);
      given_text_ = source.text;
    }
    return *given_;
  }

  [[nodiscard]] std::size_t configuration_of(const CommandList::Load& load) const {
    if (load.pdi + 1 >= design_.configurations.size())
      reject(load.source->place, "this loads a PDI that the design does not have");
    return load.pdi + 1;
  }

  void splice_load(std::size_t configuration, const Op* source) {
    // The firmware skips a load of what it loaded last.
    if (configuration == held_after_) return;
    held_after_ = configuration;
    sequence_.loads[sequence_.commands.size()] = &design_.devices[held_after_].design;
    sequence_.commands.push_back({Command::Kind::reset});
    llvm::append_range(sequence_.commands, design_.configurations[held_after_].commands);
    sequence_.sources.resize(sequence_.commands.size(), source);
    if (sequence_.commands.size() > 4 * max_sequence_steps)
      refuse(source->place, "a dispatch that loads so much");
  }

  void splice_loads(const ShippedStream& stream) {
    sequence_ = {};
    sequence_.attachments = stream.attachments;
    for (const DeviceCode& device : design_.devices) sequence_.uses[&device.design] = {};
    sequence_.loads[0] = &design_.devices[held_after_ = held_].design;
    std::size_t done = 0;
    const auto copy_until = [&](std::size_t end) {
      for (; done < end; ++done) {
        Command& command = sequence_.commands.emplace_back(stream.commands[done]);
        sequence_.sources.push_back(stream.sources[done]);
        if (command.kind != Command::Kind::add) continue;
        const ScratchpadTerm& term = stream.terms.at(done);
        const std::uint64_t addend = term.of(lowered_.scratchpad.at(term.word));
        command.value = addend;
        command.mask = addend >> 32;
      }
    };
    if (due_ != 0) splice_load(due_, stream.whole);
    for (const CommandList::Load& load : stream.loads) {
      copy_until(load.before);
      splice_load(configuration_of(load), load.source);
    }
    copy_until(stream.commands.size());
  }

  const ShippedDesign& design_;
  const ShippedStream* own_ = design_.stream ? &*design_.stream : nullptr;
  std::map<std::size_t, ShippedStream> others_;         // Of the kernels that have been chosen.
  std::optional<std::size_t> pdi_ = design_.first_pdi;  // Of the present one.
  std::optional<ShippedStream> given_;                  // By the latest dispatch that brought one.
  std::optional<std::string> given_text_;
  // Among the design's configurations.
  std::optional<std::size_t> first_;
  std::size_t held_, held_after_ = 0;
  std::size_t due_ = 0;  // To be loaded first, as the driver does for another kernel.
  Inputs lowered_;       // What `sequence_` was made for.
  Sequence sequence_;
};

std::unique_ptr<Sequencer> ShippedDesign::make_sequencer() const {
  return std::make_unique<ShippedSequencer>(*this);
}

}  // namespace

std::shared_ptr<LoweredDesign> lower_shipped(const DesignRequest& request) {
  return std::make_shared<ShippedDesign>(request);
}

DesignParameter shipped_parameter(std::size_t index, std::uint64_t bytes) {
  const std::string name = fmt::format("arg{}", index);
  return {{name, bytes == 0 ? name : fmt::format("{}: {} bytes", name, bytes), true, std::nullopt},
          bytes};
}

}  // namespace tilesim::design
