#pragma once

#include "sim/aie/traps.hpp"

// The findings that only designs raise.
namespace tilesim::trap {

inline constexpr Trap deadlock{
    "deadlock", Severity::error,
    "compare what each side sends and expects, and pair each acquire with a release"};
inline constexpr Trap unacquired_object{"unacquired-buffer", Severity::error,
                                        "use an object only between its acquire and its release"};
inline constexpr Trap unacquired_buffer{"unacquired-buffer", Severity::warning,
                                        "a DMA may be using it, so take its lock first"};
inline constexpr Trap data_race{
    "data-race", Severity::warning,
    "have one side release a lock after its access, and the other acquire it before its own"};
inline constexpr Trap late_output{
    "data-race", Severity::warning,
    "make the sequence wait for the channel that writes them, or the host may read too soon"};
inline constexpr Trap unfilled_object{
    "unwritten-output", Severity::warning,
    "write all of the object before its release, or make sure that nothing uses the rest"};
inline constexpr Trap uncleared_object{
    "uncleared-object", Severity::warning,
    "clear the object after each acquire, before anything adds to it"};
inline constexpr Trap array_fault{
    "array-fault", Severity::error,
    "check the descriptor's offsets and sizes, and the counts of its locks"};
inline constexpr Trap lost_task{"full-task-queue", Severity::error,
                                "await an earlier task first, since a queue holds four"};
inline constexpr Trap full_task_queue{lost_task.id, Severity::warning, lost_task.advice};
inline constexpr Trap leftover_data{
    "leftover-data", Severity::warning,
    "make the sequence send no more than the cores take, and drain all that they produce"};
inline constexpr Trap descriptor_in_use{"descriptor-in-use", Severity::warning,
                                        "await the earlier task first, or use another descriptor"};
inline constexpr Trap unfilled_output{
    "unwritten-output", Severity::error,
    "make the sequence wait for all of it, or pass inout:zeros:FILE if only a part is meant"};

}  // namespace tilesim::trap
