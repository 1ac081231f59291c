#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/design/design_request.hpp"
#include "sim/aie/remarks/json.hpp"
#include "sim/aie/remarks/text.hpp"
#include "sim/apps/python/engine/bindings.hpp"
#include "sim/apps/python/engine/interruptible.hpp"
#include "sim/base/names.hpp"
#include "sim/base/source_text.hpp"
#include "sim/report/policy.hpp"
#include "sim/report/text.hpp"

// What to compile, and the static report on it.
namespace tilesim::python {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Paths = std::vector<fs::path>;
using Sources =
    std::vector<std::tuple<fs::path, Names, std::string, std::string, std::string, Paths, Paths>>;

void make_build(BuildRequest* build, const Sources& sources, const std::string& target,
                const Names& entries, const Names& defines, const Paths& include_dirs,
                const Paths& forced_includes, std::optional<unsigned> max_stages,
                const std::optional<fs::path>& aie_api,
                const std::map<fs::path, nb::bytes>& files) {
  BuildRequest request{.sources = {},
                       .entries = entries,
                       .defines = defines,
                       .include_dirs = include_dirs,
                       .aie_api = aie_api,
                       .forced_includes = forced_includes};
  request.target = choose(aie_target_names, target, "the target");
  request.max_stages = max_stages.value_or(request.max_stages);
  for (const auto& [path, text] : files) request.overlays[path] = {text.c_str(), text.size()};
  for (const auto& [path, macros, object, prefix, prefixed, folders, headers] : sources) {
    Source& source = request.sources.emplace_back(path, macros, std::nullopt, object, prefix,
                                                  prefixed, folders, headers);
    if (files.contains(path)) source.text = request.overlays[path];
  }
  new (build) BuildRequest(std::move(request));
}

void make_design_build(DesignRequest* request, const BuildRequest& build, bool keeps_target,
                       const std::string& device, const std::string& sequence) {
  new (request) DesignRequest(design::request_among(build));
  if (keeps_target) request->target = build.target;
  request->device = device;
  request->sequence = sequence;
}

nb::tuple json_and_text(Remarks found, const BuildRequest& build) {
  if (found.baseline && found.baseline->failure)
    throw CannotBuild("in the baseline, " + *found.baseline->failure);
  FindingPolicy().apply(found.findings, false, build.overlays);
  return nb::make_tuple(remarks::to_json(found),
                        to_str(report::to_text(found.findings) + remarks::to_text(found) +
                               (found.baseline ? remarks::to_text(*found.baseline) : "")));
}

nb::tuple kernel_remarks(const BuildRequest& build, std::uint32_t stack_bytes,
                         const std::optional<fs::path>& baseline) {
  return json_and_text(interruptibly([=] { return remark_on({build, stack_bytes, baseline}); }),
                       build);
}

nb::tuple design_remarks(const DesignRequest& request, const std::optional<fs::path>& baseline) {
  return json_and_text(interruptibly([=] { return remark_on_design(request, baseline); }),
                       request.kernels);
}

nb::tuple source_parts(const std::string& spelling) {
  const Source source = parse_source(spelling);
  return nb::make_tuple(source.path, source.defines, source.object, source.prefix);
}

std::string_view target_of_objects(const Paths& paths) {
  std::vector<Source> sources(paths.size());
  std::ranges::transform(paths, sources.begin(), [](auto& path) { return Source{.path = path}; });
  const auto chip = binary::target_among(sources);
  return chip ? name(*chip) : "";
}

}  // namespace

void bind_builds(nb::module_& module) {
  module.def("parse_source", source_parts);
  module.def("is_of_a_design",
             [](const fs::path& path) { return design::is_of_a_design({.path = path}); });
  module.def("target_of_objects", target_of_objects);
  nb::class_<BuildRequest>(module, "Build")
      .def("__init__", make_build, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg().none(), nb::arg())
      .def("remarks", kernel_remarks, nb::arg(), nb::arg().none());
  nb::class_<DesignRequest>(module, "DesignBuild")
      .def("__init__", make_design_build)
      .def("path", [](const DesignRequest& request) { return to_str(request.path.native()); })
      .def("remarks", design_remarks, nb::arg().none());
}

}  // namespace tilesim::python
