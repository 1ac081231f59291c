#include "sim/apps/cli/disassemble_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "sim/aie/binary/listing.hpp"
#include "sim/aie/binary/read_objects.hpp"
#include "sim/report/json.hpp"

namespace tilesim::cli {
namespace {

std::vector<binary::Object> read(const DisassembleFlags& flags, const Outputs& outputs) {
  std::optional<aie::Architecture> target;
  if (!flags.target.empty()) target = choose(aie_target_names, flags.target, "--target");
  try {
    return binary::read_objects(flags.file, target);
  } catch (const CannotBuild& error) {
    outputs.check();
    write_output(flags.json, report::failure_json(error.what()));
    throw;
  }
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

}  // namespace

ExitStatus disassemble_command(const DisassembleFlags& flags) {
  const Outputs outputs({flags.json});
  const std::vector<binary::Object> objects = read(flags, outputs);
  outputs.check();
  std::vector<binary::Listing> listings;
  listings.reserve(objects.size());
  for (const binary::Object& object : objects)
    listings.push_back({&object, binary::disassemble(object)});

  if (flags.json) write_output(flags.json, binary::to_json(listings));
  if (flags.json != "-") std::cout << binary::to_text(listings) << std::flush;
  return std::ranges::count_if(listings, print_errors) != 0 ? found_errors : all_well;
}

}  // namespace tilesim::cli
