#include "sim/apps/cli/disassemble_command.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <iostream>

#include "sim/aie/binary/listing.hpp"
#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/aie/design/image/listing.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/base/files.hpp"
#include "sim/report/json.hpp"

namespace tilesim::cli {
namespace {

using Target = std::optional<aie::Architecture>;

std::vector<binary::Object> assemble(const DisassembleFlags& flags, Target target,
                                     const Outputs& outputs) {
  try {
    return binary::read_objects(flags.file, target);
  } catch (const CannotBuild& error) {
    outputs.check();
    write_output(flags.json, report::failure_json(error.what()));
    throw;
  }
}

/// Also as a listing prints it: "(0, 2)".
models::aie::TileId parse_tile(const std::string& text) {
  const auto [column, row] = llvm::StringRef(text).trim("() ").split(',');
  models::aie::TileId tile;
  if (column.trim().getAsInteger(10, tile.column) || row.trim().getAsInteger(10, tile.row))
    throw BadRequest(fmt::format("--tile takes COLUMN,ROW, such as 0,2, and not '{}'", text));
  if (!models::aie::npu2.has(tile)) throw BadRequest("no device has a tile " + to_string(tile));
  return tile;
}

/// Returns whether there are any. Of the bundles that do not decode, it names the first.
bool print_errors(const binary::Listing& listing) {
  for (const auto& [line, message] : listing.object->errors)
    std::cerr << fmt::format("tilesim: error: {}:{}: {}\n", listing.object->name, line, message);
  const auto is_unknown = [](const binary::ListedBundle& bundle) { return !bundle.text; };
  const auto first = std::ranges::find_if(listing.bundles, is_unknown);
  if (first == listing.bundles.end()) return !listing.object->errors.empty();
  std::cerr << fmt::format(
      "tilesim: error: {} of the {} bundles in '{}' did not decode; the first is {:02x} at {:#x}\n",
      std::ranges::count_if(listing.bundles, is_unknown), listing.bundles.size(),
      listing.object->name, fmt::join(first->bytes, ""), first->address);
  return true;
}

ExitStatus list_objects(const DisassembleFlags& flags, std::span<const binary::Object> objects) {
  if (flags.tile) throw BadRequest("--tile is for an xclbin, a PDI, a full ELF or a stream");
  std::vector<binary::Listing> listings;
  listings.reserve(objects.size());
  for (const binary::Object& object : objects)
    listings.push_back({&object, binary::disassemble(object)});

  if (flags.json) write_output(flags.json, report::dump(binary::to_json(listings)));
  if (flags.json != "-") std::cout << binary::to_text(listings) << std::flush;
  return std::ranges::count_if(listings, print_errors) != 0 ? found_errors : all_well;
}

ExitStatus list_container(const DisassembleFlags& flags, design::Container container,
                          Target target) {
  if (target && container.target && container.target != target)
    binary::reject(flags.file, fmt::format("is for {}, not {}", aie::name(*container.target),
                                           aie::name(*target)));
  if (target) container.target = target;
  const design::ContainerListing listing(
      container, flags.tile ? std::optional(parse_tile(*flags.tile)) : std::nullopt);

  if (flags.json) write_output(flags.json, listing.json());
  if (flags.json != "-") std::cout << listing.text() << std::flush;
  return std::ranges::count_if(listing.programs(), print_errors) != 0 ? found_errors : all_well;
}

}  // namespace

ExitStatus disassemble_command(const DisassembleFlags& flags) {
  const Outputs outputs({flags.json});
  Target target;
  if (!flags.target.empty()) target = choose(aie_target_names, flags.target, "--target");
  if (binary::is_assembly(flags.file)) {
    const std::vector<binary::Object> objects = assemble(flags, target, outputs);
    outputs.check();
    return list_objects(flags, objects);
  }
  const std::string contents = read_file(flags.file, binary::largest_binary_bytes);
  outputs.check();
  if (design::image_kind(contents) != design::ImageKind::none)
    return list_container(flags, design::read_container(flags.file, contents), target);
  if (!contents.empty() && !binary::is_machine_code(flags.file, contents))
    binary::reject(flags.file,
                   "is not an ELF file, an archive, or assembly in a .s file, nor an xclbin, a PDI "
                   "or an instruction stream");
  return list_objects(flags, binary::read_objects(flags.file, contents, target));
}

}  // namespace tilesim::cli
