#include "sim/aie/binary/debug_lines.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/MemoryBuffer.h>

namespace tilesim::binary {
namespace {

// Of aie_api, of Peano's intrinsics and C++ library, and of Chess's.
constexpr llvm::StringLiteral vendor_folders[] = {"aie_api/", "/lib/clang/", "/include/c++/",
                                                  "/aietools/"};

bool is_the_users(const llvm::DILineInfo& frame) {
  return frame.Line != 0 && frame.FileName != llvm::DILineInfo::BadString &&
         llvm::none_of(vendor_folders, [&](llvm::StringRef folder) {
           return llvm::StringRef(frame.FileName).contains(folder);
         });
}

}  // namespace

DebugLines::DebugLines(const Object& object) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> sections;
  for (const auto& [name, bytes] : object.debug_sections)
    sections[name] = llvm::MemoryBuffer::getMemBuffer(llvm::toStringRef(bytes), name, false);
  dwarf_ = llvm::DWARFContext::create(sections, 4, true, llvm::consumeError, llvm::consumeError);
}

std::optional<SourceLocation> DebugLines::at(const Section& section, std::uint32_t offset) const {
  const llvm::DIInliningInfo frames = dwarf_->getInliningInfoForAddress(
      {section.debug_address + offset},
      llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
  for (unsigned index = 0; index < frames.getNumberOfFrames(); ++index) {
    const llvm::DILineInfo& frame = frames.getFrame(index);
    if (is_the_users(frame)) return SourceLocation{frame.FileName, frame.Line, frame.Column};
  }
  return std::nullopt;
}

}  // namespace tilesim::binary
