#include "sim/aie/design/shipped/elf_cores.hpp"

#include <fmt/format.h>

#include <cstring>

#include "models/aie/registers.hpp"
#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/aie/compile/front_end/front_end.hpp"

namespace tilesim::design {
namespace {

namespace fs = std::filesystem;
using namespace models::aie;

// Among the sources, beside the design, or just where it says.
Source find_elf(const CoreBody& core, const DesignRequest& request) {
  const fs::path named(core.elf_file);
  for (const Source& source : request.kernels.sources) {
    if (source.path.filename() == named.filename()) return source;
  }
  const fs::path folder = request.path.parent_path();
  for (const fs::path& path : {folder / named, named, folder / named.filename()}) {
    if (std::error_code ignored; fs::exists(path, ignored)) return {.path = path};
  }
  reject(core.op->place,
         fmt::format("there is no file '{}'; give it beside the design", core.elf_file));
}

// The array's address for the start of a section that the core of `tile` sees.
std::uint32_t home_of(const binary::Section& section, TileId tile, const binary::Object& object,
                      const Design& design) {
  const jit::Extent extent{section.address, section.size};
  if (section.kind == binary::Section::Kind::code) {
    if (extent.end() > program_memory_size)
      binary::reject(object.name, "has more code than a core holds");
    return address_in(tile, program_memory_offset + extent.begin);
  }
  const std::uint32_t offset = extent.begin - jit::neighbourhood.begin,
                      size = jit::data_memory.size;
  if (jit::neighbourhood.contains(extent) && offset % size + extent.size <= size) {
    const TileId owner = seen_by_core(tile)[offset / size];
    if (owner.kind() == TileKind::compute && design.topology.tiles.contains(owner))
      return address_in(owner, offset % size);
  }
  binary::reject(object.name,
                 fmt::format("has data at {:#x}, which is on no tile of the design", extent.begin));
}

void add_writes(std::uint32_t address, std::span<const std::uint8_t> bytes,
                std::vector<Command>& commands) {
  for (std::size_t at = 0; at < bytes.size();) {
    const std::uint32_t shift = (address + at) % 4,
                        count = std::min<std::size_t>(4 - shift, bytes.size() - at);
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], count);
    commands.push_back({at == 0 ? Command::Kind::write : Command::Kind::block_word,
                        static_cast<std::uint32_t>(address + at - shift), word << 8 * shift,
                        UINT32_MAX >> (32 - 8 * count) << 8 * shift});
    at += count;
  }
}

}  // namespace

std::vector<CoreFunction> load_elf_cores(Design& design, const DesignRequest& request,
                                         MachinePrograms& programs) {
  programs.file = request.path;
  programs.target = design.topology.device.architecture;
  programs.is_traced |= is_traced(design);
  std::vector<CoreFunction> functions;
  for (auto& [tile, core] : design.cores) {
    if (core.elf_file.empty()) continue;
    const Source source = find_elf(core, request);
    const std::string contents = compile::text_of(source);
    const std::vector<binary::Object> objects =
        binary::read_objects(source.path, contents, programs.target);
    if (objects.size() != 1)
      binary::reject(source.path.string(), "is an archive, and no core's executable");
    binary::CoreImage image(objects.front());
    std::vector<std::uint8_t> memory(program_memory_size);
    for (const binary::Section& section : objects.front().sections) {
      if (section.bytes.empty()) continue;
      add_writes(home_of(section, tile, objects.front(), design), section.bytes, core.loading);
      if (section.kind == binary::Section::Kind::code)
        std::ranges::copy(section.bytes, &memory[section.address]);
    }
    functions.push_back(
        describe_core(design, tile, programs.add(memory, std::move(image), contents)));
  }
  return functions;
}

CoreFunction describe_core(const Design& design, TileId tile, const binary::CoreImage& image) {
  std::set<std::size_t> left_to_cores;  // A channel waits for these, and none releases them.
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.acquire && chain.port.tile == tile) left_to_cores.insert(transfer.acquire->lock);
    }
  }
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.release) left_to_cores.erase(transfer.release->lock);
    }
  }
  CoreFunction function{
      .tile = tile, .name = {}, .buffers = {}, .callees = {}, .locks = {}, .machine_code = &image};
  for (std::size_t index = 0; const NamedLock& lock : design.locks) {
    const std::optional<unsigned> side = side_of(tile, lock.tile);
    const bool is_named =
        side && image.released_locks.contains(*side * tile.traits().locks + *lock.index);
    if (is_named || (image.releases_others && left_to_cores.contains(index)))
      function.locks.insert(index);
    ++index;
  }
  return function;
}

}  // namespace tilesim::design
