#include "sim/execute/image_cache.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <cereal/archives/binary.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

#include "sim/compile/front_end.hpp"
#include "sim/compile/guest_headers.hpp"
#include "sim/compile/large_stack.hpp"
#include "sim/data/cache.hpp"
#include "sim/data/resources.hpp"
#include "sim/execute/library.hpp"
#include "sim/execute/translate_program.hpp"

namespace cereal {

using namespace tilesim;
using namespace tilesim::execute;

// The binding stops compiling when a field is added, so none can be forgotten.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELDS(Type, ...)                         \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                  \
    archive(__VA_ARGS__);                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

FIELDS(Source, path, defines, text)
FIELDS(BuildRequest, sources, target, entries, defines, dirs, stages, api, overlays, lines, tuning)
FIELDS(SourceLocation, file, line, column)
FIELDS(Parameter, name, declaration, is_buffer, type)
FIELDS(Signature, name, symbol, is_extern_c, returns_aggregate, parameters, location)
FIELDS(Extent, begin, size)
FIELDS(Region, name, extent)
FIELDS(GlobalImage, blocks, bytes, regions)
FIELDS(ScheduledInstruction, name, place, cycle, slot)
FIELDS(Bound, kind, explanation, chain)
FIELDS(LoopReport, function, block, place, depth, trips, least_trips, is_zero_overhead, pipeliner,
       bound, ii, stages, resource_ii, recurrence_ii, prologue, epilogue, code_bytes, instructions)
FIELDS(schedule::Share, place, cause, cycles, loop)
FIELDS(RestrictScopes, through, clear_of)
FIELDS(Shape, size, lane_size)
FIELDS(Image, target, signatures, initialisers, globals, ledger, lines, warnings, files, sites,
       bitcode)
#undef FIELDS

// A string would convert to a path, so these take the exact type.
template <class Archive, std::same_as<std::filesystem::path> Path>
void save(Archive& archive, const Path& path) {
  archive(path.native());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
  std::string text;
  archive(text);
  path = text;
}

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
  auto& [number, place, bytes, granule, writes, scopes, row, function, counter, operands, result,
         live_lanes, counts_clamps, trap, message] = site;
  archive(number, place, bytes, granule, writes, scopes, counter, operands, result, live_lanes,
          counts_clamps, message);
  by_name(archive, row, &aie::Operation::name, aie::find_operation);
  by_name(archive, function, &LibraryFunction::name, find_library_function);
  by_name(
      archive, trap, &Trap::id,
      +[](std::string_view id) { return *std::ranges::find(site_traps, id, &Trap::id); });
}

}  // namespace cereal

namespace tilesim::execute {
namespace {

std::string packed(const auto&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

void unpack(const std::string& bytes, auto&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace

// An entry holds what the compiler saw of the disk, and then the image.
StoredImage image_for(BuildRequest request, Home home) {
  // Once, since a source may be a pipe.
  for (Source& source : request.sources) source.text = compile::text_of(source);
  request.tuning = {};

  const auto make = [&] {
    std::string entry;
    compile::on_large_stack([&] {
      llvm::LLVMContext context;
      const compile::GuestProgram guest = compile::build_guest_program(request, context);
      entry = packed(guest.sightings, translate_program(guest, home));
    });
    return entry;
  };
  compile::Sightings sightings;
  const auto is_fresh = [&](const std::string& entry) {
    unpack(entry, sightings);
    return compile::still_hold(sightings);
  };
  const std::string entry = cached(
      packed(request, home, compile::system_header_stamp(request), own_stamp()), make, is_fresh);

  StoredImage image;
  unpack(entry, sightings, static_cast<Image&>(image));
  image.digest = digest(entry);
  return image;
}

}  // namespace tilesim::execute
