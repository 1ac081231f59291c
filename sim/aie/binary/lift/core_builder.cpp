#include "sim/aie/binary/lift/core_builder.hpp"

#include <algorithm>
#include <stdexcept>

#include "sim/aie/binary/lift/register_access.hpp"
#include "sim/aie/jit/emit/shape.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using jit::data_memory;
using jit::Machine;

// These live in the Machine, where the operations read them.
struct ModeRegister {
  std::string_view name;
  Opcode get, set, copy;  // The last two are of a number and of a register.
};
constexpr ModeRegister mode_registers[] = {
    {"crrnd", Opcode::get_rounding, Opcode::set_rounding, Opcode::copy_rounding},
    {"crsat", Opcode::get_saturation, Opcode::set_saturation, Opcode::set_saturation}};

const ModeRegister* as_mode(const MachineRegister& named) {
  const auto* found = std::ranges::find_if(mode_registers, [&](const ModeRegister& mode) {
    return llvm::StringRef(named.name).equals_insensitive(mode.name);
  });
  return found == std::end(mode_registers) ? nullptr : found;
}

// A register's bytes start as zeros, so they hold its difference from this. The values are those of
// the core's debug registers in aie-rt.
std::uint32_t reset_value(const MachineRegister& of) {
  const llvm::StringRef name = of.name;
  if (name == "le") return aie::Pointer::address_mask;
  return of.file == File::control &&
         (name.ends_with("sign1") || name.ends_with_insensitive("cden"));
}

bool has_origin(const MachineRegister& of) {
  return of.file == File::pointer || of.file == File::scalar || of.name == "sp";
}

}  // namespace

const RegisterFile::Run& CoreBuilder::run_of(const MachineRegister& of, File file) const {
  const auto& runs = registers.runs(of);
  const auto found = std::ranges::find(runs, file, &RegisterFile::Run::file);
  if (found == runs.end()) throw std::logic_error(of.name + " has no part in that file");
  return *found;
}

Value* CoreBuilder::read(const MachineRegister& from, File file) {
  if (const ModeRegister* mode = as_mode(from)) return operation(mode->get, getInt32Ty(), {});
  const RegisterFile::Run& run = run_of(from, file);
  Value* value =
      CreateAlignedLoad(type_of_bytes(*this, run.bytes), bytes_at(run.offset), llvm::Align(4));
  return reset_value(from) == 0 ? value : CreateXor(value, reset_value(from));
}

Value* CoreBuilder::read(std::string_view name) {
  const MachineRegister& from = registers.named(name);
  return read(from, from.file);
}

void CoreBuilder::write(const MachineRegister& to, File file, Value* value, Value* origin) {
  const RegisterFile::Run& run = run_of(to, file);
  if (value->getType()->getPrimitiveSizeInBits() != 8 * run.bytes)
    throw std::logic_error("a value does not fit " + to.name);
  if (to.bits < 32) value = CreateAnd(value, (1U << to.bits) - 1);
  if (const ModeRegister* mode = as_mode(to)) {
    operation(llvm::isa<llvm::Constant>(value) ? mode->set : mode->copy, getVoidTy(), {value});
    return;
  }
  CreateAlignedStore(reset_value(to) == 0 ? value : CreateXor(value, reset_value(to)),
                     bytes_at(run.offset), llvm::Align(4));
  if (has_origin(to)) {
    CreateAlignedStore(origin != nullptr ? origin : getIntN(8 * run.bytes, 0),
                       bytes_at(run.offset + RegisterFile::origin_distance), llvm::Align(4));
  }
  watch_write(to, value);
}

void CoreBuilder::write(std::string_view name, Value* value, Value* origin) {
  const MachineRegister& to = registers.named(name);
  write(to, to.file, value, origin);
}

