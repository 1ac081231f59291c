#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "tests/isa/aie/api/probes.hpp"

namespace tilesim::test {
namespace {

/// Shapes that share their types. `sum` is the accumulator that AMD's API gives them by default.
struct Family {
  std::string a, b, sum;
  std::vector<std::array<int, 3>> shapes;
};

const std::vector<Family> aie2_families{
    {"int8", "int4", "acc32", {{4, 16, 8}, {8, 16, 8}, {4, 32, 8}}},
    {"int8", "uint8", "acc32", {{4, 8, 4}, {4, 16, 4}, {8, 8, 4}, {2, 8, 8}, {4, 8, 8}}},
    {"uint8", "int8", "acc32", {{8, 8, 8}, {1, 16, 8}, {2, 16, 8}, {4, 16, 8}}},
    {"int8", "int16", "acc64", {{4, 4, 4}, {4, 4, 8}}},
    {"int16", "int8", "acc32", {{4, 4, 4}, {8, 4, 4}, {4, 4, 8}, {8, 4, 8}}},
    {"uint16", "int8", "acc64", {{4, 8, 4}, {2, 8, 8}}},
    {"int16", "uint16", "acc32", {{4, 2, 8}, {8, 2, 8}, {8, 1, 8}}},
    {"int16", "int16", "acc64", {{4, 4, 4}, {2, 4, 8}, {4, 4, 8}}},
    {"int16", "int32", "acc64", {{4, 4, 4}, {2, 4, 8}}},
    {"int32", "int16", "acc64", {{4, 2, 4}, {4, 1, 8}, {4, 4, 4}, {2, 4, 8}, {4, 4, 8}}},
    {"int32", "uint32", "acc64", {{4, 2, 4}, {8, 2, 4}, {4, 4, 4}, {4, 1, 8}}},
};
const std::vector<Family> aie2p_families{
    {"uint8", "int4", "acc32", {{4, 16, 16}}},
    {"int8", "uint8", "acc32", {{2, 8, 8}, {4, 8, 8}, {8, 8, 8}, {4, 16, 8}}},
    {"int8", "int16", "acc32", {{8, 2, 8}}},
    {"uint8", "int16", "acc64", {{4, 4, 8}}},
    {"int16", "int8", "acc32", {{4, 4, 8}, {8, 4, 8}}},
    {"uint16", "int8", "acc64", {{4, 8, 8}}},
    {"int16", "uint16", "acc32", {{4, 2, 8}, {8, 2, 8}, {8, 1, 8}}},
    {"int16", "int16", "acc64", {{2, 4, 8}, {4, 4, 8}}},
    {"int16", "int32", "acc64", {{4, 4, 8}}},
    {"int32", "int16", "acc64", {{4, 2, 8}, {4, 1, 8}, {2, 4, 8}, {4, 4, 8}}},
    {"uint32", "int32", "acc64", {{4, 2, 8}, {8, 2, 8}, {4, 1, 8}, {4, 4, 8}, {4, 4, 4}}},
};
const std::vector<Family> float_families{
    {"bfloat16", "bfloat16", "accfloat", {{4, 8, 4}, {8, 8, 4}, {4, 8, 8}, {8, 8, 8}, {8, 1, 8}}},
    {"float", "float", "accfloat", {{4, 8, 4}, {4, 1, 4}, {4, 1, 8}}},
};

const std::vector<Family> aie2p_sparse_families{
    {"uint8", "int8", "acc32", {{4, 16, 8}, {8, 16, 8}}},
    {"int16", "uint8", "acc64", {{2, 16, 8}, {4, 16, 8}}},
    {"uint16", "int16", "acc64", {{2, 8, 8}, {4, 8, 8}}},
};

const std::vector<Family> aie2_sparse_families{
    {"uint8", "int8", "acc32", {{4, 16, 8}, {8, 16, 8}, {4, 16, 16}}},
    {"int16", "uint8", "acc64", {{2, 16, 8}, {4, 16, 8}}},
    {"int16", "int16", "acc64", {{2, 8, 8}, {4, 8, 8}}},
    {"int16", "uint16", "acc32", {{2, 8, 16}}},
    {"bfloat16", "bfloat16", "accfloat", {{4, 16, 4}, {4, 16, 8}}},
};

void about(Probes& probes, const Family& family, const std::array<int, 3>& shape) {
  probes.about(fmt::format("`mmul` of {} × {}", signless(family.a), signless(family.b)),
               fmt::format("{}", fmt::join(shape, "x")));
}

void add_family(Probes& probes, const Family& family) {
  for (const auto& [m, k, n] : family.shapes) {
    about(probes, family, {m, k, n});
    const std::string element = family.sum == "accfloat" ? "float" : "int32";
    const Lanes a = probes.random(family.a, m * k), b = probes.random(family.b, k * n);
    const Lanes c = probes.random(family.sum, m * n), d = probes.random(element, m * n);
    const auto product = [&](int i) {
      Exact sum = 0;
      for (int j = 0; j < k; ++j) sum += a[i / n * k + j] * b[j * n + i % n];
      return sum;
    };
    const std::string mmul = fmt::format("mmul<{}, {}, {}, {}, {}>", m, k, n, family.a, family.b);
    // On AIE2P, AMD's 64-bit 4x4x4 takes only the left half of each row from an accumulator.
    const bool loses_half = !probes.on_aie2() && family.sum == "acc64" && n == 4;
    probes.add(mmul + "(c).mac(a, b).to_accum()", {a, b, c},
               tabulate(family.sum, m * n,
                        [&](int i) { return (loses_half && i % 4 >= 2 ? 0 : c[i]) + product(i); }));
    probes.add(fmt::format("{0}(c).mac(a, b).to_vector<{1}>()", mmul, element), {a, b, d},
               tabulate(element, m * n, [&](int i) { return d[i] + product(i); }));
    probes.add(mmul + "(c).mul(a, b).to_accum()", {a, b, c}, tabulate(family.sum, m * n, product));
    probes.add(mmul + "(op_zero(c, yes)).mac(a, b).to_accum()", {a, b, c},
               tabulate(family.sum, m * n, product));
  }
}

/// Each 64 bytes become a mask of those that are not zero, and then those, padded to a word.
Lanes compressed(const std::vector<unsigned char>& bytes) {
  Lanes stream{"uint8", {}};
  for (std::size_t chunk = 0; chunk < bytes.size(); chunk += 64) {
    const std::size_t mask = stream.values.size();
    stream.values.resize(mask + 8);
    for (int i = 0; i < 64; ++i) {
      if (bytes[chunk + i] == 0) continue;
      stream.values[mask + i / 8] += 1 << i % 8;
      stream.values.push_back(bytes[chunk + i]);
    }
    stream.values.resize((stream.values.size() + 3) / 4 * 4);
  }
  stream.values.resize(512);
  return stream;
}

void add_sparse_family(Probes& probes, const Family& family) {
  for (const auto& [m, k, n] : family.shapes) {
    about(probes, family, {m, k, n});
    const Lanes a = probes.random(family.a, m * k), picks = probes.uniform("int8", k * n, 0, 4);
    // Two matrices, by columns. Each group of four keeps two elements, or one that is picked twice.
    Lanes b = probes.random(family.b, 2 * k * n);
    for (int i = 0; i < b.size(); ++i) {
      if (picks[i / 4 * 2] != i % 4 && picks[i / 4 * 2 + 1] != i % 4) b.values[i] = 0;
    }
    probes.add(fmt::format(R"(({{
      sparse_vector_input_buffer_stream<{4}, {1} * {2}> stream((const {4}*)pb);
      mmul<{0}, {1}, {2}, {3}, {4}> product;
      product.mul(a, stream.pop());
      product.mac(a, stream.pop());
      product.to_accum();
    }}))",
                           m, k, n, family.a, family.b),
               {a, compressed(bytes_of(b))}, tabulate(family.sum, m * n, [&](int i) {
                 Exact sum = 0;
                 for (int j = 0; j < k; ++j)
                   sum += a[i / n * k + j] * (b[i % n * k + j] + b[(n + i % n) * k + j]);
                 return sum;
               }));
  }
}

