// printf's floats. picolibc prints the shortest digits that read back, rounds those a second time
// and pads them with zeros. It takes a long double for a double, and so garbles all that follows.
// The linker sends calls of vfprintf here, and other conversions are handed back to picolibc.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decimal.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chose these names.
int __real_vfprintf(FILE* stream, const char* format, va_list arguments);
int __wrap_vfprintf(FILE* stream, const char* format, va_list arguments);
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
  FILE* stream;  // With none, it only counts.
  int count, has_failed;
} Output;

typedef struct {
  int is_left, pads_with_zeros, keeps_point, is_upper;
  char sign;
  int width, precision;  // The precision is negative if none was given.
  int longs, shorts;     // How many of l and of h. L counts as two.
  char letter;           // In lower case.
} Conversion;

static void put(Output* output, char character) {
  ++output->count;
  if (output->stream && output->stream->put(character, output->stream) < 0) output->has_failed = 1;
}

static void repeat(Output* output, char character, int times) {
  for (; times > 0; --times) put(output, character);
}

static void put_text(Output* output, const Conversion* how, const char* text) {
  for (; *text; ++text) put(output, how->is_upper && *text >= 'a' ? *text - 'a' + 'A' : *text);
}

/// A float whose digits have been rounded, in base 10 or 16.
typedef struct {
  const char* word;  // For an infinity or a NaN, which have nothing else.
  Decimal number;
  int highest, unit,
      lowest;          // The places of the first digit, the one before the point, and the last.
  const char* marker;  // Before the exponent, if one is shown.
  int exponent;
} Digits;

static void put_digits(Output* output, const Conversion* how, const Digits* digits) {
  if (digits->word) return put_text(output, how, digits->word);
  const char* const symbols = how->is_upper ? "0123456789ABCDEF" : "0123456789abcdef";
  for (int place = digits->highest; place >= digits->lowest; --place) {
    put(output, symbols[digit_at(&digits->number, place)]);
    if (place == digits->unit && (place > digits->lowest || how->keeps_point)) put(output, '.');
  }
  if (!digits->marker) return;
  put_text(output, how, digits->marker);
  put(output, digits->exponent < 0 ? '-' : '+');
  const int size = abs(digits->exponent);
  int power = how->letter == 'a' ? 1 : 10;
  while (power * 10 <= size) power *= 10;
  for (; power > 0; power /= 10) put(output, symbols[size / power % 10]);
}

static void put_padded(Output* output, const Conversion* how, const Digits* digits) {
  const char* const prefix = how->letter == 'a' && !digits->word ? "0x" : "";
  Output measure = {NULL, (how->sign != 0) + (int)strlen(prefix), 0};
  if (how->width > 0) put_digits(&measure, how, digits);
  const int padding = how->width - measure.count;
  const int has_zeros = how->pads_with_zeros && !how->is_left && !digits->word;
  if (!how->is_left && !has_zeros) repeat(output, ' ', padding);
  if (how->sign) put(output, how->sign);
  put_text(output, how, prefix);
  if (has_zeros) repeat(output, '0', padding);
  put_digits(output, how, digits);
  if (how->is_left) repeat(output, ' ', padding);
}

/// To nearest even, so that nothing is left below that place.
static void round_at(Decimal* number, int place, int base) {
  const int dropped = place - number->exponent, first = digit_at(number, place - 1);
  if (dropped <= 0) return;
  int carry = first > base / 2 || (first == base / 2 && (digit_at(number, place) % 2 == 1 ||
                                                         has_digits_below(number, place - 1)));
  const int gone = dropped < number->count ? dropped : number->count;
  *number = (Decimal){number->digits + gone, number->count - gone, place};
  for (int index = 0; carry; ++index) {
    if (index == number->count) number->digits[number->count++] = 0;
    carry = ++number->digits[index] == base;
    if (carry) number->digits[index] = 0;
  }
}

static int highest_place(const Decimal* number) {
  return number->count == 0 ? 0 : number->exponent + number->count - 1;
}

static void drop_last_zeros(Digits* digits) {
  while (digits->lowest < digits->unit && digit_at(&digits->number, digits->lowest) == 0) {
    ++digits->lowest;
  }
}

/// The significand has one bit before its point.
static void put_hexadecimal(Output* output, const Conversion* how, Wide significand, int places,
                            int exponent) {
  uint8_t room[32];
  Digits digits = {
      .number = {room, 0, -places}, .marker = "p", .exponent = significand ? exponent : 0};
  for (; significand != 0; significand >>= 4) room[digits.number.count++] = significand & 15;
  digits.lowest = how->precision < 0 ? -places : -how->precision;
  round_at(&digits.number, digits.lowest, 16);
  if (how->precision < 0) drop_last_zeros(&digits);
  put_padded(output, how, &digits);
}

