#include "sim/aie/jit/shortcuts/memory.hpp"

#include <numeric>

namespace tilesim::shortcuts {
namespace {

using jit::data_memory;
using jit::GuestState;

llvm::Value* place(Call& call, std::size_t table, const Lanes& offset) {
  return call.builder.byte_in(table, offset.resized(64).value());
}

Lanes load(Call& call, std::size_t table, const Lanes& offset, llvm::Type* type) {
  return {call.builder,
          call.builder.CreateAlignedLoad(type, place(call, table, offset), llvm::Align(1))};
}

Lanes unchecked_offset(const Lanes& pointer) {
  return (pointer & aie::Pointer::address_mask) - data_memory.begin;
}

}  // namespace

Lanes offset_of(Call& call, const Lanes& pointer, unsigned size) {
  const Lanes offset = unchecked_offset(pointer);
  call.leave_if_any(offset > data_memory.size - size);
  return offset.min(data_memory.size - size);
}

void check_access(Call& call, const Lanes& pointer, const Lanes& size) {
  const Lanes offset = offset_of(call, pointer, 1);
  const Lanes into = (offset - (pointer >> jit::object_offset_shift)) & (data_memory.size - 1);
  call.leave_if_any((into + size > pointer >> jit::object_size_shift) |
                    (offset + size > data_memory.size) | (guard_at(call, offset) > 0));
}

Lanes bytes_at(Call& call, const Lanes& offset, unsigned size) {
  return load(call, offsetof(GuestState, memory), offset,
              llvm::FixedVectorType::get(call.builder.getInt8Ty(), size));
}

Lanes guard_at(Call& call, const Lanes& offset) {
  return load(call, offsetof(GuestState, guards), offset >> jit::GuestMemory::guard_shift,
              call.builder.getInt8Ty());
}

Lanes owner_at(Call& call, const Lanes& offset) {
  return load(call, offsetof(GuestState, owners), (offset >> jit::GuestMemory::guard_shift) * 4,
              call.builder.getInt32Ty());
}

void store(Call& call, std::size_t table, const Lanes& offset, const Lanes& bytes) {
  call.stores = true;
  call.effects.emplace_back([&builder = call.builder, at = place(call, table, offset), bytes] {
    builder.CreateAlignedStore(bytes.value(), at, llvm::Align(1));
  });
}

// Not every host can mask a store by bytes, so the others are loaded and stored back.
void store_bytes(Call& call, const Lanes& offset, const Lanes& bytes, const Lanes& first,
                 const Lanes& count) {
  std::vector<std::uint8_t> places(bytes.count());
  std::iota(places.begin(), places.end(), 0);
  const Lanes lanes(call.builder, llvm::ConstantDataVector::get(call.builder.getContext(), places));
  const Lanes is_stored = lanes - first < count;
  for (const auto& [table, value] : {std::pair{offsetof(GuestState, memory), bytes},
                                     {offsetof(GuestState, written), bytes.like(1)}}) {
    const Lanes before = load(call, table, offset, bytes.value()->getType());
    store(call, table, offset, is_stored.choose(value, before));
  }
}

Lanes bank_at(Call& call, const Lanes& offset) {
  return {call.builder, call.builder.bank_bit((offset + data_memory.begin).resized(64).value())};
}

void reach(Call& call, const Lanes& banks) {
  call.builder.CreateStore(banks.value(), call.builder.field(offsetof(GuestState, banks)));
}

}  // namespace tilesim::shortcuts
