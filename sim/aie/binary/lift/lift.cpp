#include "sim/aie/binary/lift/lift.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include "sim/aie/binary/calling_convention.hpp"
#include "sim/aie/binary/lift/function_lifter.hpp"
#include "sim/aie/binary/lift/promote_registers.hpp"
#include "sim/aie/binary/lift/result_registers.hpp"
#include "sim/aie/binary/lift/routine_calls.hpp"
#include "sim/aie/binary/loop_reports.hpp"

namespace tilesim::binary {
namespace {

using jit::Machine;

using Functions = std::map<std::uint32_t, llvm::Function*>;  // For each of the survey's entries.

Functions lift_functions(const Program& program, const Survey& survey, jit::HostModule& host,
                         jit::ProfileCounters& counters, std::size_t first_loop) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> groups;
  for (const std::uint32_t entry : survey.entries)
    groups[survey.function_of(entry)].push_back(entry);
  Functions functions;
  for (const auto& [start, entries] : groups) {
    llvm::Function* function =
        host.add_function("lifted", FunctionLifter::type(host.module->getContext()));
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    FunctionLifter(*function, host, program, survey, counters, first_loop).lift(entries);
    for (const std::uint32_t entry : entries) functions[entry] = function;
  }
  return functions;
}

void pass_arguments(CoreBuilder& ir) {
  const auto word = [&](unsigned index) { return ir.CreateLoad(ir.getInt64Ty(), ir.word(index)); };
  const auto low = [&](Value* value) { return ir.CreateTrunc(value, ir.getInt32Ty()); };
  for (unsigned index = 0; index < pointer_arguments; ++index) {
    ir.write(fmt::format("p{}", index), low(word(index)),
             low(ir.CreateLShr(word(index), jit::object_offset_shift)));
  }
  for (unsigned index = 0; index < scalar_arguments; ++index)
    ir.write(fmt::format("r{}", index), low(word(first_scalar_word + index)));
  ir.write("lr", ir.getInt32(return_to_host));
  // An overflow has a finding of its own, so the stack's accesses are held to no bounds.
  ir.write("sp", low(ir.call<&Machine::pass_on_stack>(ir.add_site())),
           ir.getInt32(CoreBuilder::any_object));
}

void pass_results(CoreBuilder& ir) {
  ir.CreateStore(
      ir.CreateOr(ir.to_word(ir.read("r0")), ir.CreateShl(ir.to_word(ir.read("r1")), 32)),
      ir.word(0));
  ir.CreateStore(ir.pointer(ir.read("p0"), ir.origin_of(ir.registers.named("p0"))), ir.word(1));
}

// Goes from one function to the next, until the outermost returns.
void dispatch(CoreBuilder& ir, BundleMeter& meter, Value* start, const Functions& functions) {
  llvm::BasicBlock* before = ir.GetInsertBlock();
  llvm::BasicBlock *again = ir.new_block(), *astray = ir.new_block(), *done = ir.new_block();
  Value* first = ir.to_word(start);
  ir.CreateBr(again);
  ir.SetInsertPoint(again);
  llvm::PHINode* jump = ir.CreatePHI(ir.getInt64Ty(), 0);
  jump->addIncoming(first, before);
  meter.watch_the_horizon();
  Value* target = ir.CreateTrunc(jump, ir.getInt32Ty());
  llvm::SwitchInst* choice = ir.CreateSwitch(target, astray);
  choice->addCase(ir.getInt32(return_to_host), done);

  const auto add_case = [&](std::uint32_t address, llvm::function_ref<Value*()> next) {
    ir.SetInsertPoint(ir.new_block());
    choice->addCase(ir.getInt32(address), ir.GetInsertBlock());
    Value* value = next();
    jump->addIncoming(value, ir.GetInsertBlock());
    ir.CreateBr(again);
  };
  for (const auto& entry : functions)
    add_case(entry.first, [&] { return ir.CreateCall(entry.second, {ir.state(), target}); });
  for (const auto& routine : ir.program.routines) {
    add_case(routine.first, [&] {
      call_routine(ir, meter, routine.second);
      return ir.to_word(ir.read("lr"));
    });
  }

  ir.SetInsertPoint(astray);
  ir.call<&Machine::jump_astray>(ir.add_site(),
                                 {target, ir.CreateLShr(jump, 32), ir.getInt32(ir.program.end())});
  ir.CreateUnreachable();
  ir.SetInsertPoint(done);
}

}  // namespace

llvm::Function* lift(const Program& program, jit::HostModule& host,
                     jit::ProfileCounters& counters) {
  const Survey survey(program);
  const std::size_t first_loop = counters.add_loops(loop_reports(program, survey));
  const Functions functions = lift_functions(program, survey, host, counters, first_loop);

  llvm::LLVMContext& context = host.module->getContext();
  llvm::Function* gateway = host.add_function(
      "gateway", llvm::FunctionType::get(llvm::Type::getVoidTy(context),
                                         FunctionLifter::type(context)->params(), false));
  gateway->setLinkage(llvm::GlobalValue::InternalLinkage);
  CoreBuilder ir(*gateway, host, program, survey);
  ir.address = program.entries.begin()->second;
  Value* stack_pointer = ir.field(offsetof(jit::GuestState, stack_pointer));
  Value* callers_stack = ir.CreateLoad(ir.getInt32Ty(), stack_pointer);
  llvm::BasicBlock *first = ir.GetInsertBlock(), *call = ir.new_block();
  ir.SetInsertPoint(call);
  pass_arguments(ir);
  BundleMeter meter(ir, counters, first_loop);
  dispatch(ir, meter, gateway->getArg(1), functions);
  pass_results(ir);
  ir.CreateStore(callers_stack, stack_pointer);
  ir.CreateRetVoid();

  llvm::SetVector<llvm::Function*> distinct;
  for (const auto& [entry, function] : functions) distinct.insert(function);
  promote_registers(distinct.getArrayRef(), *gateway);

  ir.SetInsertPoint(first);
  for (const auto& [name, entry] : program.entries)
    skip_result_registers(ir, gateway->getArg(1), entry, *functions.at(entry));
  ir.CreateBr(call);
  return gateway;
}

}  // namespace tilesim::binary
