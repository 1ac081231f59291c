#include "sim/check/judge/check.hpp"

#include "sim/check/judge/operator_case.hpp"
#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

template <class Measure, class Combine = std::plus<>>
std::uint64_t over_outputs(const CaseResult& result, const Measure& measure,
                           const Combine& combine = {}) {
  std::uint64_t total = 0;
  for (const TrialResult& trial : result.trials) {
    for (const OutputResult& output : trial.outputs) total = combine(total, measure(output));
  }
  return total;
}

bool is_complete(const Coverage& coverage) {
  return !coverage.lines.empty() &&
         std::ranges::all_of(coverage.lines, [](const auto& line) { return line.second; });
}

}  // namespace

const TrialResult* CaseResult::first_failure() const {
  const auto failure = std::ranges::find(trials, false, &TrialResult::ok);
  return failure == trials.end() ? nullptr : &*failure;
}

std::uint64_t CaseResult::n_checked() const {
  return over_outputs(*this, [](auto& output) { return output.verdict.n_checked; });
}

std::uint64_t CaseResult::n_mismatch() const {
  return over_outputs(*this, [](auto& output) { return output.verdict.mismatches.size(); });
}

std::uint64_t CaseResult::not_correctly_rounded() const {
  return over_outputs(*this, [](auto& output) { return output.accuracy.not_correctly_rounded; });
}

std::uint64_t CaseResult::max_ulp() const {
  return over_outputs(
      *this, [](auto& output) { return output.accuracy.max_ulp; }, std::ranges::max);
}

std::vector<Finding> CaseResult::findings() const {
  std::vector<Finding> merged;
  for (const TrialResult& trial : trials) {
    const std::size_t earlier = merged.size();
    for (const Finding& finding : trial.findings) {
      const auto twin =
          std::find_if(merged.begin(), merged.begin() + earlier, [&](const Finding& other) {
            return other.trap.advice == finding.trap.advice &&
                   other.trap.severity == finding.trap.severity &&
                   other.place.file == finding.place.file && other.place.line == finding.place.line;
          });
      if (twin == merged.begin() + earlier) {
        merged.push_back(finding);
      } else {
        twin->count += finding.count;
      }
    }
  }
  return merged;
}

CycleRange CaseResult::cycles() const {
  if (trials.empty() || trials.front().cycles.empty()) return {};
  std::vector<std::uint64_t> sorted = trials.front().cycles;
  std::ranges::sort(sorted);
  return {sorted.front(), sorted[sorted.size() / 2], sorted.back(), sorted.size()};
}

CaseResult check_case(const Case& one, const Sampling& sampling, BuildCache& builds) {
  if (is_operator_case(one)) return check_operator(one, sampling, builds);
  const auto subject = builds.subject(one);
  const TestBench bench(one, *subject);
  const Judge judge(bench, builds);
  if (!judge.knows_the_answer()) {
    throw BadRequest(
        to_string(one.place) +
        ": the contract has no 'reference', and no file of expected words for each output");
  }

  CaseResult result{{}, {}, subject->warnings()};
  for (const Trial& trial : bench.trials(sampling)) {
    Sample sample = bench.sample(trial);
    const Attempt attempt = bench.attempt(*subject, sample.request);
    if (!attempt.stopped && !is_complete(result.coverage)) {
      RunRequest request = sample.request;
      request.max_cycles = std::max(request.max_cycles, RunRequest().max_cycles);
      result.coverage.add(bench.attempt(*builds.subject(one, true), request).coverage);
    }
    result.trials.push_back(judge.judge(sample, {&attempt, 1}).front());
    if (!result.trials.back().problem.empty()) break;
  }
  return result;
}

}  // namespace tilesim::check
