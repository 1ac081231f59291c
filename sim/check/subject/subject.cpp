#include "sim/check/subject/subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/base/source_text.hpp"
#include "sim/check/contract/calls.hpp"
#include "sim/check/subject/design_subject.hpp"
#include "sim/check/subject/kernel_subject.hpp"
#include "sim/check/subject/riscv_subject.hpp"

namespace tilesim::check {
namespace {

std::string design_key(const DesignCase& design) {
  return fmt::format("{}", std::tuple(design.device, design.sequence, design.parameters));
}

}  // namespace

const Toolchain& toolchain_for(const Case& one) {
  return one.riscv ? riscv_toolchain : one.design ? design_toolchain : kernel_toolchain;
}

std::vector<std::string> entries_of(const Case& one) {
  std::vector<std::string> entries;
  std::ranges::transform(calls_of(one), std::back_inserter(entries), &CallSpec::entry);
  return entries;
}

std::string build_key(const Case& one) {
  std::vector<std::string> sources(one.sources.size());
  std::ranges::transform(one.sources, sources.begin(), [](auto& each) { return to_string(each); });
  std::vector<std::string> dirs(one.include_dirs.begin(), one.include_dirs.end());
  std::vector<std::string> headers(one.forced_includes.begin(), one.forced_includes.end());
  std::map<std::string, std::string> overlays(one.overlays.begin(), one.overlays.end());
  return fmt::format(
      "{}",
      std::tuple(one.target, sources, dirs, headers, one.defines, overlays, entries_of(one),
                 one.max_stages.value_or(0), one.riscv ? riscv_key(one) : "",
                 one.design ? design_key(*one.design) : "", one.aie_api.value_or("").string()));
}

}  // namespace tilesim::check
