"""The libm that RISC-V programs link, held to the host's glibc.

One C file calls each function on a table of arguments, and is built for both. glibc has binary128
too, which is the guest's long double. It computes the inexact functions of every type in that one.
"""

import ctypes
import os
import random
import subprocess
from dataclasses import dataclass
from fractions import Fraction

import pytest

SAMPLES = 150
SLOT = 16  # A call has four slots of this many bytes for arguments, and two for results.


@dataclass(frozen=True)
class Real:
    name: str
    suffix: str
    host_name: str
    host_suffix: str
    exponent_bits: int
    fraction_bits: int

    @property
    def bias(self):
        return 2 ** (self.exponent_bits - 1) - 1

    @property
    def sign(self):
        return 1 << (self.exponent_bits + self.fraction_bits)

    @property
    def infinity(self):
        return self.sign - (1 << self.fraction_bits)

    def make(self, exponent, fraction=0):
        return (exponent + self.bias) << self.fraction_bits | fraction

    def near(self, number):
        """The bits of a normal number, cut short."""
        if number <= 0:
            return self.sign | self.near(-number) if number else 0
        top, bottom = Fraction(number).as_integer_ratio()
        exponent = top.bit_length() - bottom.bit_length()
        exponent -= number < Fraction(2) ** exponent
        fraction = Fraction(number) / Fraction(2) ** exponent - 1
        return self.make(exponent, int(fraction * 2**self.fraction_bits))

    def magnitude(self, bits):
        return bits & (self.sign - 1)

    def is_nan(self, bits):
        return self.magnitude(bits) > self.infinity

    def value(self, bits):
        """An infinity counts as the next power of two."""
        field, fraction = divmod(self.magnitude(bits), 1 << self.fraction_bits)
        size = (fraction + (field > 0) * 2**self.fraction_bits) * self.ulp(bits)
        return -size if bits & self.sign else size

    def ulp(self, bits):
        field = max(self.magnitude(bits) >> self.fraction_bits, 1)
        return Fraction(2) ** (field - self.bias - self.fraction_bits)

    def show(self, bits):
        field, fraction = divmod(self.magnitude(bits), 1 << self.fraction_bits)
        digits = f"{fraction << -self.fraction_bits % 4:0{-(-self.fraction_bits // 4)}x}"
        text = f"0x{int(field > 0)}.{digits.rstrip('0')}p{max(field, 1) - self.bias}"
        if self.magnitude(bits) >= self.infinity:
            text = "nan" if fraction else "inf"
        return "-" * (bits & self.sign > 0) + text


QUAD = Real("long double", "l", "__float128", "f128", 15, 112)
REALS = [Real("float", "f", "float", "f", 8, 23), Real("double", "", "double", "", 11, 52), QUAD]

# A shape is the result, and then the parameters. r is the real type and c its complex one;
# i, l and q are int, long and long long; a capital is a pointer to a further result.
EXACT = {
    "r:r": "floor ceil trunc round rint nearbyint fabs sqrt logb significand",
    "r:rr": "fmod remainder drem copysign fmin fmax fdim nextafter nexttoward",
    "r:rrr": "fma",
    "i:r": "ilogb",
    "l:r": "lround lrint",
    "q:r": "llround llrint",
    "r:ri": "ldexp scalbn",
    "r:rl": "scalbln",
    "r:rI": "frexp",
    "r:rR": "modf",
    "r:rrI": "remquo",
    "r:c": "creal cimag",
    "c:c": "conj cproj",
}
INEXACT = {
    "r:r": "exp exp2 exp10 pow10 expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh "
    "cosh tanh asinh acosh atanh erf erfc tgamma lgamma j0 j1 y0 y1",
    "r:rr": "pow atan2 hypot",
    "r:ir": "jn yn",
    "v:rRR": "sincos",
    "r:c": "cabs carg",
    "c:c": "cexp clog clog10 csqrt csin ccos ctan csinh ccosh ctanh casin cacos catan casinh "
    "cacosh catanh",
    "c:cc": "cpow",
}
HOST_NAMES = {"pow10": "exp10", "drem": "remainder"}
FOLLOWS_THE_MODE = {"rint", "nearbyint", "lrint", "llrint", "sqrt", "fma", "fdim", "ldexp"}
BESSEL = {"j0", "j1", "y0", "y1", "jn", "yn"}