void CoreBuilder::watch_write(const MachineRegister& to, Value* value) {
  if (to.name == "sp") {
    CreateStore(getInt32(data_memory.begin), field(offsetof(jit::GuestState, stack_pointer)));
    call<&Machine::grow_stack>(add_site(),
                               {CreateSub(value, getInt32(data_memory.begin)), getInt32(0)});
  } else if (to.name == "le") {
    // Only the ends that the survey found test for a loop.
    Value* is_unforeseen =
        CreateICmpULT(CreateSub(value, getInt32(1)), getInt32(program.end() - 1));
    for (const std::uint32_t end : survey.loop_ends)
      is_unforeseen = CreateAnd(is_unforeseen, CreateICmpNE(value, getInt32(end)));
    when(is_unforeseen, [&] { refuse("a loop whose end is computed, or is at no bundle,"); });
  }
}

Value* CoreBuilder::origin_of(const MachineRegister& from) {
  if (!has_origin(from) || !from.parts.empty()) return nullptr;
  return CreateLoad(getInt32Ty(),
                    bytes_at(run_of(from, from.file).offset + RegisterFile::origin_distance));
}

Value* CoreBuilder::pointer(Value* at, Value* origin) {
  Value* offset = CreateSub(CreateAnd(at, aie::Pointer::address_mask), getInt32(data_memory.begin));
  // Past data memory there is one more cell, which nothing owns.
  Value* cell =
      CreateLShr(CreateBinaryIntrinsic(llvm::Intrinsic::umin, offset, getInt32(data_memory.size)),
                 jit::GuestMemory::guard_shift);
  Value* owner =
      CreateLoad(getInt32Ty(),
                 CreateGEP(getInt32Ty(), fixed_pointer(offsetof(jit::GuestState, owners)), cell));
  Value* object = CreateSelect(CreateIsNull(origin), owner, origin);
  return CreateOr(pointer_at(at), CreateShl(to_word(object), jit::object_offset_shift));
}

Value* CoreBuilder::locate(Value* to, unsigned bytes, bool writes) {
  jit::Site& site = add_site();
  site.bytes = bytes;
  site.granule = aie::access_granule(program.target, bytes, bytes);
  site.writes = writes;
  return placeholder(access_placeholder, site, getPtrTy(), to);
}

Value* CoreBuilder::operation(Opcode opcode, llvm::Type* result, llvm::ArrayRef<Value*> operands) {
  const aie::Operation& row = aie::row_of(opcode);
  if (row.has(aie::Trait::needs_array) && !host.is_in_array) {
    refuse("a lock, a stream, a cascade or the processor bus on a lone tile");
    return result->isVoidTy() ? nullptr : llvm::Constant::getNullValue(result);
  }
  if (operands.size() != row.semantics.operand_count)
    throw std::logic_error(std::string(row.name) + " takes other operands");
  jit::Site& site = add_site();
  site.row = &row;
  site.result = jit::shape_of(result).value();
  site.live_lanes.set();
  site.counts_clamps = row.has(aie::Trait::saturates);
  for (const Value* operand : operands)
    site.operands.push_back(jit::shape_of(operand->getType()).value());
  return placeholder(operation_placeholder, site, result, operands);
}

Value* CoreBuilder::either(Value* condition, Arm if_true, Arm if_false) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition))
    return known->isOne() ? if_true() : if_false();
  const std::array starts{new_block(), new_block()};
  llvm::BasicBlock* after = new_block();
  CreateCondBr(condition, starts[0], starts[1]);
  llvm::PHINode* result = nullptr;
  for (const auto& [start, arm] : llvm::zip(starts, std::array{if_true, if_false})) {
    SetInsertPoint(start);
    Value* value = arm();
    if (result == nullptr) result = llvm::PHINode::Create(value->getType(), 2, "", after);
    result->addIncoming(CreateBitCast(value, result->getType()), GetInsertBlock());
    CreateBr(after);
  }
  SetInsertPoint(after);
  return result;
}

jit::Site& CoreBuilder::add_site() { return host.add_site(program.source_of(address)); }

void CoreBuilder::raise(const Trap& trap, std::string message, bool stops) {
  jit::Site& site = add_site();
  site.trap = &trap;
  site.message = std::move(message);
  stops ? call<&Machine::raise_finding>(site) : call<&Machine::note_finding>(site);
}

void CoreBuilder::refuse(const std::string& what) {
  jit::Site& site = add_site();
  site.message = what;
  call<&Machine::refuse>(site);
}

}  // namespace tilesim::binary
