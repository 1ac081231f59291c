// strtod and its kin, correctly rounded. picolibc's drop all but the first few digits.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "decimal.h"

/// A number as it is written: digits, perhaps with a point among them, and an exponent.
typedef struct {
  const char *first, *end;  // From the first digit that is not 0.
  int count;                // Of those digits.
  int point;                // How many of them come before the point.
  int exponent;
} Numeral;

static int value_of(char digit) { return isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10; }

/// Returns the end of the numeral, or null if there is none.
static const char* read_numeral(const char* text, int is_hex, Numeral* numeral) {
  int has_point = 0, has_digit = 0;
  for (;; ++text) {
    if (*text == '.' && !has_point++) continue;
    if (!(is_hex ? isxdigit : isdigit)((unsigned char)*text)) break;
    has_digit = 1;
    if (!numeral->first && *text != '0') numeral->first = text;
    numeral->count += numeral->first != NULL;
    numeral->point += numeral->first ? !has_point : -has_point;
  }
  if (!has_digit) return NULL;
  numeral->end = text;
  if (tolower((unsigned char)*text) != (is_hex ? 'p' : 'e')) return text;
  const char* digit = text + 1 + (text[1] == '+' || text[1] == '-');
  if (!isdigit((unsigned char)*digit)) return text;
  for (; isdigit((unsigned char)*digit); ++digit) {
    if (numeral->exponent < 100000000) numeral->exponent = numeral->exponent * 10 + *digit - '0';
  }
  if (text[1] == '-') numeral->exponent = -numeral->exponent;
  return digit;
}

static Wide infinity_of(Format format) {
  return (Wide)(2 * bias_of(format) + 1) << format.fraction_bits;
}

/// Rounds whole * 2^exponent, with a little more if `is_more`, to nearest even.
static Wide round_to(Format format, Wide whole, int exponent, int is_more) {
  const int width = format.fraction_bits, lowest = 1 - bias_of(format) - width;
  for (; whole >> (width + 1) == 0; --exponent) whole <<= 1;
  // Until one bit is left below the last place.
  for (; whole >> (width + 2) != 0 || (exponent < lowest - 1 && whole != 0); ++exponent) {
    is_more |= whole & 1;
    whole >>= 1;
  }
  const int is_half = whole & 1, field = whole == 0 ? 0 : exponent + 1 - lowest;
  whole >>= 1;
  if ((is_half || is_more) && whole >> width == 0) errno = ERANGE;
  whole += is_half && (is_more || (whole & 1));
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  if (field + (int)(whole >> width) <= 2 * bias_of(format)) return ((Wide)field << width) + whole;
  errno = ERANGE;
  return infinity_of(format);
}

static Wide from_hexadecimal(Format format, const Numeral* numeral) {
  Wide whole = 0;
  int exponent = numeral->exponent + 4 * numeral->point, is_more = 0;
  for (const char* digit = numeral->first; digit != numeral->end; ++digit) {
    if (*digit == '.') continue;
    if (whole >> 120 != 0) {
      is_more |= *digit != '0';
    } else {
      whole = whole << 4 | value_of(*digit);
      exponent -= 4;
    }
  }
  return round_to(format, whole, exponent, is_more);
}

static Wide from_decimal(Format format, const Numeral* numeral) {
  // No tie between two floats has more digits than this, and no float is further from 1.
  const int most = bias_of(format) + format.fraction_bits + 2;
  const int point = numeral->point + numeral->exponent;
  if (abs(point) > most / 3) return round_to(format, 1, point < 0 ? -2 * most : most, 0);
  // Brings a few bits more than the format's before the point. The constant is log2(10).
  const int by = format.fraction_bits + 4 - (point - 1) * 217706 / 65536;
  const int count = numeral->count < most ? numeral->count : most;
  uint8_t room[count + growth(by)];
  Decimal number = {room, count, point - count};
  int is_more = 0, left = count;
  for (const char* digit = numeral->first; digit != numeral->end; ++digit) {
    if (*digit == '.') continue;
    if (left == 0) is_more |= *digit != '0';
    if (left > 0) room[--left] = *digit - '0';
  }
  scale(&number, by);
  Wide whole = 0;
  for (int place = number.exponent + number.count - 1; place >= 0; --place) {
    whole = (whole << 3) + (whole << 1) + digit_at(&number, place);
  }
  return round_to(format, whole, -by, is_more || has_digits_below(&number, 0));
}

/// Moves `text` past the number, or makes it null.
static Wide read_magnitude(Format format, const char** text) {
  if (strncasecmp(*text, "inf", 3) == 0) {
    *text += strncasecmp(*text, "infinity", 8) == 0 ? 8 : 3;
    return infinity_of(format);
  }
  if (strncasecmp(*text, "nan", 3) == 0) {
    *text += 3;
    const char* last = *text + (**text == '(');
    while (isalnum((unsigned char)*last) || *last == '_') ++last;
    if (**text == '(' && *last == ')') *text = last + 1;
    return infinity_of(format) | infinity_of(format) >> 1;
  }
  Numeral numeral = {0};
  const char* const hex_end =
      strncasecmp(*text, "0x", 2) == 0 ? read_numeral(*text + 2, 1, &numeral) : NULL;
  *text = hex_end ? hex_end : read_numeral(*text, 0, &numeral);
  if (!numeral.first) return 0;
  return hex_end ? from_hexadecimal(format, &numeral) : from_decimal(format, &numeral);
}

typedef union {
  Wide bits;
  float single;
  double twice;
  long double quad;
} Number;

static Number read_number(Format format, const char* text, char** end) {
  const char* at = text;
  while (isspace((unsigned char)*at)) ++at;
  const Wide sign = (Wide)(*at == '-') << (format.exponent_bits + format.fraction_bits);
  at += *at == '-' || *at == '+';
  const Wide magnitude = read_magnitude(format, &at);
  if (end) *end = (char*)(at ? at : text);
  return (Number){at ? sign | magnitude : 0};
}

__attribute__((weak)) float strtof(const char* text, char** end) {
  return read_number((Format){8, 23}, text, end).single;
}

__attribute__((weak)) double strtod(const char* text, char** end) {
  return read_number((Format){11, 52}, text, end).twice;
}

__attribute__((weak)) long double strtold(const char* text, char** end) {
  return read_number((Format){15, 112}, text, end).quad;
}
