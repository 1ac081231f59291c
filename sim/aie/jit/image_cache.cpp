#include "sim/aie/jit/image_cache.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <cereal/types/bitset.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/set.hpp>

#include "sim/aie/binary/object.hpp"
#include "sim/aie/compile/front_end/front_end.hpp"
#include "sim/aie/compile/link/machine_code_inputs.hpp"
#include "sim/aie/guest_headers.hpp"
#include "sim/aie/jit/runtime/library.hpp"
#include "sim/aie/jit/translate/translate_program.hpp"
#include "sim/base/cache.hpp"
#include "sim/base/packed.hpp"
#include "sim/base/resources.hpp"
#include "sim/clang/large_stack.hpp"

namespace cereal {

using namespace tilesim;
using namespace tilesim::jit;

FIELDS(BuildRequest, sources, target, entries, defines, dirs, stages, api, overlays, lines, tiering,
       includes)
FIELDS(compile::NamedObject, name, merges)
FIELDS(compile::CoreLink, objects, callees)
FIELDS(compile::ProgramLink, link, entries)
FIELDS(compile::DesignLink, bodies, programs, named, is_traced)
FIELDS(Extent, begin, size)
FIELDS(Region, name, extent)
FIELDS(GlobalImage, blocks, bytes, regions, pointers)
FIELDS(ScheduledInstruction, name, place, cycle, slot)
FIELDS(Bound, kind, explanation, chain)
FIELDS(LoopReport, function, block, place, depth, trips, least_trips, is_zero_overhead, pipeliner,
       bound, ii, stages, resource_ii, recurrence_ii, prologue, epilogue, code_bytes, instructions,
       is_machine_code, lowest_ii, highest_ii)
FIELDS(schedule::Share, place, cause, cycles, loop)
FIELDS(RestrictScopes, through, clear_of)
FIELDS(RestrictFunction, scopes, pointer_count, always_risks, follows_arguments)
FIELDS(RestrictTable, locals, functions)
FIELDS(Shape, size, lane_size)
FIELDS(FixedBits, mask, ones)
FIELDS(Stub, site, operands, attributes, key)
FIELDS(Image, target, signatures, initialisers, globals, profile_counters, restricts, lines,
       warnings, files, code_bytes, sites, finding_count, bitcode, machine_code_bytes, stubs, price)

// A pointer into one of tilesim's own tables is kept as the name of its row.
template <class Archive, class Row>
void by_name(Archive& archive, const Row*& row, std::string_view Row::* key,
             const Row* (*find)(std::string_view)) {
  std::string name(row == nullptr ? "" : row->*key);
  archive(name);
  row = name.empty() ? nullptr : find(name);
}

template <class Archive>
void serialize(Archive& archive, Site& site) {
  auto& [number, place, stub, bytes, granule, writes, scopes, row, function, counter, operands,
         result, live_lanes, counts_clamps, bundles, trap, message] = site;
  archive(number, place, stub, bytes, granule, writes, scopes, counter, operands, result,
          live_lanes, counts_clamps, bundles, message);
  by_name(archive, row, &aie::Operation::name, aie::find_operation);
  by_name(archive, function, &LibraryFunction::name, find_library_function);
  std::size_t trap_index = std::ranges::find(site_traps, trap) - site_traps.begin();
  archive(trap_index);
  trap = trap_index < site_traps.size() ? site_traps[trap_index] : nullptr;
}

}  // namespace cereal

namespace tilesim::jit {

// An entry holds what the compiler saw of the disk, and then the images.
std::vector<StoredImage> images_for(BuildRequest request,
                                    const std::optional<compile::DesignLink>& design) {
  // Once, since a source may be a pipe.
  for (Source& source : request.sources) source.text = compile::text_of(source);
  request.tiering = {};

  const auto make = [&] {
    std::string entry;
    compile::on_large_stack([&] {
      llvm::LLVMContext context;
      std::vector<compile::GuestProgram> guests;
      if (design) {
        guests = compile::build_cores(request, *design, context);
      } else {
        guests.push_back(compile::build_guest_program(request, context));
      }
      std::vector<Image> images;
      images.reserve(guests.size());
      for (const compile::GuestProgram& guest : guests)
        images.push_back(translate_program(guest, design ? Home::array : Home::lone_tile,
                                           design && design->is_traced));
      entry = packed(guests.front().dependencies, images);
    });
    return entry;
  };
  compile::Dependencies dependencies;
  const auto is_fresh = [&](const std::string& entry) {
    unpack(entry, dependencies);
    return compile::are_up_to_date(dependencies);
  };
  const std::string entry = cached(
      packed(request, design, compile::system_header_stamp(request), own_stamp()), make, is_fresh);

  std::vector<Image> images;
  unpack(entry, dependencies, images);
  const std::string whole = digest(entry);
  std::vector<StoredImage> stored;
  stored.reserve(images.size());
  for (Image& image : images)
    stored.push_back({std::move(image), whole + std::to_string(stored.size())});
  return stored;
}

StoredImage image_of_core(const binary::Object& executable, const std::string& entry,
                          std::string_view key, bool is_traced) {
  const auto make = [&] {
    std::string stored;
    compile::on_large_stack([&] {
      llvm::LLVMContext context;
      stored = packed(translate_program(compile::lone_executable(executable, entry, context),
                                        Home::array, is_traced));
    });
    return stored;
  };
  const std::string stored =
      cached(packed(std::string(key), executable.name, is_traced, own_stamp()), make);
  StoredImage image;
  unpack(stored, static_cast<Image&>(image));
  image.digest = digest(stored);
  return image;
}

}  // namespace tilesim::jit
