// A PDI is a boot image, as bootgen writes it. For an NPU, each of its partitions is a CDO.
#include <bit>

#include "sim/aie/design/image/formats.hpp"

namespace tilesim::design {
namespace {

// Lengths and offsets in the headers count words.
constexpr unsigned partition_count_at = 0x1C, partitions_at = 0x20;
constexpr unsigned partition_bytes = 128, length_at = 4, data_at = 0x20, transform_at = 0x70;

/// The bytes of commands, if xclbinutil has transformed the partition.
std::optional<std::uint32_t> transformed_commands(const FilePart& header) {
  constexpr std::uint32_t separated = 1, mark = 0x8866 | separated << 8;
  const std::uint32_t bytes = header.word(transform_at + 4);
  if (header.word(transform_at) != separated ||
      header.word(transform_at + 8) != (mark | std::rotl(bytes, 16)))
    return {};
  return bytes;
}

}  // namespace

Pdi read_pdi(std::string name, const FilePart& image) {
  Pdi pdi{std::move(name), {}};
  Allowance allowance(image);
  const FilePart headers =
      image.part("a PDI's table of partitions", 4ULL * image.word(partitions_at),
                 std::uint64_t{image.word(partition_count_at)} * partition_bytes);
  if (headers.size() == 0) image.reject_damaged("a PDI has no partition");
  for (std::uint64_t at = 0; at < headers.size(); at += partition_bytes) {
    const FilePart header = headers.part("a partition's header", at, partition_bytes);
    const std::uint64_t begin = 4ULL * header.word(data_at);
    // The header of a transformed one keeps the length from before.
    if (const auto bytes = transformed_commands(header)) {
      read_transformed_cdo(image, allowance.take(image.rest("a CDO", begin)), *bytes,
                           pdi.transactions);
    } else {
      read_cdo(image, allowance.take(image.part("a CDO", begin, 4ULL * header.word(length_at))),
               pdi.transactions);
    }
  }
  return pdi;
}

}  // namespace tilesim::design
