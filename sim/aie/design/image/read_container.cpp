#include "sim/aie/design/image/read_container.hpp"

#include "sim/aie/design/image/core_code.hpp"
#include "sim/aie/design/image/formats.hpp"

namespace tilesim::design {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view xclbin_magic = "xclbin2\0"sv, pdi_magic = "\xdd\0\0\0\x44\x33\x22\x11"sv;

bool starts_dpu_sequence(std::string_view bytes) {
  const FilePart start("", "", bytes);
  return bytes.size() >= 8 && is_dpu_sequence_header(start.word(0), start.word(4));
}

bool starts_stream(std::string_view bytes) {
  return (bytes.size() >= 4 && is_stream_header(FilePart("", "", bytes).word(0))) ||
         starts_dpu_sequence(bytes);
}

Container read_lone_stream(const std::string& name, const FilePart& file) {
  const bool is_text = !starts_stream(file.bytes());
  const std::string words = is_text ? read_hex_words(file) : "";
  const FilePart bytes(name, "the stream", is_text ? words : file.bytes());
  Container container;
  container.streams.push_back(starts_dpu_sequence(bytes.bytes()) ? read_dpu_sequence(name, bytes)
                                                                 : read_stream(name, bytes));
  return container;
}

Container read_format(const std::string& name, const FilePart& file) {
  if (is_stream_elf(file.bytes())) return read_stream_elf(file);
  switch (image_kind(file.bytes())) {
    case ImageKind::xclbin: return read_xclbin(file);
    case ImageKind::pdi: {
      Container container;
      container.pdis.push_back(read_pdi(name, file));
      container.kernels.push_back({"MLIR_AIE", 0, {}});
      return container;
    }
    case ImageKind::stream: return read_lone_stream(name, file);
    default: file.reject("is no xclbin, PDI, full ELF or instruction stream");
  }
}

std::optional<aie::Architecture> find_target(const Container& container) {
  for (const Stream& stream : container.streams)
    if (stream.is_target_sure) return stream.target;
  // npu1 has a fifth column, with no shim DMA.
  if (container.columns > models::aie::npu1.columns + 1) return aie::Architecture::aie2p;
  for (const Pdi& pdi : container.pdis)
    if (const auto target = target_of_code(pdi.transactions)) return target;
  for (const Stream& stream : container.streams)
    if (const auto target = target_of_code(stream.transactions)) return target;
  return {};
}

}  // namespace

ImageKind image_kind(std::string_view contents) {
  if (contents.starts_with(xclbin_magic)) return ImageKind::xclbin;
  if (contents.starts_with(pdi_magic)) return ImageKind::pdi;
  if (is_stream_elf(contents))
    return is_full_elf(contents) ? ImageKind::full_elf : ImageKind::stream;
  if (starts_stream(contents) || starts_stream(leading_hex_words(contents, 2)))
    return ImageKind::stream;
  return ImageKind::none;
}

Container read_container(const std::string& name, std::string_view contents) {
  Container container = read_format(name, {name, "the file", contents});
  container.target = find_target(container);
  return container;
}

}  // namespace tilesim::design
