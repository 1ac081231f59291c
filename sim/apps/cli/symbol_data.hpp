#pragma once

#include "sim/ame/machine/report.hpp"
#include "sim/data/array.hpp"

namespace tilesim::cli {

/// The `--load` and `--dump` flags, each SYMBOL[:FILE][,bytes=N][,type=T]. All throws BadRequest.
class SymbolData {
 public:
  SymbolData(const std::vector<std::string>& loads, const std::vector<std::string>& dumps);

  [[nodiscard]] std::vector<std::string> symbols() const;
  [[nodiscard]] std::vector<std::string> output_files() const;

  /// Loads the files, and makes sure that each dump can be made.
  void prepare(const RiscvProgram& program, RiscvMachine& machine);
  /// Loads again what start-up code has cleared, or copied its initial value over.
  void reload();
  /// Warns of each symbol that start-up code seems to have cleared, in a program with no `main`.
  void check_loads(const RiscvProgram& program, std::vector<Finding>& findings) const;
  /// Saves the dumps that have a file, and returns the others.
  [[nodiscard]] report::Dumps collect() const;

 private:
  struct Item {
    bool is_load;
    std::string symbol = {};
    std::optional<std::string> file = {};
    std::optional<std::uint64_t> bytes = {};
    std::optional<ElementType> type = {};
    std::span<std::uint8_t> memory = {};
    std::vector<std::uint8_t> loaded = {};  // While start-up code may yet undo the load.
  };

  static Item parse(std::string text, bool is_load);

  std::vector<Item> items_;
};

}  // namespace tilesim::cli
