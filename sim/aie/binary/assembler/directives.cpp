#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/aie/encoding/instruction_set.hpp"
#include "sim/aie/binary/assembler/assembly.hpp"
#include "sim/aie/binary/assembler/expression.hpp"

namespace tilesim::binary {
namespace {

using Kind = Section::Kind;

constexpr unsigned largest_alignment_log2 = 20;

// Sections

/// What a section is, if its flags do not say.
std::optional<Kind> kind_by_name(llvm::StringRef name) {
  constexpr std::pair<std::string_view, std::optional<Kind>> prefixes[] = {
      {".text", Kind::code}, {".rodata", Kind::constants},
      {".bss", Kind::zeros}, {".debug", {}},
      {".comment", {}},      {".note", {}}};
  for (const auto& [prefix, kind] : prefixes)
    if (name.starts_with_insensitive(prefix)) return kind;
  return Kind::data;
}

void section(Scanner& line, Assembly& assembly) {
  std::string name =
      line.rest().take_until([](char c) { return c == ',' || c == ';'; }).rtrim().str();
  if (name.empty() || name.starts_with('"'))
    name = line.name();
  else
    line.skip(name.size());
  std::optional<Kind> kind = kind_by_name(name);
  if (line.take(",")) {
    const std::string flags = llvm::StringRef(line.string()).lower();
    const auto has = [&](char flag) { return llvm::is_contained(flags, flag); };
    if (kind != Kind::code) kind = has('w') ? Kind::data : Kind::constants;
    if (has('x')) kind = Kind::code;
    if (line.take(",") && (line.take("@nobits") || line.take("%nobits"))) kind = Kind::zeros;
    if (!has('a') && kind != Kind::code) kind.reset();
    line.skip_line();  // Groups and the sizes of entries matter only to a linker that merges them.
  }
  assembly.builder.enter(name, kind);
}

/// As Peano does, it pads code with the fewest bundles of nops, since each takes a cycle.
void pad(ObjectBuilder& builder, std::uint32_t alignment, std::optional<std::uint8_t> byte = {},
         std::int64_t most = INT64_MAX) {
  Section& section = builder.section();
  section.alignment = std::max(section.alignment, alignment);
  std::uint32_t gap = -section.size & (alignment - 1);
  if (gap > most) return;
  if (byte || section.kind != Kind::code) return builder.fill(gap, byte.value_or(0));
  builder.fill(gap % 2, 0);
  const auto& set = aie::encoding::instruction_set(builder.object().architecture);
  for (gap -= gap % 2; gap != 0;) {
    const auto nops = *set.pack({}, std::min(gap, aie::encoding::longest_bundle));
    builder.emit(nops.encode());
    gap -= nops.format->bytes;
  }
}

std::uint8_t read_byte(Scanner& line, ObjectBuilder& builder) {
  return read_number(line, builder, INT8_MIN, UINT8_MAX);
}

std::uint32_t read_alignment(Scanner& line, ObjectBuilder& builder) {
  const std::uint32_t bytes = read_number(line, builder, 0, 1 << largest_alignment_log2);
  if (std::popcount(bytes) > 1) fail("an alignment is a power of two, not {}", bytes);
  return std::max(bytes, 1U);
}

template <bool as_power>
void align(Scanner& line, Assembly& assembly) {
  ObjectBuilder& builder = assembly.builder;
  const std::uint32_t bytes = as_power ? 1 << read_number(line, builder, 0, largest_alignment_log2)
                                       : read_alignment(line, builder);
  std::optional<std::uint8_t> byte;
  if (line.take(",") && !line.rest().starts_with(',')) byte = read_byte(line, builder);
  if (byte == 0 && builder.section().kind == Kind::code) byte.reset();
  pad(builder, bytes, byte, line.take(",") ? read_number(line, builder) : INT64_MAX);
}

// Data

std::vector<std::uint8_t> little_endian(std::int64_t number, unsigned bytes) {
  if (!llvm::isIntN(8 * bytes, number) && !llvm::isUIntN(8 * bytes, number))
    fail("{} does not fit in {} bits", number, 8 * bytes);
  std::vector<std::uint8_t> image(bytes);
  std::memcpy(image.data(), &number, bytes);
  return image;
}

template <unsigned bytes>
void integer(Scanner& line, Assembly& assembly) {
  ObjectBuilder& builder = assembly.builder;
  const Value value = read_expression(line, builder);
  if (value.is_number()) return builder.emit(little_endian(value.number, bytes));
  if (builder.section().kind == Kind::zeros) fail("a section of zeros cannot hold an address");
  assembly.at_end([&builder, value, section = builder.section_number(),
                   at = builder.section().size] {
    const Value known = builder.folded(value);
    if (known.is_number())
      llvm::copy(little_endian(known.number, bytes), &builder.object().sections[section].bytes[at]);
    else if (bytes == 4)
      builder.relocate(section, at, known);
    else
      fail("an address takes a .word");
  });
  builder.fill(bytes, 0);
}

template <bool terminated>
void text(Scanner& line, Assembly& assembly) {
  const std::string string = line.string();
  assembly.builder.emit(llvm::arrayRefFromStringRef({string.c_str(), string.size() + terminated}));
}

void space(Scanner& line, Assembly& assembly) {
  const std::int64_t count = read_number(line, assembly.builder, 0, UINT32_MAX);
  assembly.builder.fill(count, line.take(",") ? read_byte(line, assembly.builder) : 0);
}

// Symbols

template <Symbol::Binding binding>
void bind(Scanner& line, Assembly& assembly) {
  assembly.builder.bind(line.name(), binding);
}

void type(Scanner& line, Assembly& assembly) {
  Symbol& symbol = assembly.builder.named(line.name());
  line.take(",");
  if (!line.take("@")) line.take("%");
  const std::string kind = llvm::StringRef(line.name()).lower();
  if (kind == "function") symbol.kind = Symbol::Kind::function;
  if (kind == "object") symbol.kind = Symbol::Kind::data;
}

void size(Scanner& line, Assembly& assembly) {
  ObjectBuilder& builder = assembly.builder;
  const std::string name = line.name();
  line.expect(",");
  assembly.at_end([&builder, name, value = read_expression(line, builder)] {
    const Value known = builder.folded(value);
    if (!known.is_number() || !llvm::isUInt<32>(known.number))
      fail("the size of '{}' is not a count of bytes", printable(name));
    builder.named(name).size = known.number;
  });
}

void set(Scanner& line, Assembly& assembly) {
  const std::string name = line.name();
  line.expect(",");
  assembly.builder.assign(name, read_expression(line, assembly.builder));
}

/// A variable of zeros, in a section of its own.
template <Symbol::Binding binding>
void common(Scanner& line, Assembly& assembly) {
  ObjectBuilder& builder = assembly.builder;
  const std::string name = line.name();
  line.expect(",");
  const std::uint32_t bytes = read_number(line, builder, 0, UINT32_MAX);
  const std::uint32_t alignment = line.take(",") ? read_alignment(line, builder) : 1;
  const std::string interrupted = builder.in_loaded_section() ? builder.section().name : "";
  builder.enter(".bss." + name, Kind::zeros);
  pad(builder, alignment);
  builder.define_label(name);
  builder.fill(bytes, 0);
  builder.enter(interrupted, std::nullopt);
  builder.bind_by_default(name, binding);
  builder.named(name).kind = Symbol::Kind::data;
  builder.named(name).size = bytes;
}

// Blocks

void repeat(Scanner& line, Assembly& assembly) {
  const std::int64_t times = read_number(line, assembly.builder, 0, UINT32_MAX);
  assembly.lines.insert(assembly.lines.take_block(".endr"), times);
}

void conditional(Scanner& line, Assembly& assembly) {
  const bool holds = read_number(line, assembly.builder) != 0;
  Block otherwise, then = assembly.lines.take_block(".endif", &otherwise);
  assembly.lines.insert(std::move(holds ? then : otherwise));
}

void macro(Scanner& line, Assembly& assembly) {
  const std::string name = llvm::StringRef(line.name()).lower();
  if (!assembly.macros.try_emplace(name, line, assembly.lines).second)
    fail("the macro '{}' is already defined", printable(name));
}

void stray(Scanner&, Assembly&) { fail("this ends no block"); }
void ignore(Scanner& line, Assembly&) { line.skip_line(); }

using Handler = void (*)(Scanner&, Assembly&);

/// The same for each operand of a list.
template <Handler handler>
void each(Scanner& line, Assembly& assembly) {
  do handler(line, assembly);
  while (line.take(","));
}

struct Directive {
  std::string_view names;
  Handler run;
  bool fills_section = false;  ///< Such a one is passed over in a section that is not loaded.
};

constexpr Directive directives[] = {
    {".section", section},
    {".text", [](Scanner&, Assembly& assembly) { assembly.builder.enter(".text", Kind::code); }},
    {".data", [](Scanner&, Assembly& assembly) { assembly.builder.enter(".data", Kind::data); }},
    {".bss", [](Scanner&, Assembly& assembly) { assembly.builder.enter(".bss", Kind::zeros); }},
    {".p2align", align<true>, true},
    {".align .balign", align<false>, true},
    {".byte", each<integer<1>>, true},
    {".short .2byte", each<integer<2>>, true},
    {".word .long .int .4byte", each<integer<4>>, true},
    {".quad .8byte", each<integer<8>>, true},
    {".ascii", each<text<false>>, true},
    {".asciz .string", each<text<true>>, true},
    {".space .zero .skip", space, true},
    {".uleb128 .sleb128", nullptr, true},
    {".globl .global", each<bind<Symbol::Binding::global>>},
    {".weak", each<bind<Symbol::Binding::weak>>},
    {".local", each<bind<Symbol::Binding::local>>},
    {".type", type},
    {".size", size},
    {".set .equ", set},
    {".comm", common<Symbol::Binding::global>},
    {".lcomm", common<Symbol::Binding::local>},
    {".rept", repeat},
    {".if", conditional},
    {".macro", macro},
    {".endr .else .endif .endm", stray},
    {".file .loc .ident .addrsig .addrsig_sym .hidden .protected", ignore},
};

}  // namespace

void run_directive(const std::string& name, Scanner& line, Assembly& assembly) {
  if (name.starts_with(".cfi_")) return line.skip_line();
  const auto* directive = llvm::find_if(directives, [&](const Directive& each) {
    return llvm::is_contained(llvm::split(each.names, ' '), name);
  });
  const bool is_known = directive != std::end(directives);
  if (is_known && directive->fills_section && !assembly.builder.in_loaded_section())
    return line.skip_line();
  if (!is_known || !directive->run) fail("the directive {:.40} is not supported", name);
  directive->run(line, assembly);
}

}  // namespace tilesim::binary