/// Every group keeps its second and third element, so those are the data of the vector.
void add_sparse_data(Probes& probes) {
  Lanes b = probes.uniform("uint8", 512, 1, 256);
  for (int i = 0; i < b.size(); i += 4) b.values[i] = b.values[i + 3] = 0;
  probes.about("`sparse_vector::extract_data`", "int8");
  probes.add(R"(({
    sparse_vector<uint8, 256> first, second;
    sparse_vector_input_buffer_stream<uint8, 256>(pa) >> first >> second;
    second.extract_data();
  }))",
             {compressed(bytes_of(b))},
             tabulate("uint8", 128, [&](int i) { return b[256 + i / 2 * 4 + 1 + i % 2]; }));
}

/// Eight mantissas after each exponent, and the values that they stand for.
struct Blocks {
  Lanes bytes{"uint8", {}}, values;
};

Blocks random_blocks(Probes& probes, int count) {
  Blocks blocks;
  const Lanes mantissas = probes.uniform("int8", count, -64, 64),
              scales = probes.uniform("int8", count, 0, 3);
  for (int i = 0; i < count; ++i) {
    if (i % 8 == 0) blocks.bytes.values.push_back(133 + scales[i]);
    blocks.bytes.values.push_back(mantissas[i]);
    blocks.values.values.push_back(mantissas[i] * (1 << static_cast<int>(scales[i / 8 * 8])));
  }
  blocks.bytes.values.resize(2 * static_cast<std::size_t>(count));
  return blocks;
}

}  // namespace

