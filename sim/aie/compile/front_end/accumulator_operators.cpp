#include "sim/aie/compile/front_end/accumulator_operators.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "sim/base/resources.hpp"

namespace tilesim::compile {
namespace {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;
using llvm::isa;

class AccumulatorOperators : public clang::ASTConsumer {
 public:
  void Initialize(clang::ASTContext& context) override { context_ = &context; }

  // Instances of templates arrive here too.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) visit(declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* method) override {
    if (method->getParentFunctionOrMethod() != nullptr) visit(method);  // Of a local class.
  }
  void HandleInterestingDecl(clang::DeclGroupRef) override {}  // From the precompiled prelude.

 private:
  void visit(clang::Decl* declaration) {
    if (declaration->isTemplated()) return;
    if (auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
      if (!function->doesThisDeclarationHaveABody()) return;
      if (auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
        for (const auto* member : constructor->inits()) visit(member->getInit());
      }
      visit(function->getBody());
    } else if (auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
      visit(variable->getInit());
    } else if (auto* scope = dyn_cast<clang::DeclContext>(declaration)) {
      for (clang::Decl* member : scope->decls()) visit(member);
    }
  }

  // Visits only what code is generated for, since that is when Peano looks.
  void visit(clang::Stmt* statement) {
    if (statement == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return;
    if (auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(statement)) visit(argument->getExpr());
    if (auto* member = dyn_cast<clang::CXXDefaultInitExpr>(statement)) visit(member->getExpr());
    if (auto* branch = dyn_cast<clang::IfStmt>(statement)) {
      if (const auto taken = branch->getNondiscardedCase(*context_)) {
        visit(branch->getInit());
        return visit(*taken);
      }
    }
    for (clang::Stmt* child : statement->children()) visit(child);

    if (auto* binary = dyn_cast<clang::BinaryOperator>(statement)) {
      check(*binary);
    } else if (auto* unary = dyn_cast<clang::UnaryOperator>(statement)) {
      const auto opcode = unary->getOpcode();
      if (opcode != clang::UO_AddrOf && opcode != clang::UO_Plus && opcode != clang::UO_Extension) {
        refuse_unknown(*unary, *unary->getSubExpr(), clang::UnaryOperator::getOpcodeStr(opcode));
      }
    } else if (auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(statement)) {
      refuse_unknown(*subscript, *subscript->getBase(), "[]");
    } else if (auto* list = dyn_cast<clang::InitListExpr>(statement)) {
      const auto is_nonzero = [&](const Expr* lane) { return is_nonzero_lane(*lane); };
      if (is_accumulator(list->getType()) && llvm::any_of(list->inits(), is_nonzero)) {
        refuse_unknown(*list, *list, "{}");
      }
    }
  }

  void check(clang::BinaryOperator& binary) {
    const auto opcode = binary.getOpcode();
    if (opcode == clang::BO_Assign || opcode == clang::BO_Comma) return;
    const bool adds = opcode == clang::BO_Add || opcode == clang::BO_AddAssign;
    const bool subtracts = opcode == clang::BO_Sub || opcode == clang::BO_SubAssign;
    const auto is_scalar = [](Expr* side) {
      return !side->IgnoreParenImpCasts()->getType()->isVectorType();
    };
    if ((!adds && !subtracts) || is_scalar(binary.getLHS()) || is_scalar(binary.getRHS())) {
      return refuse_unknown(binary, *binary.getLHS(), binary.getOpcodeStr());
    }
    if (!is_accumulator(binary.getType()) || is_ours(binary)) return;

    const char* name = adds ? "add" : "sub";
    if (!binary.isCompoundAssignmentOp()) {
      clang::FunctionDecl* meaning = find_meaning(adds ? "plus" : "minus", binary.getType());
      if (meaning != nullptr) return replace_by_call(binary, *meaning);
    }
    report(binary, "Peano cannot compile '%0' on a %1; call %2(a, b)")
        << binary.getOpcodeStr() << name_of(binary.getType()) << name;
  }

  void refuse_unknown(const Expr& operation, const Expr& operand, llvm::StringRef spelling) {
    if (!is_accumulator(operand.getType()) || is_ours(operation)) return;
    report(operation,
           "'%0' on a %1 is not modelled, since Peano does not apply it lane by "
           "lane; call an intrinsic, or cast to a vector first")
        << spelling << name_of(operand.getType());
  }

  bool is_nonzero_lane(const Expr& lane) const {
    if (lane.isValueDependent() || !lane.getType()->isIntegerType()) return false;
    const auto value = lane.getIntegerConstantExpr(*context_);
    return !value || !value->isZero();
  }

  // types.h gives each kind of accumulator a lane type. Comparing 32-bit lanes gives `long` ones
  // too, so up to a vector register's width those count only under their name.
  bool is_accumulator(QualType type) const {
    const auto* vector = type.isNull() ? nullptr : type->getAs<clang::VectorType>();
    if (vector == nullptr || type->isDependentType()) return false;
    const QualType lane = vector->getElementType();
    if (context_->hasSameType(lane, context_->LongTy)) {
      return context_->getTypeSize(type) > 512 || lane->getAs<clang::TypedefType>() != nullptr;
    }
    return context_->hasSameType(lane, context_->UnsignedLongTy) ||
           context_->hasSameType(lane, context_->LongLongTy);
  }

  std::string name_of(QualType accumulator) const {
    const auto* vector = accumulator->castAs<clang::VectorType>();
    const QualType lane = vector->getElementType();
    const std::string kind =
        lane->isUnsignedIntegerType() ? "float" : std::to_string(context_->getTypeSize(lane));
    return "v" + std::to_string(vector->getNumElements()) + "acc" + kind;
  }

  // Our own headers mean the integer lanes.
  bool is_ours(const Expr& operation) const {
    static const std::string ours = resource("isa/aie/include");
    const clang::SourceManager& sources = context_->getSourceManager();
    return sources.getFilename(sources.getSpellingLoc(operation.getExprLoc())).starts_with(ours);
  }

  // intrinsics/operators.h has an overload for each operator that Peano can compile.
  clang::FunctionDecl* find_meaning(const std::string& name, QualType type) const {
    const auto* identifier = &context_->Idents.get("__tilesim_" + name);
    for (auto* found : context_->getTranslationUnitDecl()->lookup(identifier)) {
      auto* function = dyn_cast<clang::FunctionDecl>(found);
      if (function != nullptr &&
          context_->hasSameUnqualifiedType(function->getReturnType(), type)) {
        return function;
      }
    }
    return nullptr;
  }

  // `a + b` becomes `0, plus(a, b)`, which needs no change to its parent.
  void replace_by_call(clang::BinaryOperator& binary, clang::FunctionDecl& function) const {
    clang::ASTContext& context = *context_;
    const clang::SourceLocation place = binary.getOperatorLoc();
    function.markUsed(context);
    auto* name = clang::DeclRefExpr::Create(context, {}, {}, &function, false, place,
                                            function.getType(), clang::VK_LValue);
    auto* callee = clang::ImplicitCastExpr::Create(
        context, context.getPointerType(function.getType()), clang::CK_FunctionToPointerDecay, name,
        nullptr, clang::VK_PRValue, {});
    binary.setRHS(clang::CallExpr::Create(context, callee, {binary.getLHS(), binary.getRHS()},
                                          binary.getType(), clang::VK_PRValue, place, {}));
    binary.setLHS(clang::IntegerLiteral::Create(context, llvm::APInt(32, 0), context.IntTy, place));
    binary.setOpcode(clang::BO_Comma);
  }

  template <unsigned size>
  clang::DiagnosticBuilder report(const Expr& at, const char (&message)[size]) const {
    clang::DiagnosticsEngine& diagnostics = context_->getDiagnostics();
    return diagnostics.Report(
        at.getExprLoc(), diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, message));
  }

  clang::ASTContext* context_ = nullptr;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_operator_rewriter() {
  return std::make_unique<AccumulatorOperators>();
}

}  // namespace tilesim::compile
