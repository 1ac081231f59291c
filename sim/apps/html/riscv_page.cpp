#include <map>

#include "sim/apps/html/page.hpp"

namespace tilesim::html {
namespace {

using report::Json;

Json track_json(const char* name, const models::ame::Track& track, bool is_cut = false) {
  Json spans = Json::array();
  for (const auto& [begin, end] : track.spans) spans.push_back({begin, end, "busy"});
  return {{"name", name}, {"spans", spans}, {"cut", track.is_cut || is_cut}};
}

Json lines_json(const RiscvProgram& program, const RiscvRecording& recording) {
  std::map<std::pair<std::string, unsigned>, std::uint64_t> by_line;
  const auto locate = program.locator();
  for (const auto& [address, cycles] : recording.cycles_by_address) {
    const SourceLocation place = locate(address);
    by_line[{place.file, place.line}] += cycles;
  }
  Json lines = Json::array();
  for (const auto& [place, cycles] : by_line) {
    lines.push_back({{"file", place.first}, {"line", place.second}, {"cycles", cycles}});
  }
  return lines;
}

}  // namespace

std::string riscv_page(const std::string& json, const RiscvProgram& program,
                       const RiscvRecording* recording) {
  Json data{{"kind", "riscv"}, {"name", program.name()}, {"report", Json::parse(json)}};
  data["report"].erase("dumps");
  if (recording == nullptr) return page(std::move(data), {program.name()});

  const bool is_cut = recording->steps == RiscvRecording::max_steps;
  data["profile"] = {
      {"cycles", recording->cycles}, {"cut", is_cut}, {"lines", lines_json(program, *recording)}};
  data["tracks"] = {track_json("hart", recording->scalar_work, is_cut),
                    track_json("loads and stores", recording->unit.transfers),
                    track_json("MAC array", recording->unit.array),
                    track_json("lanes", recording->unit.lanes)};
  return page(std::move(data));
}

}  // namespace tilesim::html
