#include "sim/ame/machine/foreign_code.hpp"

#include <fmt/format.h>
#include <llvm-c/Disassembler.h>

#include <algorithm>

#include "sim/clang/targets.hpp"

namespace tilesim {
namespace {

constexpr std::string_view rvv = "the vector extension (RVV)";

/// By LLVM's name for it.
constexpr std::pair<std::string_view, std::string_view> extensions[] = {
    {"v,+zvbb,+zvbc,+zvfbfwma", rvv},
    {"zbc", "Zbc"},
    {"zbkb", "Zbkb"},
    {"zbkx", "Zbkx"},
    {"zicond", "Zicond"},
    {"zfa", "Zfa"},
    {"zcb", "Zcb"},
    {"zacas", "Zacas"},
    {"zabha", "Zabha"},
    {"zawrs", "Zawrs"},
    {"zicbom", "Zicbom"},
    {"zicboz", "Zicboz"},
    {"zimop", "Zimop"},
    {"zkn", "Zkn"},
    {"zks", "Zks"}};

constexpr std::pair<unsigned, std::string_view> vector_csrs[] = {
    {0x008, "vstart"}, {0x009, "vxsat"}, {0x00a, "vxrm"}, {0x00f, "vcsr"},
    {0xc20, "vl"},     {0xc21, "vtype"}, {0xc22, "vlenb"}};

constexpr std::pair<unsigned, std::string_view> system_calls[] = {
    {56, "openat"},          {57, "close"},          {63, "read"}, {64, "write"},
    {66, "writev"},          {80, "fstat"},          {93, "exit"}, {94, "exit_group"},
    {96, "set_tid_address"}, {113, "clock_gettime"}, {214, "brk"}, {222, "mmap"}};

/// Empty unless it is an instruction of IMAFDC with those features.
std::string disassemble_with(std::string_view features, const riscv::Instruction& in,
                             unsigned xlen) {
  compile::register_targets();
  LLVMDisasmContextRef context = LLVMCreateDisasmCPUFeatures(
      fmt::format("riscv{}", xlen).c_str(), "", fmt::format("+m,+a,+d,+c,+{}", features).c_str(),
      nullptr, 0, nullptr, nullptr);
  auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(in.word);
  std::array<char, 128> line{};
  const std::size_t length =
      LLVMDisasmInstruction(context, bytes.data(), in.length, 0, line.data(), line.size());
  LLVMDisasmDispose(context);
  std::string text = length == 0 ? "" : &line[1];  // It starts with a tab.
  std::ranges::replace(text, '\t', ' ');
  return text;
}

std::string belongs(std::string_view what, std::string_view extension) {
  return fmt::format("'{}' belongs to {}, which this hart does not have", what, extension);
}

}  // namespace

std::string missing_extension(const riscv::Instruction& illegal, unsigned xlen) {
  for (const auto& [number, name] : vector_csrs) {
    if (riscv::row(illegal.op).has("csr") && illegal.csr() == number) return belongs(name, rvv);
  }
  if (illegal.op != riscv::Op::op_illegal || !disassemble_with("f", illegal, xlen).empty())
    return "";
  for (const auto& [features, name] : extensions) {
    const std::string text = disassemble_with(features, illegal, xlen);
    if (!text.empty()) return belongs(text, name);
  }
  return "";
}

std::string linux_system_call(const riscv::Hart& hart) {
  constexpr unsigned a7 = 17;
  for (const auto& [number, name] : system_calls) {
    if (hart.x(a7) != number) continue;
    return fmt::format("a7 asks for the Linux system call '{}', but this is bare metal", name);
  }
  return "";
}

}  // namespace tilesim
