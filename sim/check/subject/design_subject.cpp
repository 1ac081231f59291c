#include "sim/check/subject/design_subject.hpp"

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/run/view.hpp"
#include "sim/check/subject/kernel_subject.hpp"
#include "sim/remarks/remarks.hpp"

namespace tilesim::check {
namespace {

DesignRequest request_for(const Case& one, bool records_lines = false) {
  DesignRequest request = design::request_among(aie_request(one, records_lines));
  request.target = request.kernels.target;
  request.device = one.design->device;
  request.sequence = one.design->sequence;
  return request;
}

class DesignSubject final : public Subject {
 public:
  DesignSubject(const Case& one, bool records_lines)
      : design_(request_for(one, records_lines)),
        warnings_(design_.compile()),
        file_(one.sources.front().path.lexically_normal()),
        parameters_(one.design->parameters) {}

  [[nodiscard]] std::span<const Signature> entries() const override {
    return {&design_.sequence(), 1};
  }
  [[nodiscard]] std::vector<std::uint64_t> argument_bytes() const override {
    std::vector<std::uint64_t> bytes(design_.parameters().size());
    std::ranges::transform(design_.parameters(), bytes.begin(), &DesignParameter::bytes);
    return bytes;
  }
  [[nodiscard]] std::string warnings() const override { return warnings_; }

  [[nodiscard]] CallResults run(const RunRequest& request) const override {
    CallResults results = design_.run(dispatches(request));
    results.callees.assign(results.cycles.size(), 0);
    // A core's body runs for ever, so the lines after its loop are never reached.
    std::erase_if(results.coverage.lines, [&](auto& line) { return line.first.first == file_; });
    return results;
  }

  [[nodiscard]] report::Json view(const RunRequest& request,
                                  const std::vector<Finding>& /*findings*/) const override {
    DesignRun settings = dispatches(request);
    settings.records_timeline = true;
    return {{"design", report::design_view(design_.run(std::move(settings)))}};
  }

 private:
  [[nodiscard]] DesignRun dispatches(const RunRequest& request) const {
    return {.arguments = request.steps.front().arguments,
            .max_cycles = request.max_cycles,
            .output = request.output,
            .calls = request.calls,
            .parameters = parameters_};
  }

  ArrayDesign design_;
  std::string warnings_, file_;
  std::map<std::string, std::vector<double>> parameters_;
};

std::string text_and_code(const Case& one) {
  const DesignRequest request = request_for(one);
  std::string code = design::text_of(request);
  if (request.instructions) code += design::text_of({.path = request.instructions->path});
  for (const BuildRemarks& core : remark_on_design(request).builds)
    code.append(" ").append(std::to_string(core.code_hash));
  return code;
}

}  // namespace

constinit const Toolchain design_toolchain{
    .build = [](const Case& one, bool records_lines) -> std::unique_ptr<Subject> {
      return std::make_unique<DesignSubject>(one, records_lines);
    },
    .code = text_and_code,
    .read =
        [](const Case& one, const compile::AstReader& reader) {
          read_aie_sources(request_for(one).kernels, reader);
        },
    .has_rounding_mode = false,
};

}  // namespace tilesim::check
