#include "sim/operators/operators.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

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

std::span<const std::uint8_t> bytes_of(const Array& array, std::string_view name, ElementType type,
                                       const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t length : shape) count *= length;
  if (array.type != type || shape_of(array) != shape || array.count() != count) {
    throw BadRequest(fmt::format("{} must be {} of shape ({}), not {} of shape ({})", name,
                                 traits(type).name, fmt::join(shape, ", "), traits(array.type).name,
                                 fmt::join(shape_of(array), ", ")));
  }
  return array.bytes;
}

const Family& family_of(const Array& a) {
  const auto family = std::ranges::find(families, a.type, &Family::input);
  if (family != families.end()) return *family;
  throw BadRequest(fmt::format("the operators take int32, int8, uint8, float32 or bfloat16, not {}",
                               traits(a.type).name));
}

std::uint32_t factor_bits(const Family& family, std::string_view name, double value) {
  if (family.is_float()) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (value == std::trunc(value) && value >= INT32_MIN && value <= INT32_MAX)
    return static_cast<std::int32_t>(value);
  throw BadRequest(fmt::format("with {} inputs, {} must be an int32, not {}",
                               traits(family.input).name, name, value));
}

/// A matrix or a vector as its caller stores it.
struct Stored {
  Layout layout;
  Shape shape;

  Stored(std::uint64_t rows, std::uint64_t columns, bool is_transposed)
      : layout{rows, columns, static_cast<std::int64_t>(is_transposed ? rows : columns), 1,
               is_transposed},
        shape(is_transposed ? Shape{columns, rows} : Shape{rows, columns}) {}

  Stored(std::uint64_t length, std::int64_t increment) : layout{length, 1, increment, 1} {
    constexpr std::int64_t most = most_elements;
    if (increment == 0) throw BadRequest("an increment cannot be 0");
    if (increment < -most || increment > most || layout.bytes() > most_elements) {
      throw BadRequest(fmt::format("a vector may span {} elements at most", most_elements));
    }
    shape = {layout.bytes()};
  }
};

}  // namespace

AmeOperators::AmeOperators(unsigned xlen, const RiscvConfig& config, bool timing)
    : config_(config), timing_(timing) {
  if (xlen != 32 && xlen != 64) throw BadRequest(fmt::format("XLEN is 32 or 64, not {}", xlen));
  config.validate(xlen);
  RiscvBuildRequest request{.sources = {}, .xlen = xlen};
  for (const Operator& op : all_operators()) request.keep.push_back(op.symbol());
  for (const Operator& op : extended_operators()) request.keep.push_back(op.symbol());
  library_ = std::make_shared<RiscvLibrary>(fitted_to(config, std::move(request)));
}

AmeProduct AmeOperators::gemm(const Array& a, const Array& b, const std::optional<Array>& c,
                              const AmeExtension& extension) const {
  if (extension.incx != 1 || extension.incy != 1) throw BadRequest("GEMM has no increments");
  return multiply(false, a, b, c, extension);
}

AmeProduct AmeOperators::gemv(const Array& a, const Array& x, const std::optional<Array>& y,
                              const AmeExtension& extension) const {
  if (extension.transpose_b) throw BadRequest("GEMV has no transpose_b");
  return multiply(true, a, x, y, extension);
}

AmeProduct AmeOperators::multiply(bool is_gemv, const Array& a, const Array& b,
                                  const std::optional<Array>& c,
                                  const AmeExtension& extension) const {
  const Family& family = family_of(a);
  if (a.shape.size() != 2) throw BadRequest("a must have two dimensions");
  if (!is_gemv && b.shape.size() != 2) throw BadRequest("b must have two dimensions");
  const auto& [transpose_a, transpose_b, alpha, beta, incx, incy] = extension;
  const std::uint64_t m = a.shape[transpose_a], k = a.shape[1 - transpose_a],
                      n = is_gemv ? 1 : b.shape[1 - transpose_b];
  if (std::max({m, n, k}) > most_elements || std::max({m * k, k * n, m * n}) > most_elements) {
    throw BadRequest(fmt::format("a matrix may have {} elements at most", most_elements));
  }
  const char* const output = is_gemv ? "y" : "c";
  if (!c && beta.value_or(0) != 0)
    throw BadRequest(fmt::format("beta needs a {} to scale", output));
  const Stored stored_a(m, k, transpose_a);
  const Stored stored_b = is_gemv ? Stored(k, incx) : Stored(k, n, transpose_b);
  const Stored stored_c = is_gemv ? Stored(m, incy) : Stored(m, n, false);
  const auto bytes_c =
      c ? bytes_of(*c, output, family.output, stored_c.shape) : std::span<const std::uint8_t>();
  const auto bytes_a = bytes_of(a, "a", family.input, stored_a.shape);
  const auto bytes_b = bytes_of(b, is_gemv ? "x" : "b", family.input, stored_b.shape);
  const Scaling scaling{factor_bits(family, "alpha", alpha),
                        factor_bits(family, "beta", beta.value_or(c ? 1 : 0))};
  const Product product{m, n, k, c.has_value(), {}, {}, {}, scaling};
  const Placement placement{.b_padding = static_cast<std::uint64_t>(k > 1 ? std::abs(incx) - 1 : 0),
                            .c_padding = static_cast<std::uint64_t>(m > 1 ? std::abs(incy) - 1 : 0),
                            .transpose_a = transpose_a,
                            .transpose_b = transpose_b,
                            .reverse_x = incx < 0,
                            .reverse_y = incy < 0};

  RiscvCaller caller(*library_, config_,
                     GuestOperands::room_for(product, placement, config_.unit.tile));
  caller.set_owned(true);
  // The arrays already lie as the guest wants them, and its memory starts as zeros.
  GuestOperands in_memory(caller, {family, is_gemv, extension != AmeExtension{}}, product,
                          placement, GuestOperands::Contents::none);
  RiscvMachine& machine = caller.machine();
  machine.write(in_memory.call().a, bytes_a);
  machine.write(in_memory.call().b, bytes_b);
  machine.write(in_memory.call().c, bytes_c);
  const RiscvResult result =
      in_memory.run(in_memory.call(), {.max_cycles = INT64_MAX >> 10, .timing = timing_});
  if (result.ending != RiscvResult::Ending::returned) {
    throw BadRequest("ame_ops cannot run on this machine: " +
                     why_it_ended(result, library_->program()).message);
  }
  const std::span bytes =
      machine.memory(in_memory.call().c, stored_c.layout.bytes() * output_bytes);
  return {{family.output, {bytes.begin(), bytes.end()}, stored_c.shape},
          static_cast<Status>(result.return_value),
          static_cast<unsigned>(caller.read(ame::Csr::amefflags)),
          result.statistics};
}

}  // namespace tilesim
