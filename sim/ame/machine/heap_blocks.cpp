#include "sim/ame/machine/heap_blocks.hpp"

namespace tilesim {

HeapBlocks::HeapBlocks(const RiscvProgram& program, riscv::Ram ram)
    : ram_(ram), word_bytes_(program.xlen() / 8) {
  // newlib's allocator has a start too, but no top.
  top_ = program.find("__malloc_sbrk_top");
  if (top_) start_ = program.find("__malloc_sbrk_start");
}

std::uint64_t HeapBlocks::word_at(std::uint64_t address) const {
  return word_bytes_ == 4 ? ram_.read<std::uint32_t>(address).value_or(0)
                          : ram_.read<std::uint64_t>(address).value_or(0);
}

std::optional<MemoryObject> HeapBlocks::find(std::uint64_t address, std::uint64_t bytes) {
  if (!start_ || address >= word_at(top_->address)) return std::nullopt;
  const std::uint64_t start = word_at(start_->address);
  if (address < start) return std::nullopt;
  if (const auto after = headers_.lower_bound(address); after != headers_.begin()) {
    const auto block = walk(*std::prev(after), address);
    if (block && block->holds(address, bytes)) return block;
  }
  // Blocks merge when they are freed, so only a walk from the start can be trusted to blame.
  headers_.clear();
  return walk(start, address);
}

// An address in a header counts as just past the block before it.
std::optional<MemoryObject> HeapBlocks::walk(std::uint64_t header, std::uint64_t address) {
  for (const std::uint64_t top = word_at(top_->address); header < top;) {
    const std::uint64_t size = word_at(header);
    if (size <= word_bytes_ || size % word_bytes_ != 0 || size > top - header) break;
    headers_.insert(header);
    if (address < header + size + word_bytes_) {
      return MemoryObject{
          header + word_bytes_, size - word_bytes_, {}, MemoryObject::Kind::heap_block};
    }
    header += size;
  }
  return std::nullopt;
}

}  // namespace tilesim
