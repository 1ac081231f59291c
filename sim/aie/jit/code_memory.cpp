#include "sim/aie/jit/code_memory.hpp"

#include <llvm/ExecutionEngine/Orc/MapperJITLinkMemoryManager.h>
#include <sys/mman.h>
#include <unistd.h>

#include <tuple>

namespace tilesim::jit {
namespace {

using llvm::orc::ExecutorAddrRange;
using llvm::orc::InProcessMemoryMapper;

// It is the first base, so it goes last, once the pages are free. It keeps only their addresses.
struct UsedAddresses {
  std::vector<ExecutorAddrRange> ranges;

  ~UsedAddresses() {
    for (const ExecutorAddrRange& range : ranges) {
      std::ignore = mmap(range.Start.toPtr<void*>(), range.size(), PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    }
  }
};

class Mapper final : UsedAddresses, public InProcessMemoryMapper {
 public:
  Mapper() : InProcessMemoryMapper(getpagesize()) {}

  void reserve(std::size_t bytes, OnReservedFunction on_reserved) override {
    InProcessMemoryMapper::reserve(bytes, [&](llvm::Expected<ExecutorAddrRange> range) {
      if (range) ranges.push_back(*range);
      on_reserved(std::move(range));
    });
  }
};

}  // namespace

std::unique_ptr<llvm::jitlink::JITLinkMemoryManager> make_code_memory() {
  return std::make_unique<llvm::orc::MapperJITLinkMemoryManager>(getpagesize(),
                                                                 std::make_unique<Mapper>());
}

}  // namespace tilesim::jit
