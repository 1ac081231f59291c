#include "sim/aie/design/shipped/recovery.hpp"

#include <fmt/format.h>

#include <cstring>

#include "models/aie/connections.hpp"
#include "sim/aie/design/shipped/elf_cores.hpp"
#include "sim/aie/design/shipped/recover_fifos.hpp"
#include "sim/aie/design/shipped/register_image.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using Kind = Register::Kind;

class Recovery {
 public:
  Recovery(const CommandList& configuration, Design& design)
      : design_(design), switches_(design.topology.device) {
    for (std::size_t index = 0; const Command& command : configuration.commands)
      note(command, *configuration.sources[index++]);
  }

  std::vector<CoreFunction> run(MachinePrograms& programs) {
    read_switches();
    read_cascades();
    for (const auto& [port, start] : starts_) read_chain(port, start);
    programs.is_traced |= is_traced(design_);
    programs.table_words.insert(table_words_.begin(), table_words_.end());

    std::vector<CoreFunction> functions;
    for (const auto& [tile, code] : code_) {
      if (binary::CoreImage::used_part(code.bytes).empty()) continue;
      const binary::CoreImage& image = programs.image_in(code.bytes);
      for (const unsigned lock : image.released_locks) {
        const unsigned each = tile.traits().locks;
        if (lock < 4 * each)
          lock_index({seen_by_core(tile)[lock / each], lock % each}, code.source->place);
      }
      design_.cores.try_emplace(tile, CoreBody{code.source, stack_limit(tile, image)});
    }
    functions.reserve(design_.cores.size());
    for (const auto& [tile, core] : design_.cores)
      functions.push_back(describe_core(design_, tile, programs.image_in(code_.at(tile).bytes)));
    recover_fifos(switches_, design_);
    return functions;
  }

 private:
  struct Code {
    const Op* source;
    std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(program_memory_size);
  };
  struct Start {
    Task task;
    const Op* source;
  };

  void note(const Command& command, const Op& source) {
    if (!command.writes()) return;
    const TileId tile = tile_at(command.address);
    const Register at = register_at(command.address);
    if (at.kind == Kind::program_memory) {
      std::memcpy(&code_.try_emplace(tile, &source).first->second.bytes[at.index], &command.value,
                  4);
    } else if (at.kind == Kind::memory) {
      if (tile.kind() == TileKind::compute && command.value < program_memory_size &&
          command.value % 16 == 0)
        table_words_.insert(command.value);
    } else if (const std::optional<Task> task = registers_.apply(command)) {
      starts_.emplace(channel_at(command.address), Start{*task, &source});
    } else if (at.kind == Kind::stream_switch || at.kind == Kind::shim_mux) {
      switches_.write(tile, at, registers_[command.address]);
    }
  }

  void read_switches() {
    for (const TileId tile : design_.topology.tiles) {
      std::array<std::uint32_t, switch_words> words{};
      for (unsigned index = 0; index < words.size(); ++index)
        words[index] = switches_.read(tile, {Kind::stream_switch, index});
      design_.topology.switches[tile] =
          decode_switch(tile, words, switches_.read(tile, {Kind::shim_mux, 0}),
                        switches_.read(tile, {Kind::shim_mux, 1}));
    }
  }

  // Only a cascade's two ends have their register written.
  void read_cascades() {
    const auto control = [](TileId tile) { return address_in(tile, cascade_control_offset); };
    for (const auto& [tile, code] : code_) {
      const bool goes_east = (registers_[control(tile)] & cascade_to_east_bit) != 0;
      const TileId next =
          goes_east ? TileId{tile.column + 1, tile.row} : TileId{tile.column, tile.row - 1};
      if (registers_.words.contains(control(tile)) && registers_.words.contains(control(next)) &&
          ((registers_[control(next)] & cascade_from_west_bit) != 0) == goes_east)
        design_.topology.cascades[tile] = next;
    }
  }

  // A memory tile's DMA also reaches the memory and the locks of its two neighbours.
  [[nodiscard]] TileId owner(TileId tile, std::uint64_t side) const {
    if (tile.kind() != TileKind::memory || side > 2) return tile;
    const TileId beside = seen_by_memory_tile(tile)[side];
    return design_.topology.tiles.contains(beside) ? beside : tile;
  }