TEST_CASE("API mmul computes every dense integer shape") {
  sweep(SupportTable("Integer matrices"), [](Probes& probes) {
    for (const Family& family : probes.on_aie2() ? aie2_families : aie2p_families)
      add_family(probes, family);
  });
}

TEST_CASE("API mmul computes every float shape") {
  sweep(SupportTable("Float matrices"), [](Probes& probes) {
    for (const Family& family : float_families) add_family(probes, family);
  });
  Probes emulated("aie2p", "#define AIE_API_EMULATE_BFLOAT16_MMUL_WITH_BFP16 1");
  add_family(emulated, {"bfloat16", "bfloat16", "accfloat", {{4, 8, 8}, {8, 8, 8}}});
  emulated.check();
}

TEST_CASE("API mmul computes every sparse shape") {
  sweep(SupportTable("Sparse matrices", "vendor source and docs"), [](Probes& probes) {
    for (const Family& family : probes.on_aie2() ? aie2_sparse_families : aie2p_sparse_families)
      add_sparse_family(probes, family);
    add_sparse_data(probes);
  });
}

TEST_CASE("API bfloat16 mmul loses what its target's sequence loses") {
  // Each row of A is (2^30, -2^30, 1, 0, ...) and B is all ones. One shared grid, or one shared
  // exponent, drops the 1. A chain in the order of k cancels first and keeps it.
  const std::array<Exact, 8> row{0x1p30, -0x1p30, 1};
  const Lanes a = tabulate("bfloat16", 32, [&](int i) { return row[i % 8]; });
  const Lanes b = tabulate("bfloat16", 64, [](int) { return 1; });
  for (auto [probes, kept] :
       {std::pair{Probes("aie2"), 0},
        {Probes("aie2p"), 1},
        {Probes("aie2p", "#define AIE_API_EMULATE_BFLOAT16_MMUL_WITH_BFP16 1"), 0}}) {
    probes.add("mmul_fn<4, 8, 8>(a, b).to_accum()", {a, b},
               {"accfloat", std::vector<Exact>(32, kept)});
    probes.check();
  }
}