@dataclass(frozen=True)
class Function:
    stem: str
    shape: str
    real: Real
    is_exact: bool

    @property
    def name(self):
        return self.stem + self.real.suffix

    @property
    def ulps(self):
        """The bound. `error` says where the ulps are not the result's own."""
        if self.is_exact:
            return 0
        return {"jn": 16, "yn": 16, "cpow": 64}.get(
            self.stem, 8 if self.stem in BESSEL | {"lgamma"} or self.shape[0] == "c" else 4
        )

    @property
    def inputs(self):
        return "".join(filter(str.islower, self.shape[2:])).replace("c", "rr")

    @property
    def outputs(self):
        further = "".join(filter(str.isupper, self.shape)).lower()
        return (self.shape[0] + further).replace("v", "").replace("c", "rr")

    def body(self, on_host):
        """C that calls it through a pointer, so that the compiler cannot stand in for it."""
        held = self.real.host_name if on_host else self.real.name
        real, symbol = held, self.name
        if on_host:
            used = self.real if self.is_exact else QUAD
            real, symbol = used.host_name, HOST_NAMES.get(self.stem, self.stem) + used.host_suffix
            symbol = symbol.replace("nexttoward", "nextafter")
        types = {"r": real, "c": f"_Complex {real}", "i": "int", "l": "long", "q": "long long"}
        slots = (
            f"*({held if kind == 'r' else types[kind]}*)in[{i}]"
            for i, kind in enumerate(self.inputs)
        )
        parameters, arguments, results = [], [], []
        for kind in self.shape[2:]:
            parameters.append(types[kind.lower()] + "*" * kind.isupper())
            if kind.isupper():
                results.append(f"({types[kind.lower()]}[1]){{0}}")
                arguments.append(f"further{len(results)}")
            elif kind == "c":
                arguments.append(f"__builtin_complex(({real}){next(slots)}, ({real}){next(slots)})")
            else:
                arguments.append(next(slots))
        if self.stem == "nexttoward" and not on_host:
            parameters[1] = "long double"
        returned = types.get(self.shape[0], "void")
        text = "".join(f"__auto_type further{i + 1} = {one};" for i, one in enumerate(results))
        text += f"{returned} (*volatile call)({', '.join(parameters)}) = (void*){symbol};"
        text += (
            f"{'' if returned == 'void' else returned + ' result ='} call({', '.join(arguments)});"
        )
        values = {"v": [], "c": ["__real__ result", "__imag__ result"]}.get(
            self.shape[0], ["result"]
        )
        values += [f"*further{i + 1}" for i in range(len(results))]
        for i, (kind, value) in enumerate(zip(self.outputs, values, strict=True)):
            text += f"*({held if kind == 'r' else 'long long'}*)out[{i}] = {value};"
        return symbol, text


FUNCTIONS = [
    Function(stem, shape, real, table is EXACT)
    for table in (EXACT, INEXACT)
    for shape, stems in table.items()
    for stem in stems.split()
    for real in REALS
    if real is not QUAD or stem not in BESSEL | {"significand"}  # One side or the other has none.
]


def source(count, on_host):
    bodies = [function.body(on_host) for function in FUNCTIONS]
    declarations = "".join(f"void {symbol}(void);" for symbol in {symbol for symbol, _ in bodies})
    cases = "".join(f"case {i}: {{ {text} break; }}\n" for i, (_, text) in enumerate(bodies))
    return f"""#include <fenv.h>
{declarations}
struct {{ _Alignas(16) char in[4][{SLOT}]; int function, mode; }} calls[{count}];
_Alignas(16) char results[{count}][2][{SLOT}];
int main(void) {{
  const int modes[] = {{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}};
  for (int i = 0; i < {count}; ++i) {{
    char (*in)[{SLOT}] = calls[i].in, (*out)[{SLOT}] = results[i];
    fesetround(modes[calls[i].mode]);
    switch (calls[i].function) {{ {cases} }}
  }}
  return fesetround(FE_TONEAREST);
}}
"""


