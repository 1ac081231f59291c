#include "sim/aie/design/design_request.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/lower/design.hpp"
#include "sim/aie/design/lower/walk.hpp"
#include "sim/aie/design/mlir/parser.hpp"
#include "sim/base/files.hpp"
#include "sim/base/names.hpp"
#include "sim/base/source_text.hpp"

namespace tilesim::design {
namespace {

bool is_named_as_shipped(const std::filesystem::path& path) {
  return same_name(path.extension().string(), ".xclbin") ||
         same_name(path.extension().string(), ".pdi");
}

// A pipe can be read only once, so it goes by its name.
ImageKind kind_of(const Source& source) {
  if (source.text) return image_kind(*source.text);
  std::error_code ignored;
  if (is_mlir(source) || !std::filesystem::is_regular_file(source.path, ignored))
    return ImageKind::none;
  const auto file = llvm::MemoryBuffer::getFile(source.path.string());
  return file ? image_kind((*file)->getBuffer()) : ImageKind::none;
}

bool is_container(const Source& source) {
  const ImageKind kind = kind_of(source);
  return kind == ImageKind::none ? is_named_as_shipped(source.path) : kind != ImageKind::stream;
}

bool is_design(const Source& source) { return is_mlir(source) || is_container(source); }

}  // namespace

bool is_of_a_design(const Source& source) {
  return is_design(source) || kind_of(source) == ImageKind::stream;
}

bool is_shipped(const DesignRequest& request) {
  return is_container({.path = request.path, .text = request.text});
}

void check_has_instructions(const DesignRequest& request) {
  const ImageKind kind = kind_of({.path = request.path, .text = request.text});
  if (request.instructions || (kind != ImageKind::xclbin && kind != ImageKind::pdi)) return;
  throw BadRequest("'" + request.path.string() +
                   "' only configures the array; give its instruction stream too");
}

DesignRequest request_among(BuildRequest build) {
  const auto found = std::ranges::find_if(build.sources, is_design);
  if (std::ranges::count_if(build.sources, is_design) != 1) {
    throw BadRequest(
        "a design is one .mlir file, with the sources of its kernels; or an xclbin, with its "
        "instruction stream; or a full ELF");
  }
  const Source design = std::move(*found);
  if (to_string(design) != design.path)
    throw BadRequest("'" + design.path.string() + "' is the design, and takes no suffix");
  build.sources.erase(found);
  DesignRequest request{.path = design.path, .text = design.text, .kernels = std::move(build)};
  if (is_container(design) && request.kernels.sources.size() == 1) {
    request.instructions = request.kernels.sources.front();
    request.kernels.sources.clear();
  }
  return request;
}

std::string text_of(const DesignRequest& request) {
  if (request.text) return *request.text;
  const Source file{.path = request.path};
  return read_file(request.path, kind_of(file) == ImageKind::none ? max_text_bytes
                                                                  : binary::largest_binary_bytes);
}

std::optional<aie::Architecture> own_target(const DesignRequest& request) {
  const std::string file = request.path, text = text_of(request);
  if (is_shipped({.path = request.path, .text = text})) return read_container(file, text).target;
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
