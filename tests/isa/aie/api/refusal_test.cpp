// What AMD's headers do not compile must not compile here, or a kernel that passes would not build.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "sim/errors.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

struct Refusal {
  std::string expression, reason;
};

/// The compiler stops after ten errors, so give it no more than that at a time.
void check_refused(Architecture target, const std::vector<Refusal>& refusals) {
  std::string text =
      "#include <aie_api/aie.hpp>\nusing namespace aie;\n"
      "vector<int8, 32> bytes; vector<int16> v; vector<int32> words; vector<float> floats;\n"
      "accum<acc32, 32> sum; accum<acc64, 32> wide;\n";
  for (int i = 0; const Refusal& refusal : refusals)
    text += fmt::format("void use{}() {{ (void)({}); }}\n", i++, refusal.expression);

  std::string messages;
  try {
    const Guest guest(target, text + "extern \"C\" void kernel() {}");
  } catch (const CannotBuild& error) {
    messages = error.what();
  }
  for (int line = 5; const auto& [expression, reason] : refusals) {
    INFO(expression, "\n", messages);
    CHECK(messages.find(fmt::format("kernel.cc:{}:", line++)) != std::string::npos);
    CHECK(messages.find(reason) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("API calls that AMD's headers lack on either target do not compile") {
  check_refused(
      Architecture::aie2p,
      {
          {"bit_and(v, int16(1))", "takes the element first"},
          {"aie::abs(bfloat16(1))", "no abs of one bfloat16"},
          {"clamp(v, v, int16(1))", "no matching function for call to 'clamp'"},
          {"mask<64>().to_uint32()", "no matching member function for call to 'to_uint32'"},
          {"vector<int16, 128>().to_native()", "no native vector is this long"},
          {"vector<cint16>()", "Peano has no complex vectors"},
          {"negmul(op_neg(v, true), v)", "only on the second"},
          {"mul<acc64>(bytes, int16(1))", "8-bit lanes by an element"},
          {"sliding_mac<32, 4>(op_zero(sum, true), v, 0, v, 0)",
           "no matching function for call to 'sliding_mac'"},
      });
}

TEST_CASE("API calls that AMD's headers lack on AIE2 do not compile") {
  check_refused(Architecture::aie2,
                {
                    {"mul<acc32>(words, 1)", "cannot be multiplied into"},
                    {"mmul<4, 2, 8, int32>()", "no mmul of this shape"},
                    {"mul<acc32>(1, vector<int16, 16>())", "fewer than 32 lanes into acc32"},
                    {"aie::sqrt(vector<bfloat16>())", "no square root of bfloat16"},
                    {"aie::tanh(floats)", "no member named 'tanh'"},
                    {"to_fixed(vector<float, 64>())", "at most 32 lanes"},
                    {"sliding_mul_ch<4, 8, 4>(v, 0, v, 0)", "no sliding multiply by channels"},
                });
}

TEST_CASE("API calls that AMD's headers lack on AIE2P do not compile") {
  check_refused(Architecture::aie2p,
                {
                    {"mmul<4, 4, 4, int16>()", "no mmul of this shape"},
                    {"mac(wide, v, v)", "cannot mac 8- or 16-bit lanes into acc64"},
                    {"mul(vector<int32, 64>(), 1)", "at most 32 lanes of 32 bits"},
                    {"sliding_mul_ops<16, 2, 1, 1, 1, float, float>::negmul(floats, 0, floats, 0)",
                     "'negmul'"},
                    {"mask<64>::from_uint64(1)", "no matching function for call to 'from_uint64'"},
                    {"make_restrict_tensor_buffer_stream((const int*)0, "
                     "make_tensor_descriptor<int, 16>(tensor_dim(2, 1)))",
                     "make_restrict_tensor_buffer_stream"},
                    {"mmul<4, 16, 16, int8>()", "no mmul of this shape"},
                    {"sparse_vector<bfloat16, 64>()", "no sparse vectors of floats"},
                });
}

}  // namespace tilesim::test
