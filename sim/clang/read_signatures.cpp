#include "sim/clang/read_signatures.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

using Kind = ElementTraits::Kind;

std::optional<ElementType> type_with(Kind kind, std::uint64_t bits) {
  for (const ElementTraits& row : element_types) {
    if (row.kind == kind && row.bytes * 8 == bits) return row.type;
  }
  return std::nullopt;
}

// Packed types, and vectors of them, are known by name: v128uint4, bfp16ebs8, int4_t.
std::optional<ElementType> packed_type_named(llvm::StringRef name) {
  if (name.consume_front("v")) name = name.ltrim("0123456789");
  name.consume_back("_t");
  name.consume_back("_unaligned");
  for (const ElementTraits& row : element_types) {
    if (row.kind == Kind::packed && row.name == std::string_view(name)) return row.type;
  }
  return std::nullopt;
}

std::optional<ElementType> element_type(clang::QualType type, const clang::ASTContext& ast) {
  if (const auto* alias = type->getAs<clang::TypedefType>()) {
    const llvm::StringRef name = alias->getDecl()->getName();
    if (const auto packed = packed_type_named(name)) return packed;
    if (name.ends_with("accfloat")) return ElementType::float32;
    return element_type(alias->desugar(), ast);
  }
  if (const auto* array = ast.getAsArrayType(type)) {
    return element_type(array->getElementType(), ast);
  }
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    return element_type(vector->getElementType(), ast);
  }
  if (const auto* record = type->getAsRecordDecl()) {
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance != nullptr && record->getQualifiedNameAsString() == "aie::vector") {
      return element_type(instance->getTemplateArgs()[0].getAsType(), ast);
    }
    return packed_type_named(record->getName());
  }
  if (type->isBooleanType()) return ElementType::boolean;
  if (type->isRealFloatingType()) return type_with(Kind::floating, ast.getTypeSize(type));
  if (!type->isIntegralOrEnumerationType()) return std::nullopt;
  const bool is_signed = type->isSignedIntegerOrEnumerationType();
  if (ast.getIntWidth(type) == 4) return is_signed ? ElementType::int4 : ElementType::uint4;
  return type_with(is_signed ? Kind::signed_integer : Kind::unsigned_integer,
                   ast.getTypeSize(type));
}

Parameter read_parameter(const clang::ParmVarDecl& declared, const clang::ASTContext& ast) {
  const clang::QualType type = declared.getType();
  Parameter parameter;
  parameter.name = declared.getName();
  llvm::raw_string_ostream declaration(parameter.declaration);
  type.getUnqualifiedType().print(declaration, ast.getPrintingPolicy(), parameter.name);
  parameter.is_buffer = type->isPointerType() || type->isReferenceType();
  if (parameter.is_buffer) {
    parameter.type = element_type(type->getPointeeType(), ast);
  } else if (type->isScalarType()) {
    parameter.type = element_type(type, ast);
  }
  return parameter;
}

void collect(const clang::DeclContext& scope, clang::ASTContext& ast,
             clang::ASTNameGenerator& mangler, std::vector<Signature>& signatures) {
  const clang::SourceManager& sources = ast.getSourceManager();
  for (const clang::Decl* declared : scope.noload_decls()) {
    if (sources.isInSystemHeader(sources.getExpansionLoc(declared->getLocation()))) continue;
    if (llvm::isa<clang::LinkageSpecDecl, clang::NamespaceDecl>(declared)) {
      collect(*llvm::cast<clang::DeclContext>(declared), ast, mangler, signatures);
    }
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declared);
    if (function == nullptr || !function->doesThisDeclarationHaveABody() ||
        function->isCXXClassMember() || !function->isExternallyVisible() || function->isInlined()) {
      continue;
    }
    const clang::PresumedLoc place = sources.getPresumedLoc(function->getLocation());
    Signature& signature = signatures.emplace_back();
    signature.name = function->getNameAsString();
    signature.symbol = mangler.getName(function);
    signature.is_extern_c = function->isExternC();
    signature.returns_aggregate = function->getReturnType()->isRecordType();
    signature.location = {place.getFilename(), place.getLine(), place.getColumn()};
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
      signature.parameters.push_back(read_parameter(*parameter, ast));
    }
  }
}

}  // namespace

std::vector<Signature> read_signatures(clang::ASTContext& ast) {
  std::vector<Signature> signatures;
  clang::ASTNameGenerator mangler(ast);
  collect(*ast.getTranslationUnitDecl(), ast, mangler, signatures);
  return signatures;
}

std::vector<std::string> entry_names(const std::vector<Signature>& defined) {
  const bool any_extern_c = std::ranges::any_of(defined, &Signature::is_extern_c);
  std::vector<std::string> names;
  for (const Signature& function : defined) {
    if (function.is_extern_c || !any_extern_c) names.push_back(function.name);
  }
  if (names.empty()) {
    throw BadRequest("the source defines no function to call; does it need a -D flag?");
  }
  return names;
}

Signature find_entry(const std::vector<Signature>& defined, const std::string& name) {
  const std::vector<std::string> candidates = entry_names(defined);
  const std::string list = fmt::to_string(fmt::join(candidates, ", "));
  if (name.empty() && candidates.size() > 1) {
    throw BadRequest(fmt::format("choose a function with --entry: {}", list));
  }
  std::vector<Signature> matches;
  for (const Signature& function : defined) {
    if (function.name == (name.empty() ? candidates.front() : name)) matches.push_back(function);
  }
  if (std::ranges::any_of(matches, &Signature::is_extern_c)) {
    std::erase_if(matches, [](const Signature& function) { return !function.is_extern_c; });
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    throw BadRequest(fmt::format("there is no entry '{}'; the source defines: {}", name, list));
  }
  throw BadRequest(fmt::format("'{}' is overloaded; wrap the one you mean in extern \"C\"", name));
}

}  // namespace tilesim::compile
