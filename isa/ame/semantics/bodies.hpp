// The bodies that rows of ztt_instructions.inc name, by the file that holds them.
#pragma once

#include "isa/ame/execution.hpp"

namespace tilesim::ame::semantics {

// management.cpp
void acquire(Execution& e);
void release(Execution& e);
void get_type(Execution& e);
void set_type(Execution& e);

// transfer.cpp
enum class Layout { whole_register, row_major, column_major, strided, transposed_strided };
void load(Execution& e, Layout layout);
void store(Execution& e, Layout layout);

// moves.cpp
void clear(Execution& e);
void copy(Execution& e);
void copy_with_accumulators(Execution& e);
void insert_bits(Execution& e, unsigned bits);
void extract_bits(Execution& e, unsigned bits);
void broadcast_scalar(Execution& e);
void fill_with_positions(Execution& e, Lines lines);
void pack_square(Execution& e);
void unpack_square(Execution& e);

// elementwise.cpp
struct LaneOperation;
void each(Execution& e, const LaneOperation& operation);

// permute.cpp
void broadcast(Execution& e, Lines lines);
void gather(Execution& e, Lines lines);
void shift(Execution& e, Lines lines);
void zip(Execution& e, Lines lines);
void unzip(Execution& e, Lines lines);

// reduce.cpp
using Combine = Bits (Arithmetic::*)(const Real&, const Real&) const;
inline constexpr Combine by_sum = &Arithmetic::add, by_max = &Arithmetic::maximum,
                         by_min = &Arithmetic::minimum;
void prefix(Execution& e, Lines lines, Combine combine);
void reduce(Execution& e, Lines lines, Combine combine);
void scatter(Execution& e, Lines lines, Combine combine);

// matmul.cpp
enum class Transposed { neither, a, b };
enum class Products { added, subtracted };
void matmul(Execution& e, Transposed transposed, Products products);

}  // namespace tilesim::ame::semantics
