#include "sim/aie/jit/runtime/library.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/aie/fitted.hpp"
#include "sim/aie/jit/runtime/machine.hpp"

namespace tilesim::jit {
namespace {

using Arguments = LibraryFunction::Arguments;
using Word = std::uint64_t;
constexpr auto exact = aie::Memory::Purpose::exact;

// ---- Bytes and strings

std::vector<std::uint8_t> buffer_of(Machine& machine, Word size) {
  std::vector<std::uint8_t> bytes(size & aie::Pointer::address_mask);
  machine.charge(bytes.size() * assumed::routine_cycles_per_byte);
  return bytes;
}

std::vector<std::uint8_t> read_bytes(Machine& machine, Word from, Word size) {
  std::vector<std::uint8_t> bytes = buffer_of(machine, size);
  if (!bytes.empty()) machine.memory().read({from}, bytes, exact);
  return bytes;
}

std::string read_string(Machine& machine, Word from) {
  std::string text;
  // Memory reads as zero past its end, so this stops.
  for (std::uint8_t byte = 0; machine.memory().read({from++}, {&byte, 1}, exact), byte != 0;) {
    text += static_cast<char>(byte);
  }
  machine.charge(text.size() * assumed::routine_cycles_per_byte);
  return text;
}

Word copy_bytes(Machine& machine, const Site& site, Arguments words) {
  const std::vector<std::uint8_t> bytes = read_bytes(machine, words[1], words[2]);
  const std::vector<std::uint8_t> is_unset = machine.unset_among(
      {aie::Pointer{words[1]}.address(), static_cast<std::uint32_t>(bytes.size())});
  if (!bytes.empty()) machine.memory().write({words[0]}, bytes, exact);
  if (!is_unset.empty()) machine.leave_unset_at(site, aie::Pointer{words[0]}.address(), is_unset);
  return words[0];
}

Word fill_bytes(Machine& machine, const Site&, Arguments words) {
  std::vector<std::uint8_t> bytes = buffer_of(machine, words[2]);
  std::ranges::fill(bytes, static_cast<std::uint8_t>(words[1]));
  if (!bytes.empty()) machine.memory().write({words[0]}, bytes, exact);
  return words[0];
}

Word sign_of(std::strong_ordering order) { return order < 0 ? -1 : order > 0 ? 1 : 0; }

Word compare_bytes(Machine& machine, const Site&, Arguments words) {
  return sign_of(read_bytes(machine, words[0], words[2]) <=>
                 read_bytes(machine, words[1], words[2]));
}

Word compare_strings(Machine& machine, const Site&, Arguments words) {
  return sign_of(read_string(machine, words[0]) <=> read_string(machine, words[1]));
}

Word string_length(Machine& machine, const Site&, Arguments words) {
  return read_string(machine, words[0]).size();
}

// ---- Printing

Word print(Machine& machine, Word format, const NextArgument& next) {
  if (machine.console().is_full()) return 0;
  const std::string text = format_guest_text(read_string(machine, format), next,
                                             [&](Word from) { return read_string(machine, from); });
  machine.console().write(text);
  return text.size();
}

Word print_formatted(Machine& machine, const Site&, Arguments words) {
  std::size_t used = 1;
  return print(machine, words[0], [&](bool /*is_wide*/) {
    return used < words.size() ? std::optional(words[used++]) : std::nullopt;
  });
}

// Peano's va_list points past the next argument, and moves down the stack.
Word print_from_list(Machine& machine, const Site&, Arguments words) {
  Word list = words[1];
  return print(machine, words[0], [&](bool is_wide) {
    const unsigned size = is_wide ? 8 : 4;
    std::array<std::uint8_t, 8> bytes{};
    machine.memory().read({list -= size}, std::span(bytes).first(size), exact);
    return std::bit_cast<Word>(bytes);
  });
}

Word print_line(Machine& machine, const Site&, Arguments words) {
  machine.console().write(read_string(machine, words[0]) + '\n');
  return 1;
}

Word print_character(Machine& machine, const Site&, Arguments words) {
  machine.console().write(std::string(1, static_cast<char>(words[0])));
  return words[0];
}

// ---- Mathematics, computed in double and rounded once

template <class Value>
Value from_word(Word word) {
  if constexpr (std::is_same_v<Value, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::bit_cast<double>(word);
  } else {
    return static_cast<Value>(word);
  }
}

template <class Real>
Word to_word(Real value) {
  if (std::isnan(value)) value = std::numeric_limits<Real>::quiet_NaN();  // The host's has a sign.
  return std::bit_cast<std::conditional_t<sizeof(Real) == 4, std::uint32_t, Word>>(value);
}

enum class Result { fixed_by_ieee, approximate };

template <Result result>
void note(Machine& machine, const Site& site) {
  if (result == Result::approximate) {
    machine.assume(site, "this libm call is computed by the host, and its last bit may differ");
  }
}

template <class Real, double (*function)(double), Result result>
Word unary(Machine& machine, const Site& site, Arguments words) {
  note<result>(machine, site);
  return to_word(static_cast<Real>(function(from_word<Real>(words[0]))));
}

template <class Real, double (*function)(double, double), Result result>
Word binary(Machine& machine, const Site& site, Arguments words) {
  note<result>(machine, site);
  return to_word(static_cast<Real>(function(from_word<Real>(words[0]), from_word<Real>(words[1]))));
}

template <class Real, long long (*function)(double)>
Word to_integer(Machine&, const Site&, Arguments words) {
  return function(from_word<Real>(words[0]));
}

template <class Real>
Word fused_multiply_add(Machine&, const Site&, Arguments words) {
  return to_word(
      std::fma(from_word<Real>(words[0]), from_word<Real>(words[1]), from_word<Real>(words[2])));
}

template <class Real>
Word scale(Machine&, const Site&, Arguments words) {
  return to_word(std::ldexp(from_word<Real>(words[0]), from_word<int>(words[1])));
}

template <class Real, class Part, Real (*function)(Real, Part*)>
Word split(Machine& machine, const Site&, Arguments words) {
  Part part{};
  const Real rest = function(from_word<Real>(words[0]), &part);
  machine.memory().write({words[1]}, std::bit_cast<std::array<std::uint8_t, sizeof part>>(part),
                         exact);
  return to_word(rest);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MATH(name, shape, wide, narrow, result)                \
  {#name, shape<double, std::name, Result::result>, wide}, {   \
    #name "f", shape<float, std::name, Result::result>, narrow \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define EXACT(name) MATH(name, unary, "dd", "ww", fixed_by_ieee)
#define EXACT_2(name) MATH(name, binary, "ddd", "www", fixed_by_ieee)
#define APPROXIMATE(name) MATH(name, unary, "dd", "ww", approximate)
#define APPROXIMATE_2(name) MATH(name, binary, "ddd", "www", approximate)
#define TO_INTEGER(name, function, result)                \
  {#name, to_integer<double, std::function>, result "d"}, \
      {#name "f", to_integer<float, std::function>, result "w"}

// clang-format off
constexpr LibraryFunction library[] = {
    {"memcpy", copy_bytes, "pppw"}, {"memmove", copy_bytes, "pppw"}, {"memset", fill_bytes, "ppww"},
    {"memcmp", compare_bytes, "wppw"}, {"bcmp", compare_bytes, "wppw"},
    {"strcmp", compare_strings, "wpp"}, {"strlen", string_length, "wp"},
    {"printf", print_formatted, "wp", true}, {"vprintf", print_from_list, "wpp", true},
    {"puts", print_line, "wp", true}, {"putchar", print_character, "ww", true},

    EXACT(sqrt), EXACT(floor), EXACT(ceil), EXACT(trunc), EXACT(round), EXACT(rint),
    EXACT(nearbyint), EXACT(fabs), EXACT(logb),
    EXACT_2(fmin), EXACT_2(fmax), EXACT_2(fmod), EXACT_2(remainder), EXACT_2(copysign),
    TO_INTEGER(lround, llround, "w"), TO_INTEGER(llround, llround, "d"),
    TO_INTEGER(lrint, llrint, "w"), TO_INTEGER(llrint, llrint, "d"),
    {"fma", fused_multiply_add<double>, "dddd"}, {"fmaf", fused_multiply_add<float>, "wwww"},
    {"ldexp", scale<double>, "ddw"}, {"ldexpf", scale<float>, "www"},
    {"scalbn", scale<double>, "ddw"}, {"scalbnf", scale<float>, "www"},
    {"frexp", split<double, int, std::frexp>, "ddp"},
    {"frexpf", split<float, int, std::frexp>, "wwp"},
    {"modf", split<double, double, std::modf>, "ddp"},
    {"modff", split<float, float, std::modf>, "wwp"},

    APPROXIMATE(exp), APPROXIMATE(exp2), APPROXIMATE(expm1), APPROXIMATE(log), APPROXIMATE(log2),
    APPROXIMATE(log10), APPROXIMATE(log1p), APPROXIMATE(sin), APPROXIMATE(cos), APPROXIMATE(tan),
    APPROXIMATE(asin), APPROXIMATE(acos), APPROXIMATE(atan), APPROXIMATE(sinh), APPROXIMATE(cosh),
    APPROXIMATE(tanh), APPROXIMATE(asinh), APPROXIMATE(acosh), APPROXIMATE(atanh),
    APPROXIMATE(cbrt), APPROXIMATE(erf), APPROXIMATE(erfc), APPROXIMATE(tgamma),
    APPROXIMATE_2(pow), APPROXIMATE_2(atan2), APPROXIMATE_2(hypot),
};
// clang-format on

}  // namespace

bool is_failure(std::string_view demangled_name) {
  const std::string_view name = demangled_name.substr(0, demangled_name.find('('));
  return name == "abort" || name == "__cxa_pure_virtual" || name == "__assert_fail" ||
         (name.starts_with("std::") && name.find("::__throw_") != std::string_view::npos);
}

const LibraryFunction* find_library_function(std::string_view name) {
  const auto* found = std::ranges::find(library, name, &LibraryFunction::name);
  return found == std::end(library) ? nullptr : found;
}

}  // namespace tilesim::jit