def edges(real):
    one = real.make(0)
    sizes = [
        0,
        1,
        real.make(1 - real.bias),
        one - 1,
        one,
        one + 1,
        real.infinity - 1,
        real.infinity,
    ]
    sizes += [real.near(x) for x in (0.5, 1.5, 2, 2.5, 3)] + [real.near(0.5) - 1]
    return [*sizes, *(real.sign | size for size in sizes), real.infinity | real.infinity >> 1]


def draw(real, rng):
    """Leans to what code on words gets wrong: runs of equal bits, at each place of the point."""
    width = real.fraction_bits
    exponent = rng.choice(
        [
            rng.randint(-3, 4),
            rng.randint(-3, 4),
            rng.randint(-width, 14),
            rng.randint(0, width + 2),
            rng.randint(0, 64),
            rng.randint(-real.bias, real.bias),
            rng.choice([-real.bias, -real.bias, 1 - real.bias, real.bias]),
        ]
    )
    fraction, cut = rng.getrandbits(width), rng.randint(0, width)
    if 0 <= exponent < width and rng.random() < 0.3:
        cut = width - exponent - 1  # Whole numbers and ties.
    low = 2**cut - 1
    fraction = rng.choice([fraction, fraction, fraction & ~low, fraction | low, fraction & low])
    return rng.getrandbits(1) * real.sign | real.make(exponent, fraction)


def arguments_of(function, samples):
    real, kinds = function.real, function.inputs
    rng = random.Random(function.name)
    special = edges(real)

    def integer(kind):
        if function.stem in BESSEL:
            return rng.randint(-3, 12)
        limit = rng.choice([4, 2 * real.fraction_bits, real.bias + 200, 3 * real.bias, 2**31 - 1])
        return rng.randint(-limit, limit)

    def one(kind, share):
        if kind != "r":
            return integer(kind)
        if function.stem == "cpow":  # It is exp(y log x), so only a small result is accurate.
            return real.near(rng.uniform(-3, 3))
        return rng.choice(special) if rng.random() < share else draw(real, rng)

    if kinds == "r":
        yield from ([x] for x in special)
    if kinds == "rr":
        corners = [
            x
            for x in special
            if real.magnitude(x) in (0, real.make(0)) or real.magnitude(x) >= real.infinity
        ]
        yield from ([x, y] for x in corners for y in corners)
    for index in range(samples * (4 if function.is_exact else 1)):
        values = [one(kind, 0.5 if index % 4 == 0 and len(kinds) > 1 else 0) for kind in kinds]
        if function.stem == "fma" and index % 2:  # Sums that cancel.
            product = real.value(values[0]) * real.value(values[1])
            if Fraction(2) ** (1 - real.bias) < abs(product) < 2**real.bias:
                values[2] = real.near(-product)
        yield values


def signed(word):
    return (word + 2**63) % 2**64 - 2**63


