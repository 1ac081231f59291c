#include "sim/riscv/config.hpp"

#include <fmt/format.h>

#include <bit>
#include <vector>

#include "sim/base/settings.hpp"

namespace tilesim {
namespace {

constexpr std::array<std::string_view, 6> top_keys{"preset", "hart",   "cache",
                                                   "matrix", "memory", "csrs"};

constexpr std::array<std::pair<std::string_view, ame::CsrMap>, 2> csr_maps{
    {{"toolchain", ame::toolchain_csrs}, {"specification", ame::specified_csrs}}};

/// A number of the configuration, and the values that it may take.
struct Key {
  std::string_view table, name;
  std::variant<unsigned*, std::uint64_t*> field;
  std::uint64_t least, most;
  bool is_power_of_two = false;

  [[nodiscard]] std::uint64_t value() const {
    return std::visit([](auto* number) -> std::uint64_t { return *number; }, field);
  }
  [[nodiscard]] bool admits(std::uint64_t number) const {
    return number >= least && number <= most && (!is_power_of_two || std::has_single_bit(number));
  }
  [[nodiscard]] std::string rule() const {
    return fmt::format("must be {}from {} to {}", is_power_of_two ? "a power of two " : "", least,
                       most);
  }
};

std::vector<Key> keys_of(RiscvConfig& config) {
  auto& [hart, cache, matrix, memory] = config.timing;
  constexpr unsigned longest = 10'000;
  std::vector<Key> keys{
      {"hart", "load_latency", &hart.load_latency, 1, longest},
      {"hart", "multiply_latency", &hart.multiply_latency, 1, longest},
      {"hart", "float_latency", &hart.float_latency, 1, longest},
      {"hart", "divide_latency", &hart.divide_latency, 1, longest},
      {"hart", "jump_penalty", &hart.jump_penalty, 0, longest},
      {"cache", "bytes", &cache.bytes, 8, 16 << 20, true},
      {"cache", "ways", &cache.ways, 1, 64, true},
      {"cache", "line_bytes", &cache.line_bytes, 8, 1024, true},
      {"matrix", "tile", &config.unit.tile, 2, 256, true},
      {"matrix", "unit_bits", &config.unit.unit_bits, 1, 128, true},
      {"matrix", "m_registers", &config.unit.m_registers, 16, 32, true},
      {"matrix", "accumulators", &config.unit.accumulators, 1, 16, true},
      {"matrix", "queue_depth", &matrix.queue_depth, 1, 1024},
      {"matrix", "array_rows", &matrix.array_rows, 1, 256},
      {"matrix", "array_columns", &matrix.array_columns, 1, 256},
      {"matrix", "cell_bits", &matrix.cell_bits, 1, 1 << 16},
      {"matrix", "array_latency", &matrix.array_latency, 0, longest},
      {"matrix", "lane_bits", &matrix.lane_bits, 1, 1 << 24},
      {"matrix", "lane_latency", &matrix.lane_latency, 0, longest},
      {"matrix", "math_slowdown", &matrix.math_slowdown, 1, longest},
      {"memory", "base", &config.ram_base, 0, INT64_MAX},
      {"memory", "bytes", &config.ram_bytes, 4096, RiscvConfig::largest_ram_bytes},
      {"memory", "latency", &memory.latency, 0, longest},
      {"memory", "bytes_per_cycle", &memory.bytes_per_cycle, 1, 1 << 24},
  };
  for (std::size_t csr = 0; csr < ame::csr_table.size(); ++csr) {
    keys.push_back({"csrs", ame::csr_table[csr].name, &config.unit.csrs[csr], 0, 0xfff});
  }
  return keys;
}

// What no single key shows.
std::optional<std::string> conflict(const RiscvConfig& config) {
  const AmeTiming::Cache& cache = config.timing.cache;
  if (cache.bytes < cache.ways * cache.line_bytes) return "the cache must hold a line in each way";
  if (config.ram_base % 4096 != 0) return "memory must start at a multiple of 4096";
  return config.unit.problem();
}

void read_numbers(const Setting& table, RiscvConfig& config) {
  std::vector<Key> keys = keys_of(config);
  std::erase_if(keys, [&](const Key& key) { return key.table != table.key; });
  for (const Setting& entry : table.table()) {
    const auto key = std::ranges::find(keys, entry.key, &Key::name);
    if (key == keys.end()) {
      std::vector<std::string_view> known(keys.size());
      std::ranges::transform(keys, known.begin(), &Key::name);
      entry.reject_key(known);
    }
    const std::uint64_t number = entry.count(key->least, key->most);
    if (!key->admits(number)) entry.reject(key->rule());
    std::visit([&](auto* field) { *field = number; }, key->field);
  }
  if (const auto why = conflict(config)) table.reject("is impossible: " + *why);
}

}  // namespace

void RiscvConfig::validate(unsigned xlen) const {
  if (const auto why = conflict(*this)) throw BadRequest(*why);
  RiscvConfig copy = *this;
  for (const Key& key : keys_of(copy)) {
    if (key.admits(key.value())) continue;
    throw BadRequest(fmt::format("{}.{} {}, not {}", key.table, key.name, key.rule(), key.value()));
  }
  if (xlen == 32 && ram_base + ram_bytes > std::uint64_t{1} << 32) {
    throw BadRequest(fmt::format("memory ends at {:#x}, past RV32's reach", ram_base + ram_bytes));
  }
}

RiscvConfig load_riscv_config(const std::filesystem::path& path) {
  const Setting file = load_settings(path);
  RiscvConfig config;
  for (const Setting& entry : file.table()) {
    if (std::ranges::count(top_keys, entry.key) == 0) entry.reject_key(top_keys);
    if (entry.key == "preset") config.timing = entry.choice(ame_presets);
  }
  for (const Setting& entry : file.table()) {
    if (entry.key == "csrs" && entry.is<std::string>()) {
      config.unit.csrs = entry.choice(csr_maps);
    } else if (entry.key != "preset") {
      read_numbers(entry, config);
    }
  }
  return config;
}

std::string to_toml(const RiscvConfig& config) {
  RiscvConfig copy = config;
  std::string text;
  std::string_view table;
  for (const Key& key : keys_of(copy)) {
    if (std::exchange(table, key.table) != key.table) text += fmt::format("\n[{}]\n", table);
    const bool is_address = table == "csrs" || key.name == "base";
    text += is_address ? fmt::format("{} = {:#x}\n", key.name, key.value())
                       : fmt::format("{} = {}\n", key.name, key.value());
  }
  return text.substr(1);
}

}  // namespace tilesim
