#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "isa/aie/encoding/registers.hpp"

namespace tilesim::aie::encoding {

struct ClassRow;
struct Table;

/// A chip's registers and register classes.
class RegisterSet {
 public:
  explicit RegisterSet(const Table& table);
  RegisterSet(const RegisterSet&) = delete;  // Its registers point at each other.

  [[nodiscard]] const std::deque<MachineRegister>& all() const { return registers_; }

  /// By the names that the table gives them. Null if there is none.
  [[nodiscard]] const MachineRegister* find(std::string_view name) const;
  [[nodiscard]] const RegisterClass* find_class(std::string_view name) const;
  /// The class of that register alone.
  [[nodiscard]] const RegisterClass* only(std::string_view name) const;

 private:
  [[nodiscard]] RegisterClass read_class(const ClassRow& row) const;

  std::deque<MachineRegister> registers_;
  std::map<std::string, RegisterClass, std::less<>> singles_, classes_;
};

}  // namespace tilesim::aie::encoding
