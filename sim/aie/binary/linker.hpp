#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/aie/binary/objects.hpp"
#include "sim/aie/binary/program.hpp"

namespace tilesim::binary {

/// Keeps the sections that some functions reach, as --gc-sections does, and joins them.
class Linker {
 public:
  /// A section of data. An executable's has its address already.
  struct Data {
    const Object* object;
    const Section* section;
    std::string name;
  };

  /// What compiled sources define.
  struct Outside {
    std::map<std::string, std::uint32_t> variables;  ///< With their addresses.
    std::set<std::string> functions;
  };

  /// Throws CannotBuild for a symbol that is defined twice.
  Linker(const Objects& objects, std::span<const std::string> roots);

  [[nodiscard]] std::span<const Data> data() const { return data_; }
  /// The symbols that are used, and that no object defines.
  [[nodiscard]] const std::set<std::string>& imports() const { return imports_; }
  /// Of a root that is a variable: its index among data(), and its offset there.
  [[nodiscard]] std::pair<std::size_t, std::uint32_t> find_variable(const std::string& root) const;

  /// `addresses` has one for each of data(), whose contents are given to `store`. Throws
  /// CannotBuild for an import that is neither outside nor a routine of ours.
  using Store = std::function<void(std::uint32_t address, std::span<const std::uint8_t> bytes)>;
  Program link(std::span<const std::uint32_t> addresses, Outside outside, const Store& store);

 private:
  struct Definition {
    const Object* object;
    const Symbol* symbol;
  };

  void add_definitions(const Object& object);
  [[nodiscard]] Definition resolve(const Object& object, const Symbol& symbol) const;
  [[nodiscard]] Definition find_root(const Objects& objects, const std::string& name) const;
  void keep(const Object& object, const Section& section);
  void keep_all_that_is_used();
  void place_code(Program& program);
  std::uint32_t address_of(Definition definition, Program& program) const;
  std::vector<std::uint8_t> relocated(const Object& object, const Section& section,
                                      Program& program) const;

  std::map<std::string, Definition> definitions_, roots_;
  std::vector<std::pair<const Object*, const Section*>> kept_;
  std::map<const Section*, std::uint32_t> addresses_;  // Of those that are kept.
  std::vector<Data> data_;
  std::set<std::string> imports_;
  Outside outside_;
};

}  // namespace tilesim::binary
