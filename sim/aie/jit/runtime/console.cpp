#include "sim/aie/jit/runtime/console.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <ostream>

#include "isa/aie/context.hpp"

namespace tilesim::jit {
namespace {

constexpr long widest_field = 4096;

// One directive, read from the text that follows its '%'.
class Directive {
 public:
  Directive(std::string_view& text, const NextArgument& next) : text_(text), next_(next) {}

  std::optional<std::string> format(const std::function<std::string(std::uint64_t)>& read_string) {
    flags_ = take("-+ #0");
    width_ = number();
    precision_ = take(".").empty() ? -1 : number();
    const std::string_view length = take("hljztL");
    if (text_.empty()) return std::nullopt;
    const char conversion = text_.front();
    text_.remove_prefix(1);
    if (conversion == '%') return "%";

    const int unused_bits = length == "hh"                    ? 56
                            : length == "h"                   ? 48
                            : length == "ll" || length == "j" ? 0
                                                              : 32;
    const auto is = [&](std::string_view set) { return set.find(conversion) != set.npos; };
    const std::optional<std::uint64_t> argument = next_(unused_bits == 0 || is("aAeEfFgG"));
    if (!argument) return std::nullopt;
    const std::uint64_t word = *argument;
    if (is("di")) return print("lld", static_cast<long long>(word << unused_bits) >> unused_bits);
    if (is("uoxX")) {
      return print({'l', 'l', conversion},
                   static_cast<unsigned long long>(word << unused_bits >> unused_bits));
    }
    if (is("aAeEfFgG")) return print({conversion}, std::bit_cast<double>(word));
    if (is("c")) return print("c", static_cast<int>(word));
    if (is("s")) return print("s", read_string(word).c_str());
    if (!is("p")) return std::nullopt;
    flags_ += '#';
    return print("x", aie::Pointer{word}.address());
  }

 private:
  std::string_view take(std::string_view characters) {
    const std::string_view taken = text_.substr(0, text_.find_first_not_of(characters));
    text_.remove_prefix(taken.size());
    return taken;
  }

  int number() {
    const long value = take("*").empty()
                           ? std::strtol(std::string(take("0123456789")).c_str(), nullptr, 10)
                           : static_cast<std::int32_t>(next_(false).value_or(0));
    return std::clamp(value, -widest_field, widest_field);
  }

  template <class Value>
  [[nodiscard]] std::string print(const std::string& conversion, Value value) const {
    const std::string directive = '%' + flags_ + "*.*" + conversion;
    std::string text(
        std::max(std::snprintf(nullptr, 0, directive.c_str(), width_, precision_, value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, directive.c_str(), width_, precision_, value);
    return text;
  }

  std::string_view& text_;
  const NextArgument& next_;
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;
};

}  // namespace

void Console::write(std::string_view text) {
  if (is_full()) return;
  written_ += text.size();
  if (stream_ == nullptr) return;
  *stream_ << text;
  if (is_full())
    *stream_ << "\n[tilesim: output past " << (max_bytes >> 20) << " MiB is dropped]\n";
}

std::string format_guest_text(std::string_view format, const NextArgument& next,
                              const std::function<std::string(std::uint64_t)>& read_string) {
  std::string text;
  for (std::size_t percent; (percent = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, percent);
    const std::string_view written = format.substr(percent);
    format.remove_prefix(percent + 1);
    const std::optional<std::string> formatted = Directive(format, next).format(read_string);
    text += formatted.value_or(std::string(written.substr(0, written.size() - format.size())));
  }
  return text += format;
}

}  // namespace tilesim::jit
