#include "sim/aie/design/run/report.hpp"

#include "sim/aie/design/run/bottleneck_report.hpp"
#include "sim/aie/design/run/states.hpp"
#include "sim/aie/kernel/report.hpp"
#include "sim/report/timeline.hpp"

namespace tilesim::report {
namespace {

using models::aie::Direction;

Json actor_json(const Actor& actor, const DesignResult& result) {
  const auto& [port, name, activity] = actor;
  Json json{{"name", name}, {"column", port.tile.column}, {"row", port.tile.row}};
  if (!port.is_core) {
    json["direction"] = port.direction == Direction::s2mm ? "S2MM" : "MM2S";
    json["channel"] = port.channel;
    json["bytes"] = 4 * activity.words;
  }
  json["utilisation"] = result.share(activity[State::busy]);
  for (const State state : port.is_core ? core_states : channel_states)
    json["cycles"][name_of(state)] = activity[state];
  return json;
}

Json core_json(const CoreActor& core, const DesignResult& result) {
  Json json = actor_json(core, result);
  json["intervals"] = core.work.intervals;
  json["stack_bytes"] = core.work.stack_bytes;
  json["program_bytes"] = core.work.program_bytes;
  json["multiplies"] = core.work.multiplies;
  json["profile"] = to_json(core.work.profile);
  return json;
}

Json end_json(const ObjectFifo::End& end) {
  return {{"role", end.produces ? "producer" : "consumer"},
          {"column", end.tile.column},
          {"row", end.tile.row},
          {"channel", end.port && end.port->is_dma() ? Json(end.port->channel) : Json()},
          {"pool", end.depth == 0 ? Json() : Json(end.pool)},
          {"object_bytes", end.object_bytes},
          {"depth_asked", end.depth_asked},
          {"depth", end.depth},
          {"peak", end.occupancy.peak},
          {"held", end.occupancy.held},
          {"full_cycles", end.full_cycles()},
          {"empty_cycles", end.empty_cycles()},
          {"occupancy", end.occupancy.cycles}};
}

Json fifo_json(const ObjectFifo& fifo) {
  return {{"name", fifo.name},
          {"device", fifo.device},
          {"depth_asked", fifo.depth_asked()},
          {"ends", list_of(fifo.ends, end_json)}};
}

Json region_json(const MemoryRegion& region) {
  return {{"name", region.name},    {"device", region.device},   {"column", region.tile.column},
          {"row", region.tile.row}, {"address", region.address}, {"bytes", region.bytes},
          {"bank", region.bank()}};
}

}  // namespace

Json design_json(const DesignResult& result) {
  // An ordered object copies all its values whenever it grows.
  constexpr std::size_t most_keys = 32;
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(most_keys);
  json["schema"] = schema;
  json["target"] = name(result.target);
  json["cycles"] = result.cycles;
  json["microseconds"] = result.microseconds();
  json["share_of_peak"] = {{"compute", result.compute_share()},
                           {"device_compute", result.device_compute_share()},
                           {"host_bandwidth", result.host_share()}};
  json.update(bottleneck_json(result));
  json["cores"] =
      list_of(result.cores, [&](const CoreActor& core) { return core_json(core, result); });
  json["channels"] =
      list_of(result.channels, [&](const Actor& channel) { return actor_json(channel, result); });
  json["fifos"] = list_of(result.fifos, fifo_json);
  json["buffers"] = list_of(result.buffers, region_json);
  json["reserved"] = list_of(result.reserved, region_json);
  json["clamped"] = to_json(result.clamps);
  json["stopped"] = result.stopped;
  json["notes"] = result.notes;
  json["findings"] = to_json(result.findings);
  return json;
}

std::string to_json(const DesignResult& result) { return dump(design_json(result)); }

std::string timeline(const DesignResult& result) {
  Timeline timeline;
  for (const Actor* actor : result.actors()) {
    timeline.add_track(actor->name);
    for (const auto& [state, begin, end] : actor->activity.spans) {
      if (state != State::idle) timeline.add_span(name_of(state), begin, end - begin);
    }
  }
  return timeline.text();
}

}  // namespace tilesim::report
