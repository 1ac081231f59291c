#include "sim/aie/design/run/view.hpp"

#include <algorithm>

#include "models/aie/timing.hpp"
#include "sim/aie/design/run/alike.hpp"
#include "sim/aie/design/run/report.hpp"
#include "sim/aie/design/run/states.hpp"
#include "sim/aie/kernel/view.hpp"
#include "sim/aie/program_memory.hpp"

namespace tilesim::report {
namespace {

using namespace models::aie;

Json track_json(const Actor* actor) {
  Json spans = Json::array();
  for (const auto& [state, begin, end] : actor->activity.spans) {
    if (state != State::idle) spans.push_back({begin, end, name_of(state)});
  }
  return {{"name", actor->name},
          {"spans", std::move(spans)},
          {"cut", actor->activity.spans.size() == Activity::max_spans}};
}

Json tile_json(TileId tile) { return {{"column", tile.column}, {"row", tile.row}}; }

Json device_json(const Device& device) {
  const auto kind_json = [](const TileTraits& kind) -> Json {
    return {{"name", kind.name}, {"memory_bytes", kind.memory_bytes}, {"banks", kind.banks}};
  };
  return {{"columns", device.columns},
          {"rows", array_rows},
          {"kinds", list_of(tile_traits, kind_json)},
          {"program_bytes", program_memory_bytes},
          {"stream_bytes_per_cycle", 4 * device.timing().stream_words_per_cycle}};
}

Json crossing_json(const Path::Crossing& crossing) {
  const auto port_json = [](SwitchPort port) {
    return Json::array({bundle_names[static_cast<unsigned>(port.bundle)], port.channel});
  };
  Json json = tile_json(crossing.tile);
  json["slave"] = port_json(crossing.slave);
  json["master"] = port_json(crossing.master);
  return json;
}

Json stream_json(const std::pair<const Traffic::key_type, Stream>& entry) {
  const auto& [source, path] = entry.first;
  const auto port_json = [](const Port& port) {
    Json json = tile_json(port.tile);
    json["channel"] = port.is_dma() ? Json(port.channel) : Json();
    json["is_data"] = !port.bundle;
    return json;
  };
  return {{"name", entry.second.name},
          {"bytes", entry.second.bytes},
          {"packets", path.is_packet_switched},
          {"source", port_json(source)},
          {"ends", list_of(path.ends, [&](const Path::End& end) { return port_json(end.port); })},
          {"crossings", list_of(path.crossings, crossing_json)}};
}

// Its members are indices into the report's list.
template <class Member>
Json group_json(const Group<Member>& group, const std::vector<Member>& all) {
  return {{"name", group.name},
          {"members", list_of(group.members, [&](const Member* one) { return one - all.data(); })}};
}

// The report has each core's profile, but not the schedules of its loops.
Json cores_json(const Group<CoreActor>& cores, const DesignResult& result) {
  const CoreActor& core = *std::ranges::max(
      cores.members, {}, [](const Actor* each) { return each->activity[State::busy]; });
  Json json = group_json(cores, result.cores);
  json["busiest"] = &core - result.cores.data();
  json["profile"] = profile_view(core.work.profile);
  return json;
}

Json groups_json(const DesignResult& result) {
  return {
      {"cores",
       list_of(alike_cores(result), [&](auto& cores) { return cores_json(cores, result); })},
      {"channels", list_of(alike_channels(result),
                           [&](auto& channels) { return group_json(channels, result.channels); })},
      {"fifos", list_of(alike_fifos(result),
                        [&](auto& family) { return group_json(family, result.fifos); })}};
}

}  // namespace

Json design_view(const DesignResult& result) {
  const auto cascade_json = [](const auto& cascade) {
    return Json::array({tile_json(cascade.first), tile_json(cascade.second)});
  };
  return {{"report", design_json(result)},
          {"device", device_json(result.device())},
          {"groups", groups_json(result)},
          {"streams", list_of(result.streams, stream_json)},
          {"cascades", list_of(result.cascades, cascade_json)},
          {"tracks", list_of(result.actors(), track_json)}};
}

}  // namespace tilesim::report
