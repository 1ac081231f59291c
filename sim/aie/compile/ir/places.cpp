#include "sim/aie/compile/ir/places.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>

#include <optional>

#include "sim/aie/guest_headers.hpp"
#include "sim/errors.hpp"

namespace tilesim::compile {
namespace {

// The innermost inlined frame that is the user's.
std::optional<SourceLocation> own_place(const llvm::Instruction& instruction) {
  for (const llvm::DILocation* frame = instruction.getDebugLoc(); frame != nullptr;
       frame = frame->getInlinedAt()) {
    if (frame->getLine() != 0 && !is_guest_header(frame->getFilename())) {
      return SourceLocation{frame->getFilename().str(), frame->getLine(), frame->getColumn()};
    }
  }
  return std::nullopt;
}

// What the optimiser made or merged has no line, so borrow one from a user or a neighbour.
std::optional<SourceLocation> nearby_place(const llvm::Instruction& instruction) {
  if (auto place = own_place(instruction)) return place;
  for (const llvm::User* user : instruction.users()) {
    if (auto place = own_place(*llvm::cast<llvm::Instruction>(user))) return place;
  }
  for (const auto* other = &instruction; other != nullptr; other = other->getPrevNode()) {
    if (auto place = own_place(*other)) return place;
  }
  return std::nullopt;
}

// Goes out through the inlined frames while their files pass, and drops template arguments.
std::string outermost_function(const llvm::Instruction& instruction,
                               bool (*passes)(std::string_view)) {
  llvm::StringRef name;
  for (const llvm::DILocation* frame = instruction.getDebugLoc();
       frame != nullptr && passes(frame->getFilename()); frame = frame->getInlinedAt()) {
    name = frame->getScope()->getSubprogram()->getName();
  }
  return name.split('<').first.str();
}

}  // namespace

bool is_users(const llvm::Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  return source != nullptr && source->getLine() != 0 && !is_guest_header(source->getFilename());
}

SourceLocation place_of(const llvm::Instruction& instruction) {
  return place_of(instruction, *instruction.getFunction());
}

SourceLocation place_of(const llvm::Instruction& instruction, const llvm::Function& original) {
  if (auto place = nearby_place(instruction)) return *place;
  return place_of(original);
}

// A library function that was not inlined answers at the user's nearest call that leads to it.
SourceLocation place_of(const llvm::Function& function) {
  llvm::SetVector<const llvm::Function*> callers;
  callers.insert(&function);
  for (std::size_t next = 0; next < callers.size(); ++next) {
    if (is_users(*callers[next])) {
      const llvm::DISubprogram& source = *callers[next]->getSubprogram();
      return {source.getFilename().str(), source.getLine()};
    }
    for (const llvm::User* user : callers[next]->users()) {
      const auto* call = llvm::dyn_cast<llvm::Instruction>(user);
      if (call == nullptr) continue;
      if (auto place = nearby_place(*call)) return *place;
      callers.insert(call->getFunction());
    }
  }
  return {function.getParent()->getSourceFileName(), 1};
}

std::string called_by_user(const llvm::Instruction& instruction) {
  return outermost_function(instruction, is_guest_header);
}

std::string intrinsic_of(const llvm::Instruction& instruction) {
  return outermost_function(instruction, [](std::string_view file) {
    return is_guest_header(file) && llvm::StringRef(file).contains("/include/tilesim/");
  });
}

void refuse(const llvm::Instruction& instruction, const std::string& what) {
  throw CannotBuild(to_string(place_of(instruction)) + ": " + what + " is not modelled");
}

}  // namespace tilesim::compile
