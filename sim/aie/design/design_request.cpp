#include "sim/aie/design/design_request.hpp"

#include "sim/aie/design/lower/design.hpp"
#include "sim/aie/design/lower/walk.hpp"
#include "sim/aie/design/mlir/parser.hpp"
#include "sim/base/files.hpp"
#include "sim/base/names.hpp"
#include "sim/base/source_text.hpp"

namespace tilesim::design {

DesignRequest request_among(BuildRequest build) {
  if (std::ranges::count_if(build.sources, is_mlir) != 1)
    throw BadRequest("a design is one .mlir file, with the sources of its kernels");
  const Source design = *std::ranges::find_if(build.sources, is_mlir);
  if (to_string(design) != design.path)
    throw BadRequest("'" + design.path.string() + "' is the design, and takes no suffix");
  std::erase_if(build.sources, is_mlir);
  return {.path = design.path, .text = design.text, .kernels = std::move(build)};
}

std::string text_of(const DesignRequest& request) {
  return request.text ? *request.text : read_file(request.path, max_text_bytes);
}

std::optional<aie::Architecture> own_target(const DesignRequest& request) {
  const std::string file = request.path, text = text_of(request);
  std::optional<aie::Architecture> target;
  walk(parse(text, file), [&](const Op& op) {
    if (op.name != "aie.device") return;
    if (!request.device.empty() && symbol_of(op, "main") != request.device) return;
    for (const auto& [family, architecture] : aie_target_names) {
      if (op.terms().inside("(")[0].text.starts_with(family)) target = architecture;
    }
  });
  return target;
}

}  // namespace tilesim::design
