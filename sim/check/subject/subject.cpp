#include "sim/check/subject/subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/front_end/front_end.hpp"
#include "sim/aie/compile/guest_program.hpp"
#include "sim/base/names.hpp"
#include "sim/base/source_text.hpp"
#include "sim/check/contract/calls.hpp"
#include "sim/check/subject/riscv_subject.hpp"
#include "sim/clang/large_stack.hpp"

namespace tilesim::check {
namespace {

BuildRequest aie_request(const Case& one, bool records_lines = false) {
  BuildRequest request{.sources = one.sources,
                       .target = choose(aie_target_names, one.target, "the target"),
                       .entries = entries_of(one),
                       .include_dirs = one.include_dirs,
                       .aie_api = one.aie_api,
                       .overlays = one.overlays,
                       .records_lines = records_lines,
                       .forced_includes = one.forced_includes};
  for (const auto& [macro, value] : one.defines)
    request.defines.push_back(fmt::format("{}={}", macro, value));
  request.max_stages = one.max_stages.value_or(request.max_stages);
  return request;
}

class AieSubject final : public Subject {
 public:
  explicit AieSubject(const BuildRequest& request) : kernel_(request) {}

  [[nodiscard]] std::span<const Signature> entries() const override { return kernel_.entries(); }
  [[nodiscard]] std::string warnings() const override { return kernel_.warnings(); }
  [[nodiscard]] CallResults run(const RunRequest& request) const override {
    return tilesim::run(kernel_, request);
  }
  [[nodiscard]] const Kernel* aie_kernel() const override { return &kernel_; }

 private:
  Kernel kernel_;
};

constexpr Toolchain aie_toolchain{
    .build = [](const Case& one, bool records_lines) -> std::unique_ptr<Subject> {
      return std::make_unique<AieSubject>(aie_request(one, records_lines));
    },
    .code =
        [](const Case& one) {
          std::string text;
          compile::on_large_stack([&] { text = compile::code_text(aie_request(one)); });
          return text;
        },
    .read =
        [](const Case& one, const compile::AstReader& reader) {
          const BuildRequest request = aie_request(one);
          compile::on_large_stack([&] {
            llvm::LLVMContext context;
            for (const Source& source : request.sources) {
              compile::translate(source, request, context, reader);
            }
          });
        },
    .has_rounding_mode = true,
};

}  // namespace

const Toolchain& toolchain_for(const Case& one) {
  return one.riscv ? riscv_toolchain : aie_toolchain;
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
      "{}", std::tuple(one.target, sources, dirs, headers, one.defines, overlays, entries_of(one),
                       one.max_stages.value_or(0), one.riscv ? riscv_key(one) : "",
                       one.aie_api.value_or("").string()));
}

}  // namespace tilesim::check
