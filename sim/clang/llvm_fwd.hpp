#pragma once

// The types of LLVM and clang that our headers name, so that none need include theirs.
namespace clang {
class ASTConsumer;
class ASTContext;
class Preprocessor;
}  // namespace clang

namespace llvm {
class AllocaInst;
class BasicBlock;
class CallInst;
class Constant;
class DataLayout;
class Function;
class GlobalValue;
class GlobalVariable;
class IRBuilderBase;
class Instruction;
class LLVMContext;
class Loop;
class LoopInfo;
class MDNode;
class Module;
class ScalarEvolution;
class Type;
class Use;
class Value;
}  // namespace llvm