TEST_CASE("API block vectors stream, widen and multiply") {
  Probes probes("aie2p", R"(
    #include <aie_api/aie.hpp>
    #include <aie_api/utils.hpp>
    using Block = bfp16ebs8;
    template <unsigned N> auto stream(const uint8* p) {
      return aie::block_vector_input_buffer_stream<Block, N>((const Block*)p);
    }
    template <class V> auto wide(const V& v) { return aie::accum<accfloat, V::size()>(v); })");
  const Blocks a = random_blocks(probes, 64), b = random_blocks(probes, 128),
               many = random_blocks(probes, 1024);
  const auto product = [&](int columns) {
    return tabulate("accfloat", 8 * columns, [&](int i) {
      Exact sum = 0;
      for (int k = 0; k < 8; ++k)
        sum += a.values[i / columns * 8 + k] * b.values[i % columns * 8 + k];
      return sum;
    });
  };
  const auto vector_at = [&](int index) {
    return tabulate("accfloat", 64, [&](int i) { return many.values[64 * index + i]; });
  };
  probes.about("`mmul` of bfp16ebs8 × bfp16ebs8", "8x8x8");
  probes.add(
      "mmul<8, 8, 8, Block>().mul(stream<64>(pa).pop(), "
      "op_transpose(stream<64>(pb).pop())).to_accum()",
      {a.bytes, b.bytes}, product(8));
  probes.about("`mmul` of bfp16ebs8 × bfp16ebs8", "8x8x16");
  probes.add(
      "mmul<8, 8, 16, Block>().mac(stream<64>(pa).pop(), "
      "op_transpose(stream<128>(pb).pop())).to_accum()",
      {a.bytes, b.bytes}, product(16));
  probes.about("`mmul` of bfloat16 × bfp16ebs8", "8x8x8");
  probes.add(
      "mmul<8, 8, 8, bfloat16, Block>().mac(a, op_transpose(stream<64>(pb).pop())).to_accum()",
      {{"bfloat16", a.values.values}, b.bytes}, product(8));
  probes.about("`block_vector_input_buffer_stream`", "yes");
  probes.add("({ auto s = stream<64>(pa); unroll_times<10>([&] { s.pop(); }); wide(s.pop()); })",
             {many.bytes}, vector_at(10));
  probes.add("({ auto s = stream<64>(pa); s.seek(8 * yes); wide(s.pop()); })", {many.bytes},
             vector_at(8));
  probes.add("({ auto s = stream<64>(pa); s.pop_seek(7); wide(s.pop()); })", {many.bytes},
             vector_at(8));
  probes.add(
      "({ auto s = stream<64>(pa); dims_2d_t d(1, 0, 6); s.pop_seek(d); s.pop_seek(d); "
      "wide(s.pop()); })",
      {many.bytes}, vector_at(8));
  probes.about("`make_tensor_buffer_stream`", "yes");
  probes.add(R"(({
    auto s = make_tensor_buffer_stream((const Block*)pa,
        make_tensor_descriptor<Block, 64>(tensor_dim(2, 0), tensor_dim(2, 8)));
    s.pop(), s.pop(), s.pop();
    wide(s.pop());
  }))",
             {many.bytes}, vector_at(8));
  probes.about("`block_vector_output_buffer_stream`", "yes");
  probes.add(R"(({
    alignas(64) static uint8 buffer[256];
    block_vector_output_buffer_stream<Block, 64> out((Block*)buffer);
    out << zeros<accfloat, 64>() << a;
    wide(stream<128>(buffer).pop().extract<64>(1));
  }))",
             {vector_at(3)}, vector_at(3));
  SupportTable table("Block vectors");
  probes.check(&table);
  table.check_docs();
}

}  // namespace tilesim::test
