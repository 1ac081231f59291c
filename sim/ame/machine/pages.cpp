#include "sim/ame/machine/pages.hpp"

#include <llvm/Support/Alignment.h>
#include <sys/mman.h>

#include "sim/base/pages.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

std::size_t into_huge_page(const std::uint8_t* byte) {
  return reinterpret_cast<std::uintptr_t>(byte) % huge_page;
}

}  // namespace

// Operands go at the end, so that is where a huge page ends. The start has a whole one around it
// too.
Pages::Pages(std::size_t size) {
  const std::size_t mapped = size + 3 * huge_page;
  void* const first =
      mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED) throw BadRequest("the host cannot spare that much memory");
  mapping_ = {static_cast<std::uint8_t*>(first), mapped};
  constexpr std::size_t small_page = 4096;
  const std::size_t end = mapped - into_huge_page(mapping_.data() + mapped);
  bytes_ = mapping_.subspan((end - size) / small_page * small_page, size);
}

Pages::~Pages() { munmap(mapping_.data(), mapping_.size()); }

void Pages::expect_use(std::span<std::uint8_t> part) {
  if (part.size() < huge_page / 4) return;
  const std::size_t before = into_huge_page(part.data());
  prefer_huge_pages(part.data() - before, llvm::alignTo(before + part.size(), huge_page));
}

}  // namespace tilesim
