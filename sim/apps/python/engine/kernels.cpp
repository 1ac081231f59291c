#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "sim/aie/kernel/report.hpp"
#include "sim/apps/python/engine/bindings.hpp"
#include "sim/apps/python/engine/interruptible.hpp"
#include "sim/check/contract/keys.hpp"
#include "sim/report/text.hpp"

namespace tilesim::python {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

void build(Kernel* kernel, const std::vector<fs::path>& sources, const std::string& target,
           const Names& entries, const Names& defines, const std::vector<fs::path>& include_dirs,
           const std::vector<fs::path>& forced_includes, std::optional<unsigned> max_stages,
           const std::optional<fs::path>& aie_api, const std::map<fs::path, nb::bytes>& files) {
  BuildRequest request{.sources = {},
                       .target = choose(aie_target_names, target, "the target"),
                       .entries = entries,
                       .defines = defines,
                       .include_dirs = include_dirs,
                       .aie_api = aie_api};
  request.forced_includes = forced_includes;
  request.max_stages = max_stages.value_or(request.max_stages);
  for (const auto& [path, text] : files) request.overlays[path] = {text.c_str(), text.size()};
  for (const fs::path& path : sources) {
    Source& source = request.sources.emplace_back(path);
    if (files.contains(path)) source.text = request.overlays[path];
  }
  new (kernel) Kernel(interruptibly([request] { return Kernel(request); }));
}

nb::list signatures_of(const Kernel& kernel) {
  nb::list signatures;
  for (const Signature& entry : kernel.entries()) {
    nb::list parameters;
    for (const auto& [name, declaration, is_buffer, type] : entry.parameters) {
      const auto type_name = type ? std::optional(traits(*type).name) : std::nullopt;
      parameters.append(nb::make_tuple(name, declaration, is_buffer, type_name));
    }
    signatures.append(nb::make_tuple(entry.name, parameters));
  }
  return signatures;
}

nb::dict files_of(const Kernel& kernel) {
  nb::dict files;
  for (const auto& [path, text] : kernel.files()) files[nb::cast(path)] = to_bytes(text);
  return files;
}

nb::tuple run_steps(const Kernel& kernel,
                    std::vector<std::pair<std::size_t, std::vector<Argument>>> steps,
                    std::uint32_t calls, const std::optional<std::string>& rounding,
                    const std::string& saturation, std::uint32_t stack_bytes,
                    std::uint64_t max_cycles) {
  const auto printed = std::make_shared<std::ostringstream>();
  RunRequest request{.calls = calls,
                     .saturation = choose(aie::saturation_names, saturation, "saturation"),
                     .stack_bytes = stack_bytes,
                     .max_cycles = max_cycles,
                     .output = printed.get()};
  if (rounding) request.rounding = choose(aie::rounding_names, *rounding, "rounding");
  for (auto& [entry, arguments] : steps) request.steps.push_back({entry, std::move(arguments)});
  RunResult result = interruptibly(
      [kernel, printed, request = std::move(request)] { return run(kernel, request); });
  FindingPolicy().apply(result.findings, result.stopped, kernel.files());

  nb::dict outputs;
  for (const auto& [index, array] : result.outputs)
    outputs[nb::int_(index)] = to_bytes(array.bytes);
  const std::string text = report::to_text(result.findings);
  return nb::make_tuple(outputs, report::to_json(kernel, result),
                        to_str(text + report::summary(kernel, result)), to_str(printed->str()));
}

void make_buffer(Buffer* buffer, const std::string& role, const std::string& type,
                 const nb::bytes& bytes, std::uint32_t offset, std::optional<unsigned> bank) {
  new (buffer) Buffer{choose(role_names, role, "the role"),
                      {parse_type(type, "the type"), from_bytes<std::uint8_t>(bytes)},
                      offset,
                      bank};
}

}  // namespace

void bind_kernels(nb::module_& module) {
  nb::class_<Buffer>(module, "Buffer")
      .def("__init__", make_buffer, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<SameBuffer>(module, "SameBuffer").def(nb::init<std::size_t, std::uint32_t>());
  nb::class_<Kernel>(module, "Kernel")
      .def("__init__", build, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg().none(), nb::arg())
      .def("target", [](const Kernel& kernel) { return name(kernel.target()); })
      .def("warnings", [](const Kernel& kernel) { return to_str(kernel.warnings()); })
      .def("signatures", signatures_of)
      .def("files", files_of)
      .def("check_argument_count",
           [](const Kernel& kernel, std::size_t entry, std::size_t count) {
             check_argument_count(kernel.entries()[entry], count);
           })
      .def("run", run_steps, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg());
}

}  // namespace tilesim::python
