#include "sim/aie/binary/lift/memory_cycle.hpp"

#include <fmt/format.h>

#include <utility>
#include "sim/aie/binary/lift/register_access.hpp"

namespace tilesim::binary {
namespace {

using jit::Machine;

// Others are taken for numbers, which spares most loads the question.
bool may_load_a_pointer(const aie::encoding::Instruction& load, unsigned bytes) {
  if (bytes != 4) return false;
  const File file = load.reg(0).file;
  return file == File::pointer ||
         (file == File::scalar && load.reg(load.form->address.pointer).name == "sp");
}

}  // namespace

void MemoryCycle::load(Flight& flight) {
  if (flight.pointer == nullptr) return;
  if (flight.stage == flight.itinerary->word_read) pointers_.push_back(flight.pointer);
  if (flight.meaning->loads == nullptr || flight.stage < flight.itinerary->memory) return;
  const unsigned bytes = flight.meaning->loads(flight.instruction);
  Value* pointer = take_pointer(flight);
  Value* may_stray = std::exchange(flight.may_stray, nullptr);
  if (realigns(bytes)) {
    pointer = ir_.CreateAnd(pointer, -granule_of(bytes));
    may_stray = ir_.getTrue();
  }
  flight.loaded = ir_.CreateAlignedLoad(type_of_bytes(ir_, bytes),
                                        locate_load(pointer, bytes, may_stray), llvm::Align(1));
  if (may_load_a_pointer(flight.instruction, bytes))
    flight.origin = recall_origin(flight.loaded, pointer);
}

void MemoryCycle::store(Flight& flight) {
  if (flight.pointer == nullptr || flight.stored == nullptr ||
      flight.stage < flight.itinerary->memory) {
    return;
  }
  const unsigned bytes = flight.stored->getType()->getPrimitiveSizeInBits() / 8;
  Value* pointer = take_pointer(flight);
  if (realigns(bytes)) {
    pointer =
        ir_.pointer(ir_.CreateTrunc(ir_.CreateAnd(pointer, -granule_of(bytes)), ir_.getInt32Ty()),
                    ir_.getInt32(CoreBuilder::any_object));
  }
  Value* host_bytes = ir_.locate(pointer, bytes, true);
  ir_.CreateAlignedStore(undo_under_part_words(flight, pointer, host_bytes), host_bytes,
                         llvm::Align(1));
  if (flight.origin != nullptr) {
    ir_.when(ir_.CreateIsNotNull(flight.origin), [&] {
      ir_.call<&Machine::keep_pointer>(ir_.add_site(),
                                       {ir_.pointer(flight.stored, flight.origin), pointer});
    });
  }
  flight.stored = flight.origin = nullptr;
}

Value* MemoryCycle::take_pointer(Flight& flight) {
  ir_.address = flight.address;
  return pointers_.emplace_back(std::exchange(flight.pointer, nullptr));
}

std::uint64_t MemoryCycle::granule_of(unsigned bytes) const {
  return aie::access_granule(ir_.program.target, bytes, bytes);
}

// An unaligned access counts on the low bits being dropped, and covers more than it means to.
bool MemoryCycle::realigns(unsigned bytes) const {
  return bytes >= 16 && ir_.survey.realigns(ir_.address);
}

// A load that may leave its object, and does, gets the bytes that lie there with no check.
Value* MemoryCycle::locate_load(Value* pointer, unsigned bytes, Value* may_stray) {
  const auto checked = [&] { return ir_.locate(pointer, bytes, false); };
  if (may_stray == nullptr) return checked();
  constexpr std::uint64_t offsets = jit::data_memory.size - 1;
  Value* into_object = ir_.CreateAnd(
      ir_.CreateSub(pointer, ir_.CreateLShr(pointer, jit::object_offset_shift)), offsets);
  Value* strays = ir_.CreateICmpUGT(ir_.CreateAdd(into_object, ir_.getInt64(bytes)),
                                    ir_.CreateLShr(pointer, jit::object_size_shift));
  const auto unchecked = [&] {
    return ir_.CreatePtrAdd(ir_.fixed_pointer(offsetof(jit::GuestState, memory)),
                            ir_.CreateAnd(pointer, offsets & -std::uint64_t{bytes}));
  };
  return ir_.either(ir_.CreateAnd({may_stray, strays, is_own(pointer)}), unchecked, checked);
}

Value* MemoryCycle::is_own(Value* pointer) {
  return ir_.CreateICmpULT(
      ir_.CreateSub(ir_.address_of(pointer), ir_.getInt64(jit::data_memory.begin)),
      ir_.getInt64(jit::data_memory.size));
}

// A pointer that is spilled and loaded again keeps its bounds.
Value* MemoryCycle::recall_origin(Value* word, Value* place) {
  Value* mark = ir_.CreateLoad(
      ir_.getInt8Ty(), ir_.CreatePtrAdd(ir_.fixed_pointer(offsetof(jit::GuestState, written)),
                                        ir_.CreateAnd(place, jit::data_memory.size - 1)));
  return ir_.either(
      ir_.CreateAnd(is_own(place),
                    ir_.CreateICmpEQ(mark, ir_.getInt8(jit::GuestMemory::pointer_mark))),
      [&] {
        Value* known = ir_.call<&Machine::recall_pointer>(ir_.add_site(), {word, place});
        return ir_.CreateTrunc(ir_.CreateLShr(known, jit::object_offset_shift), ir_.getInt32Ty());
      },
      [&] { return ir_.getInt32(0); });
}

// A store of part of a word reads the word and writes it back six cycles later, so what another
// store puts there meanwhile is lost. Returns what is left of this one.
Value* MemoryCycle::undo_under_part_words(const Flight& flight, Value* pointer, Value* host_bytes) {
  Value* value = flight.stored;
  const unsigned bytes = value->getType()->getPrimitiveSizeInBits() / 8;
  const auto word_of = [&](Value* at) { return ir_.CreateLShr(ir_.address_of(at), 2); };
  for (const Flight& other : flights_) {
    if (other.itinerary->word_read == 0 || other.stage < other.itinerary->word_read ||
        other.pointer == nullptr) {
      continue;
    }
    const unsigned words = (bytes + 3) / 4;
    Value* lane = ir_.CreateXor(word_of(other.pointer),
                                ir_.CreateAnd(word_of(pointer), -std::uint64_t{words}));
    const auto undo = [&]() -> Value* {
      ir_.raise(trap::write_conflict,
                fmt::format("'{}' stores to a word that '{}', of {}, has read and will write back",
                            to_text(flight.instruction), to_text(other.instruction),
                            to_string(ir_.program.place_of(other.address))));
      Value* old = ir_.CreateAlignedLoad(type_of_bytes(ir_, bytes), host_bytes, llvm::Align(1));
      if (words == 1) return old;
      return ir_.CreateInsertElement(ir_.CreateBitCast(value, old->getType()),
                                     ir_.CreateExtractElement(old, lane), lane);
    };
    value = ir_.either(ir_.CreateICmpULT(lane, ir_.getInt64(words)), undo, [&] { return value; });
  }
  return value;
}

}  // namespace tilesim::binary
