#include "sim/apps/cli/symbol_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/ame/machine/traps.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/names.hpp"
#include "sim/base/scalars.hpp"

namespace tilesim::cli {

SymbolData::SymbolData(const std::vector<std::string>& loads,
                       const std::vector<std::string>& dumps) {
  for (const std::string& text : loads) items_.push_back(parse(text, true));
  for (const std::string& text : dumps) items_.push_back(parse(text, false));
}

SymbolData::Item SymbolData::parse(std::string text, bool is_load) {
  Item item{is_load};
  for (std::size_t at; (at = text.rfind(',')) != std::string::npos; text.resize(at)) {
    const std::string_view option = std::string_view(text).substr(at + 1);
    const std::string_view key = option.substr(0, option.find('='));
    if (key == option) break;  // The comma is part of a file's name.
    const std::string_view value = option.substr(key.size() + 1);
    if (same_name(key, "bytes")) {
      item.bytes = parse_count(value, "bytes=", max_array_bytes);
    } else if (same_name(key, "type")) {
      item.type = parse_type(value, "type=");
    } else {
      throw BadRequest(fmt::format("a symbol takes ,bytes=N and ,type=T, not ,{}", option));
    }
  }
  const std::size_t colon = text.find(':');
  item.symbol = text.substr(0, colon);
  if (colon != std::string::npos) item.file = text.substr(colon + 1);
  if (is_load && !item.file) throw BadRequest("--load takes SYMBOL:FILE, not '" + text + "'");
  if (item.file == "-") throw BadRequest("leave the file out to print '" + item.symbol + "'");
  if (is_load) note_input(*item.file);
  return item;
}

std::vector<std::string> SymbolData::symbols() const {
  std::vector<std::string> names(items_.size());
  std::ranges::transform(items_, names.begin(), &Item::symbol);
  return names;
}

std::vector<std::string> SymbolData::output_files() const {
  std::vector<std::string> files;
  for (const Item& item : items_) {
    if (!item.is_load && item.file) files.push_back(*item.file);
  }
  return files;
}

void SymbolData::prepare(const RiscvProgram& program, RiscvMachine& machine) {
  for (Item& item : items_) {
    const auto [address, declared_bytes] = program.symbol(item.symbol);
    const std::uint64_t bytes = item.bytes.value_or(declared_bytes);
    if (bytes == 0) throw BadRequest("'" + item.symbol + "' has no size: add ,bytes=N");
    if (item.type && bytes % traits(*item.type).bytes != 0) {
      throw BadRequest(fmt::format("the {} bytes of '{}' are no whole number of {}", bytes,
                                   item.symbol, traits(*item.type).name));
    }
    item.memory = machine.memory(address, bytes);
    if (!item.is_load) continue;
    const Array data = load_array(*item.file, item.type);
    if (data.bytes.size() != bytes) {
      throw BadRequest(fmt::format("'{}' holds {} bytes, but '{}' takes {}", *item.file,
                                   data.bytes.size(), item.symbol, bytes));
    }
    machine.write(address, data.bytes);
    if (!program.find("__tilesim_start")) item.loaded = data.bytes;
  }
}

void SymbolData::reload() {
  for (Item& item : items_) std::ranges::copy(std::exchange(item.loaded, {}), item.memory.begin());
}

void SymbolData::check_loads(const RiscvProgram& program, std::vector<Finding>& findings) const {
  const auto is_clear = [](const auto& bytes) {
    return std::ranges::count(bytes, 0) == std::ssize(bytes);
  };
  for (const Item& item : items_) {
    if (is_clear(item.loaded) || !is_clear(item.memory)) continue;
    if (!program.is_in_bss(program.symbol(item.symbol).address)) continue;
    findings.push_back(
        {trap::load_cleared, program.locate(program.entry()), 1,
         fmt::format("'{}' was loaded into .bss, and has been cleared", item.symbol)});
  }
}

report::Dumps SymbolData::collect() const {
  report::Dumps dumps;
  for (const Item& item : items_) {
    if (item.is_load) continue;
    std::vector bytes(item.memory.begin(), item.memory.end());
    if (item.file) {
      save_array(*item.file, {item.type.value_or(ElementType::uint8), std::move(bytes)});
    } else {
      dumps[item.symbol] = std::move(bytes);
    }
  }
  return dumps;
}

}  // namespace tilesim::cli
