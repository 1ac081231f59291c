#include "sim/operators/operators.hpp"

#include <fmt/format.h>

#include <cstring>

#include "sim/ame/operators/call.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

using namespace operators;
using Shape = std::vector<std::uint64_t>;

constexpr std::uint64_t most_elements = 1 << 26;

Shape shape_of(const Array& array) {
  return array.shape.empty() ? Shape{array.count()} : array.shape;
}

Words words_of(const Array& array, std::string_view name, ElementType type, const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t length : shape) count *= length;
  if (array.type != type || shape_of(array) != shape || array.count() != count) {
    throw BadRequest(fmt::format("{} must be {} of shape ({}), not {} of shape ({})", name,
                                 traits(type).name, fmt::join(shape, ", "), traits(array.type).name,
                                 fmt::join(shape_of(array), ", ")));
  }
  Words words(count);
  const unsigned size = traits(type).bytes;
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&words[i], &array.bytes[i * size], size);
  return words;
}

const Family& family_of(const Array& a) {
  const auto family = std::ranges::find(families, a.type, &Family::input);
  if (family != families.end()) return *family;
  throw BadRequest(fmt::format("the operators take int32, int8, uint8, float32 or bfloat16, not {}",
                               traits(a.type).name));
}

}  // namespace

AmeOperators::AmeOperators(unsigned xlen, const RiscvConfig& config, bool timing)
    : config_(config), timing_(timing) {
  if (xlen != 32 && xlen != 64) throw BadRequest(fmt::format("XLEN is 32 or 64, not {}", xlen));
  config.validate(xlen);
  RiscvBuildRequest request{.sources = {}, .xlen = xlen};
  for (const Operator& op : all_operators()) request.keep.push_back(op.symbol());
  library_ = std::make_shared<RiscvLibrary>(std::move(request));
}

AmeProduct AmeOperators::gemm(const Array& a, const Array& b, const std::optional<Array>& c) const {
  return multiply(false, a, b, c);
}

AmeProduct AmeOperators::gemv(const Array& a, const Array& x, const std::optional<Array>& y) const {
  return multiply(true, a, x, y);
}

AmeProduct AmeOperators::multiply(bool is_gemv, const Array& a, const Array& b,
                                  const std::optional<Array>& c) const {
  const Family& family = family_of(a);
  if (a.shape.size() != 2) throw BadRequest("a must have two dimensions");
  if (!is_gemv && b.shape.size() != 2) throw BadRequest("b must have two dimensions");
  const std::uint64_t m = a.shape[0], k = a.shape[1], n = is_gemv ? 1 : b.shape[1];
  if (std::max({m, n, k}) > most_elements || std::max({m * k, k * n, m * n}) > most_elements) {
    throw BadRequest(fmt::format("a matrix may have {} elements at most", most_elements));
  }
  const Shape shape = is_gemv ? Shape{m} : Shape{m, n};
  const Product product{
      m,
      n,
      k,
      c.has_value(),
      words_of(a, "a", family.input, {m, k}),
      words_of(b, is_gemv ? "x" : "b", family.input, is_gemv ? Shape{k} : Shape{k, n}),
      c ? words_of(*c, is_gemv ? "y" : "c", family.output, shape) : Words(m * n)};

  RiscvCaller caller(*library_, config_, GuestOperands::room_for(product, {}, config_.unit.tile));
  caller.set_owned(true);
  GuestOperands in_memory(caller, {family, is_gemv}, product);
  const RiscvResult result =
      in_memory.run(in_memory.call(), {.max_cycles = INT64_MAX >> 10, .timing = timing_});
  if (result.ending != RiscvResult::Ending::returned) {
    throw BadRequest("ame_ops cannot run on this machine: " +
                     why_it_ended(result, library_->program()).message);
  }
  const Words words = in_memory.output();
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  return {{family.output, {bytes, bytes + words.size() * output_bytes}, shape},
          static_cast<Status>(result.return_value),
          static_cast<unsigned>(caller.read(ame::Csr::amefflags)),
          result.statistics};
}

}  // namespace tilesim
