#include "sim/aie/jit/host_code.hpp"

#include <doctest/doctest.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <set>

namespace tilesim::jit {

TEST_CASE("host code never lies where earlier code did") {
  const auto define = [](llvm::Module& module) {
    llvm::IRBuilder<> builder(module.getContext());
    auto* function = llvm::cast<llvm::Function>(
        module.getOrInsertFunction("seven", builder.getInt32Ty()).getCallee());
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
    builder.CreateRet(builder.getInt32(7));
  };
  std::set<void*> addresses;
  for (int round = 0; round < 20; ++round) {
    HostCode code;
    code.add("a function that returns seven", Tier::baseline, define, {});
    const auto seven = code.find<int (*)()>("seven");
    CHECK(seven() == 7);
    CHECK(addresses.insert(reinterpret_cast<void*>(seven)).second);
  }
}

}  // namespace tilesim::jit
