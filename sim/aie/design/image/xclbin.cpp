// An xclbin is a table of sections. One holds the PDIs, and another names the kernels.
#include <algorithm>
#include <map>
#include <set>

#include "sim/aie/design/image/formats.hpp"

namespace tilesim::design {
namespace {

// The offsets and sizes of XRT's structures: axlf, axlf_section_header, aie_partition, aie_pdi,
// cdo_group and ip_data.
constexpr unsigned length_at = 304, uuid_at = 416, section_count_at = 448, sections_at = 456;
constexpr unsigned section_bytes = 40, section_offset_at = 24, section_size_at = 32;
constexpr unsigned columns_at = 32, pdis_at = 120;
constexpr unsigned pdi_bytes = 96, image_at = 16, groups_at = 24;
constexpr unsigned group_bytes = 96, kernel_ids_at = 16;
constexpr unsigned ips_at = 8, ip_bytes = 80, ip_id_at = 4, ip_name_at = 16;

constexpr unsigned ip_layout_section = 8, partition_section = 32;

std::optional<FilePart> find_section(const FilePart& file, unsigned kind, std::string_view what) {
  const FilePart table = file.part("the table of sections", sections_at,
                                   std::uint64_t{file.word(section_count_at)} * section_bytes);
  for (std::uint64_t at = 0; at < table.size(); at += section_bytes) {
    if (table.word(at) == kind)
      return file.part(what, table.long_word(at + section_offset_at),
                       table.long_word(at + section_size_at));
  }
  return {};
}

/// The index of the PDI that each kernel's id asks for.
using PdisById = std::map<std::uint64_t, std::size_t>;

PdisById read_partition(const FilePart& partition, Container& container) {
  Allowance allowance(partition);
  const auto array = [&](std::string_view what, const FilePart& owner, std::uint64_t at,
                         std::uint64_t item_bytes) {
    return allowance.take(partition.part(what, owner.word(at + 4), owner.word(at) * item_bytes));
  };
  container.columns = partition.word(columns_at) & 0xFFFF;
  PdisById by_id;
  const FilePart pdis = array("the table of PDIs", partition, pdis_at, pdi_bytes);
  for (std::uint64_t pdi = 0; pdi < pdis.size(); pdi += pdi_bytes) {
    const std::size_t index = container.pdis.size();
    std::string name(partition.file());
    if (pdis.size() > pdi_bytes) name += fmt::format("(PDI {})", index);
    container.pdis.push_back(read_pdi(std::move(name), array("a PDI", pdis, pdi + image_at, 1)));
    const FilePart groups = array("a table of CDO groups", pdis, pdi + groups_at, group_bytes);
    for (std::uint64_t group = 0; group < groups.size(); group += group_bytes) {
      const FilePart ids = array("a list of kernels", groups, group + kernel_ids_at, 8);
      for (std::uint64_t id = 0; id < ids.size(); id += 8) by_id.emplace(ids.long_word(id), index);
    }
  }
  return by_id;
}

/// As the driver does, it pairs them by the id in the IP layout. One with no PDI cannot run.
void read_kernels(const FilePart& layout, const PdisById& by_id, Container& container) {
  const FilePart ips =
      layout.part("the list of kernels", ips_at, std::uint64_t{layout.word(0)} * ip_bytes);
  std::set<std::string_view> seen;
  for (std::uint64_t ip = 0; ip < ips.size(); ip += ip_bytes) {
    const auto pdi = by_id.find(ips.word(ip + ip_id_at) >> 16 & 0xFFF);
    // It reads "kernel:instance".
    std::string_view name = ips.bytes().substr(ip + ip_name_at, ip_bytes - ip_name_at);
    name = name.substr(0, std::min(name.find(':'), name.find('\0')));
    if (pdi != by_id.end() && seen.insert(name).second)
      container.kernels.push_back({std::string(name), pdi->second, {}});
  }
}

}  // namespace

Container read_xclbin(const FilePart& file) {
  const FilePart header = file.part("the header", 0, sections_at);
  if (const std::uint64_t length = header.long_word(length_at); length > file.size())
    file.reject_damaged(fmt::format("it has {} of its {} bytes", file.size(), length));
  Container container;
  std::ranges::copy(header.bytes().substr(uuid_at, container.uuid.size()), container.uuid.begin());

  const auto partition = find_section(file, partition_section, "the AIE partition");
  if (!partition) file.reject("is an xclbin with no AIE partition, so it is not for an NPU");
  const PdisById by_id = read_partition(*partition, container);
  if (const auto layout = find_section(file, ip_layout_section, "the IP layout"))
    read_kernels(*layout, by_id, container);
  if (container.kernels.empty()) file.reject("has no kernel whose id is that of one of its PDIs");
  return container;
}

}  // namespace tilesim::design
