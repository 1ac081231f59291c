#include "sim/aie/design/lower/sequence.hpp"

#include "sim/aie/design/lower/sequence/interpreter.hpp"
#include "sim/aie/design/lower/sequence/verifier.hpp"

namespace tilesim::design {
namespace {

// The operation that loads a design before anything else is done, or null.
const Op* opening_load(const Module& module) {
  if (opens_with_parameter_sync(*module.sequence, module.designs.front())) return nullptr;
  for (const Op& op : module.sequence->region()) {
    if (loaded_device(op) != nullptr) return &op;
    if (!is_arithmetic(op) && !op.name.starts_with("memref.")) break;
  }
  return nullptr;
}

}  // namespace

std::vector<SequenceParameter> read_parameters(const Op& sequence) {
  std::vector<SequenceParameter> parameters;
  const Terms terms = sequence.terms();
  for (const Terms& item : terms.has("(") ? terms.inside("(").items() : std::vector<Terms>()) {
    const auto buffer = item.has("memref") ? std::optional(any_memref_type(item)) : std::nullopt;
    parameters.push_back(
        {item[0].read(), buffer ? buffer->element : &scalar_type(item[2]), buffer});
    if (!buffer && parameters.back().type->is_float())
      refuse(item.place(), "a float argument of a sequence");
  }
  add_trace_buffers(sequence, parameters);
  return parameters;
}

Dispatcher::Dispatcher(const Module& module)
    : module_(module),
      dynamic_(verify_sequence(*module.sequence, read_parameters(*module.sequence))),
      held_(&module.designs.front()) {
  // Their arguments may well be constants, so nothing in them counts as dynamic.
  for (const Op* callee : module.called) verify_sequence(*callee, {});
  for (const Design& design : module.designs) configurations_.emplace(&design, configure(design));
  if (const Op* load = opening_load(module)) {
    held_ = &module.design_named(*loaded_device(*load));
    if (is_expanded(*load)) return;
    image_ = held_;
  }
  setup_ = configurations_.at(held_).commands;
}

const Sequence& Dispatcher::lower(std::span<const std::int64_t> scalars,
                                  const std::map<std::string, double>& parameters) {
  Inputs inputs{{scalars.begin(), scalars.end()},
                fill_state_table(module_.scratchpad, parameters),
                held_,
                image_};
  if (inputs == last_inputs_) return last_;

  Lowering lowering(module_, configurations_, dynamic_, inputs);
  interpret(lowering, scalars);
  last_ = std::move(lowering.stream.sequence);
  last_inputs_ = std::move(inputs);
  held_ = last_.loads.rbegin()->second;
  image_ = lowering.image;
  return last_;
}

}  // namespace tilesim::design
