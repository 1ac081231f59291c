#pragma once

#include <span>

#include "sim/compile/signature.hpp"
#include "sim/data/arguments.hpp"

// What each role of a buffer means over a series of calls. A lone tile, a design and a RISC-V
// function all move their data with these.
namespace tilesim {

using Role = Buffer::Role;

/// In the order of the enumeration.
inline constexpr std::pair<std::string_view, Role> role_names[] = {
    {"in", Role::in}, {"param", Role::param}, {"out", Role::out}, {"inout", Role::inout}};

constexpr bool is_output(Role role) { return role == Role::out || role == Role::inout; }
/// Whether each call has a tile of its own.
constexpr bool is_streamed(Role role) { return role == Role::in || role == Role::out; }

constexpr std::uint32_t times_called(Step::Phase phase, std::uint32_t calls) {
  return phase == Step::Phase::each ? calls : 1;
}

/// The bytes that one call sees.
std::uint64_t tile_bytes(const Buffer& buffer, std::uint32_t calls);
/// What an output holds if no call is made.
Array initial_output(const Buffer& buffer, std::uint32_t calls);

/// Readies the buffer's memory for a call.
void load_tile(const Buffer& buffer, std::uint32_t call, std::span<std::uint8_t> memory);
/// Copies an output's memory, as the call left it, to its place in `output`.
void save_tile(const Buffer& buffer, std::uint32_t call, std::span<const std::uint8_t> memory,
               Array& output);

/// What machine code is taken to expect, from what it is given.
Parameter parameter_for(const Argument& argument, std::optional<ElementType> type);

/// Throws BadRequest unless that is how many parameters the function has.
void check_argument_count(const Signature& entry, std::size_t count);

}  // namespace tilesim
