#include "models/aie/descriptor.hpp"

namespace tilesim::models::aie {
namespace {

// The word, shift and width of each field, as mlir-aie writes them.
// clang-format off
#define FIELD(name, ...) {#name, &Descriptor::name, {{__VA_ARGS__}}}
constexpr DescriptorField fields[] = {
    //                        shim         memory       compute
    FIELD(buffer_length,      {0, 0, 32},  {0, 0, 17},  {0, 0, 14}),
    FIELD(buffer_offset,      {1, 0, 32},  {1, 0, 19},  {0, 14, 14}),
    FIELD(buffer_offset_high, {2, 0, 16},  {},          {}),
    FIELD(d0_size,            {3, 20, 10}, {2, 17, 10}, {3, 13, 8}),
    FIELD(d1_size,            {4, 20, 10}, {3, 17, 10}, {3, 21, 8}),
    FIELD(d2_size,            {},          {4, 17, 10}, {}),
    FIELD(d0_stride,          {3, 0, 20},  {2, 0, 17},  {2, 0, 13}),
    FIELD(d1_stride,          {4, 0, 20},  {3, 0, 17},  {2, 13, 13}),
    FIELD(d2_stride,          {5, 0, 20},  {4, 0, 17},  {3, 0, 13}),
    FIELD(d3_stride,          {},          {5, 0, 17},  {}),
    FIELD(d0_zero_before,     {},          {1, 26, 6},  {}),
    FIELD(d1_zero_before,     {},          {3, 27, 5},  {}),
    FIELD(d2_zero_before,     {},          {4, 27, 4},  {}),
    FIELD(d0_zero_after,      {},          {5, 17, 6},  {}),
    FIELD(d1_zero_after,      {},          {5, 23, 5},  {}),
    FIELD(d2_zero_after,      {},          {5, 28, 4},  {}),
    FIELD(iteration_current,  {6, 26, 6},  {6, 23, 6},  {4, 19, 6}),
    FIELD(iteration_size,     {6, 20, 6},  {6, 17, 6},  {4, 13, 6}),
    FIELD(iteration_stride,   {6, 0, 20},  {6, 0, 17},  {4, 0, 13}),
    FIELD(enable_packet,      {2, 30, 1},  {0, 31, 1},  {1, 30, 1}),
    FIELD(packet_id,          {2, 19, 5},  {0, 23, 5},  {1, 19, 5}),
    FIELD(packet_type,        {2, 16, 3},  {0, 28, 3},  {1, 16, 3}),
    FIELD(out_of_order_id,    {2, 24, 6},  {0, 17, 6},  {1, 24, 6}),
    FIELD(suppress_last,      {7, 31, 1},  {2, 31, 1},  {5, 31, 1}),
    FIELD(lock_acq_enable,    {7, 12, 1},  {7, 15, 1},  {5, 12, 1}),
    FIELD(lock_acq_id,        {7, 0, 4},   {7, 0, 8},   {5, 0, 4}),
    FIELD(lock_acq_val,       {7, 5, 7},   {7, 8, 7},   {5, 5, 7}),
    FIELD(lock_rel_id,        {7, 13, 4},  {7, 16, 8},  {5, 13, 4}),
    FIELD(lock_rel_val,       {7, 18, 7},  {7, 24, 7},  {5, 18, 7}),
    FIELD(use_next_bd,        {7, 26, 1},  {1, 19, 1},  {5, 26, 1}),
    FIELD(next_bd,            {7, 27, 4},  {1, 20, 6},  {5, 27, 4}),
    FIELD(valid_bd,           {7, 25, 1},  {7, 31, 1},  {5, 25, 1}),
    FIELD(enable_compression, {},          {4, 31, 1},  {1, 31, 1}),
};
#undef FIELD
// clang-format on

}  // namespace

std::span<const DescriptorField> descriptor_fields() { return fields; }

DescriptorWords encode(const Descriptor& descriptor, TileKind kind) {
  DescriptorWords words{};
  for (const DescriptorField& field : fields) {
    const auto& bits = field.in(kind);
    words[bits.word] |= (descriptor.*field.member & bits.most()) << bits.shift;
  }
  return words;
}

Descriptor decode(const DescriptorWords& words, TileKind kind) {
  Descriptor descriptor;
  for (const DescriptorField& field : fields) {
    const auto& bits = field.in(kind);
    descriptor.*field.member = words[bits.word] >> bits.shift & bits.most();
  }
  return descriptor;
}

}  // namespace tilesim::models::aie