/// Of significand * 2^exponent.
static void put_decimal(Output* output, const Conversion* how, Wide significand, int exponent) {
  if (significand == 0) exponent = 0;
  for (; exponent < 0 && (significand & 15) == 0; exponent += 4) significand >>= 4;
  uint8_t room[36 + growth(exponent)];
  Digits digits = {.number = {room, 0, 0}};
  Decimal* const number = &digits.number;
  for (int shift = 112; shift >= 0; shift -= 28) {
    multiply_add(number, 1 << 28, (uint32_t)(significand >> shift) & ((1 << 28) - 1));
  }
  scale(number, exponent);

  int places = how->precision < 0 ? 6 : how->precision;
  if (how->letter == 'g' && places > 0) --places;
  round_at(number, (how->letter == 'f' ? 0 : highest_place(number)) - places, 10);
  const int highest = highest_place(number);
  digits.lowest = (how->letter == 'f' ? 0 : highest) - places;
  if (how->letter == 'e' || (how->letter == 'g' && (highest < -4 || highest > places))) {
    digits.marker = "e";
    digits.unit = digits.exponent = highest;
  }
  digits.highest = highest > digits.unit ? highest : digits.unit;
  if (how->letter == 'g' && !how->keeps_point) drop_last_zeros(&digits);
  put_padded(output, how, &digits);
}

static void put_float(Output* output, Conversion* how, va_list* arguments) {
  union {
    Wide bits;
    double narrow;
    long double wide;
  } value = {0};
  if (how->longs == 2) {
    value.wide = va_arg(*arguments, long double);
  } else {
    value.narrow = va_arg(*arguments, double);
  }
  const Format format = how->longs == 2 ? (Format){15, 112} : (Format){11, 52};
  const Wide one = (Wide)1 << format.fraction_bits, fraction = value.bits & (one - 1);
  const int top = value.bits >> format.fraction_bits, bias = bias_of(format);
  const int field = top & (2 * bias + 1), exponent = (field == 0 ? 1 : field) - bias;
  const Wide significand = field == 0 ? fraction : fraction | one;
  if (top != field) how->sign = '-';
  if (field == 2 * bias + 1) {
    put_padded(output, how, &(Digits){.word = fraction != 0 ? "nan" : "inf"});
  } else if (how->letter == 'a') {
    put_hexadecimal(output, how, significand, format.fraction_bits / 4, exponent);
  } else {
    put_decimal(output, how, significand, exponent - format.fraction_bits);
  }
}

static int read_count(const char** text, va_list* arguments) {
  if (**text == '*') return ++*text, va_arg(*arguments, int);
  int count = 0;
  for (; **text >= '0' && **text <= '9'; ++*text) count = count * 10 + **text - '0';
  return count;
}

/// Reads what follows a %, and takes the arguments of its stars.
static Conversion read_conversion(const char** text, va_list* arguments) {
  Conversion how = {.precision = -1};
  for (; **text && strchr("-+ #0'", **text); ++*text) {
    how.is_left |= **text == '-';
    how.pads_with_zeros |= **text == '0';
    how.keeps_point |= **text == '#';
    if (**text == '+' || (**text == ' ' && !how.sign)) how.sign = **text;
  }
  const int width = read_count(text, arguments);
  how.width = abs(width);
  how.is_left |= width < 0;
  if (**text == '.') how.precision = (++*text, read_count(text, arguments));
  for (; **text && strchr("hlLjzt", **text); ++*text) {
    *(**text == 'h' ? &how.shorts : &how.longs) += **text == 'L' || **text == 'j' ? 2 : 1;
  }
  if (**text) {
    how.is_upper = **text >= 'A' && **text <= 'Z';
    how.letter = *(*text)++ | ('a' - 'A');
  }
  return how;
}

static int is_float(char letter) { return letter == 'a' || (letter >= 'e' && letter <= 'g'); }

/// Numbered arguments, as in %2$f, are left to picolibc.
static int is_ours(const char* format) {
  int has_float = 0;
  while ((format = strchr(format, '%'))) {
    format += 1 + strspn(format + 1, "-+ #0'123456789.*hlLjzt");
    if (*format == '$') return 0;
    has_float |= is_float(*format | ('a' - 'A'));
    if (*format) ++format;
  }
  return has_float;
}

int __wrap_vfprintf(FILE* stream, const char* format, va_list arguments) {
  if (!(stream->flags & __SWR) || !is_ours(format))
    return __real_vfprintf(stream, format, arguments);
  Output output = {stream, 0, 0};
  while (*format) {
    const char* const start = format++;
    if (*start != '%') {
      put(&output, *start);
      continue;
    }
    va_list with_stars;
    va_copy(with_stars, arguments);
    Conversion how = read_conversion(&format, &arguments);
    if (is_float(how.letter)) {
      put_float(&output, &how, &arguments);
    } else if (how.letter == 'n') {
      const size_t bytes = how.longs == 0   ? sizeof(int) >> how.shorts
                           : how.longs == 1 ? sizeof(long)
                                            : 8;
      memcpy(va_arg(arguments, void*), &(long long){output.count}, bytes);
    } else {
      char alone[format - start + 1];
      strlcpy(alone, start, sizeof alone);
      const int count = __real_vfprintf(stream, alone, with_stars);
      output.count += count;
      output.has_failed |= count < 0;
      // Any other argument takes one register.
      if (how.longs == 2) (void)va_arg(arguments, long long);
      if (how.longs < 2 && how.letter != '%') (void)va_arg(arguments, long);
    }
    va_end(with_stars);
  }
  if (output.has_failed) stream->flags |= __SERR;
  return output.has_failed ? EOF : output.count;
}
