#include "sim/operators/api.hpp"

#include "isa/numeric/ieee.hpp"

namespace tilesim::operators {
namespace {

namespace ieee = numeric::ieee;

/// Replaces each word of `c` by what `step` makes of it and each of its terms, in increasing k.
template <class Factor, class Step>
Words fold(const Product& product, const Factor& factor, const Step& step) {
  const auto factors = [&](const Words& words) {
    std::vector<decltype(factor(0))> values;
    values.reserve(words.size());
    for (const std::uint32_t word : words) values.push_back(factor(word));
    return values;
  };
  const auto a = factors(product.a), b = factors(product.b);
  const std::uint64_t n = product.n, k = product.k;
  Words c = product.accumulate ? product.c : Words(product.c.size());
  for (std::uint64_t row = 0; row < product.m; ++row) {
    for (std::uint64_t term = 0; term < k; ++term) {
      for (std::uint64_t column = 0; column < n; ++column) {
        std::uint32_t& sum = c[row * n + column];
        sum = step(sum, a[row * k + term], b[term * n + column]);
      }
    }
  }
  return c;
}

}  // namespace

std::string name(Status status) {
  static constexpr std::array names{"AME_OPS_OK", "AME_OPS_BAD_ARGUMENT", "AME_OPS_NO_WORKSPACE",
                                    "AME_OPS_NOT_OWNED", "AME_OPS_UNSUPPORTED"};
  const auto number = static_cast<int>(status);
  return number >= 0 && number < std::ssize(names) ? names[number] : std::to_string(number);
}

std::vector<Query> queries_of(const Family& family) {
  if (!family.has_descriptor()) return {{family.workspace_query, 12}};
  return {{"ame_ops_bf16_input_elements", 2}, {"ame_ops_bf16_output_elements", 1}};
}

std::string Operator::name() const {
  return (is_gemv ? "gemv_" : "gemm_") + std::string(family.suffix);
}

std::vector<Operator> all_operators() {
  std::vector<Operator> all;
  for (const Family& family : families) all.insert(all.end(), {{family, false}, {family, true}});
  return all;
}

Answer required_answer(const Family& family, const Product& product) {
  if (!family.is_float()) {
    const auto widen = [&](std::uint32_t word) -> std::uint32_t {
      return family.input == ElementType::int8 ? static_cast<std::int8_t>(word) : word;
    };
    return {fold(product, widen, [](auto sum, auto a, auto b) { return sum + a * b; })};
  }
  const ieee::Format format = family.input_bytes() == 2 ? ieee::bfloat16 : ieee::binary32;
  ieee::Environment rne;
  Words c = fold(
      product, [&](std::uint32_t word) { return ieee::unpack(format, word); },
      [&](std::uint32_t sum, const ieee::Real& a, const ieee::Real& b) {
        const ieee::Real old = ieee::unpack(ieee::binary32, sum);
        return ieee::pack(ieee::binary32, ieee::sum(ieee::product(a, b), old, rne.mode), rne);
      });
  return {std::move(c), rne.flags};
}

}  // namespace tilesim::operators
