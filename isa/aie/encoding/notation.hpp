// The notation of the tables in aie2/ and aie2p/. Bits are always written highest first, and
// blanks among them mean nothing.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "isa/aie/encoding/registers.hpp"
#include "isa/aie/encoding/slot.hpp"

namespace tilesim::aie::encoding {

/// One register for each i from `first` to `last`. Braces in a name hold a function of i, such as
/// `{i}` or `{2i+1}`. What follows a slash tells a register from its namesake, and is not printed.
struct RegisterRow {
  File file;
  std::string_view names;  ///< Several, between blanks, if they are alike.
  unsigned first, last;
  unsigned bits;
  std::string_view parts = {};  ///< The earlier registers that it is made of, lowest first.
};

/// The registers that a field can name. A member is `name=bits`, where the bits spell out i:
/// `wl{i}=iiii0 lr=00101`. A register that does not exist is passed over. A member with no bits
/// is an earlier class, taken whole.
struct ClassRow {
  std::string_view name;
  std::string_view members;
};

struct Option {
  std::string_view text;  ///< Columns, between bars.
  std::string_view bits;
};

/// One way in which the forms of a family differ. For each option, its bits replace the capital
/// `letter` in the family's bits, in order, and its text replaces these in the family's syntax:
///
///   <A>, <A2>   The first column, and the second.
///   <A2(32)>    The same, with 32 for each $ in it.
///
/// An option may hold operands, and the letters of choices that come later in the family's list.
struct Choice {
  char letter;
  std::initializer_list<Option> options;
};

/// The forms that come of taking one option of each choice.
///
/// In `bits`, 0 and 1 are fixed, a dash is ignored (and assembled as 0), and a small letter marks a
/// field. Braces in `syntax` hold an operand: the letter of its field, its access, and its type.
///
///   {a:r} {d=r} {p+p}    A register of class r or p that is read, written, or both.
///   {i:int} {i:uint*4}   A signed or unsigned number, times its scale.
///   {i:neg*32}           A negative number, whose sign bit is implied.
///   {i:word} {i:code}    32 bits of either sign; an address in program memory.
///   {:r27} {+sp} {:0}    With no letter, the one register or number that is allowed.
///
/// Operands that share a letter are tied. A word is not of a form if a field of it names no member
/// of its class, so forms may agree in all their fixed bits.
struct Family {
  std::string_view syntax;
  std::string_view bits;
  std::initializer_list<Choice> choices = {};
};

struct SlotRow {
  Slot slot;
  unsigned bits;
  std::string_view nop;  ///< The mnemonic of the form that fills it when it is idle.
  std::span<const Family> families;
};

struct Table {
  std::span<const RegisterRow> registers;
  std::span<const ClassRow> classes;
  std::span<const SlotRow> slots;
  /// Shortest first. Each is a whole bundle, as names of slots among fixed bits: "lda mv 01101".
  std::span<const std::string_view> formats;
};

extern const Table aie2_table, aie2p_table;

}  // namespace tilesim::aie::encoding
