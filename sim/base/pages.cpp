#include "sim/base/pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace tilesim {

void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace tilesim
