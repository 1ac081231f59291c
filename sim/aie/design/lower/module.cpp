#include "sim/aie/design/lower/module.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/walk.hpp"
#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

bool has_sequence(const Op* device) {
  return std::ranges::any_of(device->region(),
                             [](const Op& op) { return op.name.ends_with(".runtime_sequence"); });
}

// Follows a sequence into those that it runs, and reads each device that they load.
class Loader {
 public:
  Loader(std::span<Op> file, std::optional<aie::Architecture> target, Module& module)
      : file_(file), target_(target), module_(module) {
    walk(file, [&](const Op& op) {
      if (op.name == "aie.device") devices_.push_back(&op);
    });
  }

  // A device that only exists to be loaded has no sequence, and is never what the user means.
  [[nodiscard]] std::string usual_device() const {
    if (devices_.size() < 2 || std::ranges::count_if(devices_, has_sequence) != 1) return {};
    return std::string(symbol_of(**std::ranges::find_if(devices_, has_sequence), "main"));
  }

  void follow(const Op& sequence) {
    if (!followed_.insert(&sequence).second) return;
    if (!callers_.empty()) module_.called.push_back(&sequence);
    if (callers_.size() == max_nesting)
      reject(sequence.place, fmt::format("sequences may run one another {} deep", max_nesting));
    callers_.insert(&sequence);
    walk(sequence.region(), [&](const Op& op) {
      const Term* device = loaded_device(op);
      if (device == nullptr) return;
      const Design& design = load(*device);
      for (const Op& part : op.region()) {
        if (part.name != "aiex.run") continue;
        const Op& callee = called_sequence(part, design);
        if (callers_.contains(&callee)) reject(part.place, "this sequence ends up running itself");
        follow(callee);
      }
    });
    callers_.erase(&sequence);
  }

 private:
  const Design& load(const Term& symbol) {
    std::deque<Design>& designs = module_.designs;
    const auto known = std::ranges::find(designs, symbol.read(), &Design::name);
    if (known != designs.end()) return *known;
    const auto is_it = [&](const Op* device) { return symbol_of(*device, "main") == symbol.text; };
    if (std::ranges::none_of(devices_, is_it))
      reject(symbol.place, fmt::format("no device is called '{}'", symbol.text));
    designs.push_back(read_design(file_, std::string(symbol.text), target_));
    const auto& own = designs.front().topology.device;
    const auto& other = designs.back().topology.device;
    if (own.architecture != other.architecture || own.columns != other.columns) {
      reject(symbol.place, fmt::format("'{}' is for another kind of device than '{}'", symbol.text,
                                       designs.front().name));
    }
    return designs.back();
  }

  std::span<Op> file_;
  std::optional<aie::Architecture> target_;
  Module& module_;
  std::vector<const Op*> devices_;
  std::set<const Op*> followed_, callers_;
};

}  // namespace

const Design& Module::design_named(const Term& symbol) const {
  return *std::ranges::find(designs, symbol.text, &Design::name);
}

const Term* loaded_device(const Op& op) {
  if (op.name == "aiex.configure") return &op.terms().first(Kind::symbol);
  if (op.name != "aiex.npu.load_pdi") return nullptr;
  const auto device = op.attribute("device_ref");
  if (!device) refuse(op.place, "loading an image that has no 'device_ref'");
  return &device->first(Kind::symbol);
}

const Op& called_sequence(const Op& run, const Design& design) {
  const Term& symbol = run.terms().first(Kind::symbol);
  for (const Op* sequence : design.sequences) {
    if (symbol_of(*sequence, "sequence") == symbol.text) return *sequence;
  }
  reject(symbol.place, fmt::format("'{}' has no sequence called '{}'", design.name, symbol.text));
}

Module read_module(std::span<Op> file, const std::string& device, const std::string& sequence,
                   std::optional<aie::Architecture> target, bool needs_sequence) {
  Module module;
  Loader loader(file, target, module);
  const Design& own = module.designs.emplace_back(
      read_design(file, device.empty() ? loader.usual_device() : device, target));
  module.scratchpad = read_scratchpad(file);
  if (!own.sequences.empty()) {
    module.sequence = &choose_op(own.sequences, sequence, "sequence", "--sequence");
    loader.follow(*module.sequence);
  } else if (needs_sequence) {
    refuse(own.op->place, "a device with no 'aie.runtime_sequence'");
  }

  unsigned programs = 0;
  for (Design& design : module.designs) {
    for (auto& [tile, core] : design.cores) core.program = ++programs;
  }
  return module;
}

}  // namespace tilesim::design