def error(function, arguments, got, want, xlen):
    """In ulps. It is infinite for any other difference, and 0 where C leaves the result open."""
    real, stem = function.real, function.stem
    is_finite = [real.magnitude(x) < real.infinity for x in arguments]
    if function.shape[0] in "lq":
        bits = xlen if function.shape[0] == "l" else 64
        if not is_finite[0] or abs(real.value(arguments[0])) > 2 ** (bits - 1) + 1:
            return 0
        if not -(2 ** (bits - 1)) <= signed(want[0]) < 2 ** (bits - 1) or signed(want[0]) == -(
            2**63
        ) != real.value(arguments[0]):
            return 0
    if stem == "ilogb" and (real.is_nan(arguments[0]) or real.magnitude(arguments[0]) == 0):
        return 0
    if stem in ("fmin", "fmax") and not any(map(real.magnitude, arguments)):
        return 0
    if stem in ("jn", "yn") and not 0 < real.magnitude(arguments[1]) < real.infinity:
        return 0
    worst = 0
    for kind, ours, theirs in zip(function.outputs, got, want, strict=False):
        if kind != "r":
            ours, theirs = signed(ours), signed(theirs)
            if stem == "remquo":  # Its sign and three bits.
                ours, theirs = (abs(q) % 8 * (1 if q > 0 else -1) for q in (ours, theirs))
            if function.shape[0] == "r" and real.magnitude(want[0]) >= real.infinity:
                continue
        if ours == theirs or (kind == "r" and real.is_nan(ours) and real.is_nan(theirs)):
            continue
        if function.is_exact or real.is_nan(ours) or real.is_nan(theirs):
            return float("inf")
        if real.magnitude(ours) == real.magnitude(theirs):
            if function.outputs == "rr" and any(real.is_nan(x) for x in [*want, *arguments]):
                continue
            return float("inf")
        unit = real.ulp(theirs)
        if stem in BESSEL:
            unit = max(unit, real.ulp(real.make(0)))
        if stem == "lgamma" and arguments[0] & real.sign:  # A difference of two logarithms.
            unit = max(unit, real.ulp(real.make(4)))
        if stem == "cpow":
            unit = max(map(real.ulp, want))
        worst = max(worst, min(abs(real.value(ours) - real.value(theirs)) / unit, 1e30))
    return worst


def words(data):
    slots = [int.from_bytes(data[at : at + SLOT], "little") for at in range(0, len(data), SLOT)]
    return list(zip(slots[::2], slots[1::2], strict=True))


def prepare(folder, samples, functions=FUNCTIONS):
    """Writes the guest's source and its calls. Returns the calls, and the host's results."""
    rng = random.Random(1)
    calls, table = [], bytearray()
    for function in functions:
        index = FUNCTIONS.index(function)
        for arguments in arguments_of(function, samples):
            mode = rng.randrange(4) if function.stem in FOLLOWS_THE_MODE else 0
            calls.append((function, arguments, mode))
            for word in [*arguments, *[0] * (4 - len(arguments)), index | mode << 32]:
                table += (word % 2 ** (8 * SLOT)).to_bytes(SLOT, "little")
    (folder / "calls.bin").write_bytes(table)
    (folder / "guest.c").write_text(
        '#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"\n'
        + source(len(calls), False)
    )
    (folder / "host.c").write_text(source(len(calls), True))
    build = "clang-19 -w -shared -fPIC -fno-builtin -Wl,-Bsymbolic host.c -o host.so -lm"
    subprocess.run(build.split(), cwd=folder, check=True)
    host = ctypes.CDLL(folder / "host.so")
    (ctypes.c_char * len(table)).in_dll(host, "calls").raw = table
    assert host.main() == 0
    return calls, words((ctypes.c_char * (2 * SLOT * len(calls))).in_dll(host, "results").raw)


def faults(folder, calls, expected, xlen):
    """For each function, the calls that are out of bounds."""
    flags = f"--target rv{xlen}-ame --no-timing --max-cycles 1e12"
    flags += " --load calls:calls.bin --dump results:results.bin"
    subprocess.run(
        [os.environ["TILESIM"], "run", "guest.c", *flags.split()], cwd=folder, check=True
    )
    found = {}
    results = words((folder / "results.bin").read_bytes())
    for (function, arguments, mode), got, want in zip(calls, results, expected, strict=True):
        if got != want and (ulps := error(function, arguments, got, want, xlen)) > function.ulps:

            def show(kinds, values, real=function.real):
                return ", ".join(
                    real.show(x) if kind == "r" else str(signed(x))
                    for kind, x in zip(kinds, values, strict=False)
                )

            found.setdefault(function.name, []).append(
                f"({show(function.inputs, arguments)}) in mode {mode} "
                f"is {show(function.outputs, got)}, "
                f"not {show(function.outputs, want)}: {float(ulps):.2g} ulps"
            )
    return found


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libm")
    return folder, *prepare(folder, SAMPLES)


@pytest.mark.parametrize("xlen", [32, 64])
def test_libm_agrees_with_the_hosts(prepared, xlen):
    assert {name: calls[0] for name, calls in faults(*prepared, xlen).items()} == {}
