#pragma once

#include "models/aie/activity.hpp"

// The states that the reports show.
namespace tilesim::report {

using State = models::aie::Activity::State;

inline constexpr std::array core_states{State::busy, State::lock, State::stream, State::cascade,
                                        State::idle};
inline constexpr std::array channel_states{State::busy, State::starting, State::lock, State::stream,
                                           State::idle};

inline const char* name_of(State state) {
  return models::aie::Activity::state_names[static_cast<unsigned>(state)];
}

}  // namespace tilesim::report
