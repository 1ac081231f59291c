#include "sim/aie/design/lower/sequence/task_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/layout.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {

std::size_t TaskTable::configure(const Design& design, Slices slices, const Settings& settings) {
  const Chain& stated = slices.chains[0];
  for (const Transfer& transfer : stated.transfers) {
    const auto author =
        transfer.id ? authors_.find({stated.port.tile, *transfer.id}) : authors_.end();
    if (author == authors_.end() || settings.borrows_ids) continue;
    const Configured& holder = tasks_[author->second];
    if (holder.state != Configured::State::live) continue;
    reject(transfer.place,
           fmt::format("the task of line {} holds descriptor {}; await or free it",
                       holder.slices.chains[0].place.location().line, *transfer.id));
  }
  tasks_.push_back({&design, std::move(slices), settings});
  write(tasks_.size() - 1);
  return tasks_.size() - 1;
}

void TaskTable::write(std::size_t task) {
  for (Chain& chain : tasks_[task].slices.chains) {
    pool_.number(chain);
    write_descriptors(*tasks_[task].design, chain, stream_.sequence.commands);
    for (const Transfer& transfer : chain.transfers)
      authors_[{chain.port.tile, *transfer.id}] = task;
  }
}

bool TaskTable::is_intact(std::size_t task) const {
  for (const Chain& chain : tasks_[task].slices.chains) {
    for (const Transfer& transfer : chain.transfers) {
      const auto author = authors_.find({chain.port.tile, *transfer.id});
      if (author == authors_.end() || author->second != task) return false;
    }
  }
  return true;
}

// An await frees a task's descriptors, but aiecc keeps them for a task that starts again. Where
// another task has had them meanwhile, this one gets new ones.
void TaskTable::revive(const Op& op, std::size_t task) {
  Configured& configured = tasks_[task];
  if (is_intact(task)) {
    for (const Chain& chain : configured.slices.chains) pool_.reserve(chain);
  } else if (configured.state == Configured::State::awaited) {
    for (Chain& chain : configured.slices.chains) {
      for (Transfer& transfer : chain.transfers) transfer.id.reset();
    }
    write(task);
  } else {
    reject(op.place, "this task was freed, and another has taken its descriptors");
  }
  configured.state = Configured::State::live;
}

void TaskTable::note_uses(const Configured& task, std::int64_t repeats) {
  if (task.port().tile.kind() == TileKind::shim) return;
  BufferUses& uses = stream_.sequence.uses[task.design];
  for (Chain chain : task.slices.chains) {
    chain.repeats += std::min<std::int64_t>(repeats, UINT16_MAX);
    const auto is_here = [&](const Chain& other) { return other.place.line == chain.place.line; };
    for (const Transfer& transfer : chain.transfers) {
      uses.moved.emplace(transfer.buffer.number, chain.port);
      if (overrun_bytes(*task.design, transfer, chain) != 0 &&
          std::ranges::none_of(uses.overrunning, is_here))
        uses.overrunning.push_back(chain);
    }
  }
}

std::vector<TaskTable::Push> TaskTable::pushes_for(const Op& op, const Slices& slices,
                                                   const Settings& settings) {
  const std::int64_t passes = settings.repeats + 1;
  if (passes % slices.passes != 0) {
    exceed(op.place, fmt::format("this task is split, so it runs a multiple of {} times, not {}",
                                 slices.passes, passes));
  }
  const std::int64_t rounds = passes / slices.passes;
  const std::int64_t count = slices.chains.size() == 1 ? 1 : rounds * std::ssize(slices.chains);
  const std::int64_t at_once = count == 1 ? rounds : 1;
  if (count + at_once * (slices.chains[0].repeats + 1) / (models::aie::Task::max_repeats + 1) >
      std::int64_t{max_sequence_steps})
    reject(op.place, fmt::format("a runtime sequence may take {} steps", max_sequence_steps));

  std::vector<Push> pushes;
  pushes.reserve(count);
  for (std::int64_t at = 0; at < count; ++at) {
    const Chain& chain = slices.chains[at % slices.chains.size()];
    pushes.push_back({&op, chain.port, *chain.transfers[0].id, at_once * (chain.repeats + 1),
                      settings.issues_token && at + 1 == count,
                      static_cast<double>(at) / static_cast<double>(count)});
  }
  return pushes;
}

void TaskTable::push(const Push& push) {
  stream_.start(push.port, push.descriptor, push.passes, push.issues_token);
  stream_.attribute_to(*push.source);
}

void TaskTable::start(const Op& op, std::size_t task, const Settings& settings) {
  const Configured& configured = tasks_[task];
  if (round_.contains(configured.port())) push_waiting_slices();
  round_.insert(configured.port());
  if (configured.state != Configured::State::live && configured.state != Configured::State::wiped)
    revive(op, task);
  if (!is_intact(task)) {
    stream_.sequence.findings[&op] = {
        trap::descriptor_in_use,
        "another transfer has rewritten this task's descriptor since it was configured"};
  }
  note_uses(configured, settings.repeats);
  const std::vector<Push> pushes = pushes_for(op, configured.slices, settings);
  push(pushes.front());
  waiting_.insert(waiting_.end(), pushes.begin() + 1, pushes.end());
}

void TaskTable::push_waiting_slices() {
  std::ranges::stable_sort(waiting_, {}, &Push::progress);
  for (const Push& each : waiting_) push(each);
  waiting_.clear();
  round_.clear();
}

void TaskTable::copy(const Op& op, const Design& design, const Slices& slices,
                     const Settings& settings) {
  for (const Chain& chain : slices.chains) {
    write_descriptors(design, chain, stream_.sequence.commands);
    authors_.erase({chain.port.tile, *chain.transfers[0].id});
  }
  for (Push each : pushes_for(op, slices, settings)) {
    // Whatever the text says, each transfer to the host issues a token.
    each.issues_token |= each.port.direction == Direction::s2mm;
    push(each);
  }
}

void TaskTable::await(const Op& op, std::size_t task) {
  Configured& configured = tasks_[task];
  if (!configured.settings.issues_token)
    reject(op.place, "only a task with issue_token = true can be awaited");
  if (!stream_.expects_token(configured.port())) {
    reject(op.place, fmt::format("this would wait for ever: no task started on {} has a token left",
                                 to_string(configured.port())));
  }
  stream_.take_token(configured.port());
  release(task);
  configured.was_awaited = true;
  configured.state = std::max(configured.state, Configured::State::awaited);
}

void TaskTable::free(const Op& op, std::size_t task) {
  Configured& configured = tasks_[task];
  if (configured.slices.chains.size() > 1) push_waiting_slices();
  if (configured.state == Configured::State::freed && !configured.was_awaited)
    reject(op.place, "this task has been freed already");
  release(task);
  configured.state = std::max(configured.state, Configured::State::freed);
}

void TaskTable::release(std::size_t task) {
  const Configured& configured = tasks_[task];
  if (configured.state != Configured::State::live || configured.settings.borrows_ids) return;
  for (const Chain& chain : configured.slices.chains) {
    for (const Transfer& transfer : chain.transfers) pool_.release(chain.port.tile, *transfer.id);
  }
}

void TaskTable::clear(const DescriptorPool& pool) {
  for (const auto& [descriptor, task] : authors_) tasks_[task].state = Configured::State::wiped;
  authors_.clear();
  pool_ = pool;
}

}  // namespace tilesim::design