  std::size_t lock_index(LockId id, const Place& place) {
    const std::size_t index =
        std::ranges::find(design_.locks, id, &NamedLock::id) - design_.locks.begin();
    if (index == design_.locks.size())
      design_.locks.push_back({"", place, id.tile,
                               static_cast<int>(registers_[lock_address(id)] & max_lock_value),
                               id.index});
    return index;
  }

  // Descriptors that start at one address move one buffer.
  std::size_t buffer_index(TileId tile, std::uint32_t address, std::uint64_t bytes,
                           const Place& place) {
    static const ScalarType& byte = scalar_type(Term(Term::Kind::word, "i8", {}));
    auto found = std::ranges::find_if(design_.buffers, [&](const TileBuffer& each) {
      return each.tile == tile && each.address == address;
    });
    if (found == design_.buffers.end()) {
      found = design_.buffers.insert(found, {fmt::format("{:#x} of {}", address, to_string(tile)),
                                             place,
                                             tile,
                                             {&byte, {0}, {1}},
                                             address});
    }
    std::int64_t& size = found->type.shape.front();
    size = std::max<std::int64_t>(
        size, std::min<std::uint64_t>(bytes, tile.traits().memory_bytes - address));
    return found - design_.buffers.begin();
  }

  Transfer transfer_of(const Descriptor& fields, TileId tile, const Place& place) {
    const std::uint32_t size = tile.traits().memory_bytes, locks = tile.traits().locks;
    const std::uint64_t address = 4ULL * fields.buffer_offset,
                        bytes = 4 * reach_of(fields, tile.kind(), UINT32_MAX);
    const auto use = [&](unsigned id, Descriptor::Field value) {
      return LockUse{lock_index({owner(tile, id / locks), id % locks}, place), lock_value(value)};
    };
    const std::size_t buffer =
        buffer_index(owner(tile, address / size), address % size, bytes, place);
    Transfer transfer{place, {Value::Kind::buffer, static_cast<std::int64_t>(buffer)}};
    transfer.length =
        std::min<std::int64_t>(fields.buffer_length, design_.buffers[buffer].type.bytes() / 4);
    if (fields.lock_acq_enable != 0)
      transfer.acquire = use(fields.lock_acq_id, fields.lock_acq_val);
    if (fields.lock_rel_val != 0) transfer.release = use(fields.lock_rel_id, fields.lock_rel_val);
    return transfer;
  }

  void read_chain(const Port& port, const Start& start) {
    if (port.tile.kind() == TileKind::shim) return;
    const auto [descriptors, loops_to] = registers_.chain_from(port.tile, start.task.first);
    if (descriptors.empty()) return;
    Chain chain{.place = start.source->place, .port = port, .repeats = start.task.repeats};
    for (const auto& [id, fields] : descriptors) {
      Transfer& transfer =
          chain.transfers.emplace_back(transfer_of(fields, port.tile, chain.place));
      transfer.id = id;
      transfer.next = chain.transfers.size();
    }
    chain.transfers.back().next = loops_to;
    design_.chains.push_back(std::move(chain));
  }

  // It grows up, and has the room up to the first buffer.
  [[nodiscard]] std::uint32_t stack_limit(TileId tile, const binary::CoreImage& image) const {
    std::uint32_t limit = tile.traits().memory_bytes;
    for (const TileBuffer& buffer : design_.buffers) {
      if (image.stack_base && buffer.tile == tile &&
          jit::data_memory.begin + *buffer.address > *image.stack_base)
        limit = std::min(limit, *buffer.address);
    }
    return limit;
  }

  Design& design_;
  RegisterImage registers_;
  StreamSwitches switches_;
  std::map<TileId, Code> code_;
  std::multimap<Port, Start> starts_;
  std::set<std::uint32_t> table_words_;
};

}  // namespace

std::vector<CoreFunction> recover(const CommandList& configuration, Design& design,
                                  MachinePrograms& programs) {
  return Recovery(configuration, design).run(programs);
}

}  // namespace tilesim::design
