#include "sim/check/judge/judge.hpp"

#include "sim/check/contract/default_tolerance.hpp"
#include "sim/check/judge/pattern.hpp"
#include "sim/check/judge/sensitivity.hpp"

namespace tilesim::check {
namespace {

// Two terms that cancel get opposite nudges in one of so many, all but once in 65,536 times.
constexpr unsigned most_probes = 16;

Values valid_values(const Values& all, const Operand& operand, std::size_t wanted) {
  if (all.size() == wanted) return all;
  Values valid;
  for (auto at = all.begin(); at < all.end(); at += operand.values_in(operand.count)) {
    valid.insert(valid.end(), at, at + operand.values_in(operand.valid()));
  }
  return valid;
}

std::string pattern_of(const OutputResult& output, const Layout& layout) {
  const std::size_t count = output.verdict.n_checked, calls = count / output.per_call;
  std::string pattern = find_pattern(output.verdict.mismatches, output.per_call, calls);
  if (!pattern.empty() || layout.stream.empty()) return pattern;

  Values is_wrong(count);
  for (const std::size_t index : output.verdict.mismatches) is_wrong[index] = 1;
  is_wrong = layout.pack(is_wrong);
  std::vector<std::size_t> in_memory;
  for (std::size_t index = 0; index < count; ++index) {
    if (is_wrong[index] != 0) in_memory.push_back(index);
  }
  pattern = find_pattern(in_memory, output.per_call, calls);
  return pattern.empty() ? "" : "in the order of memory, " + pattern;
}

OutputResult judge_output(std::size_t argument, const Operand& operand, const Values& got,
                          const Values& expected, Verdict verdict) {
  const std::size_t per_call = operand.values_in(operand.valid());
  OutputResult output{argument,
                      operand.spec.name,
                      operand.type,
                      per_call,
                      operand.tolerance,
                      std::move(verdict),
                      error_stats(got, expected, operand.type)};
  if (output.verdict.ok) return output;
  for (const std::size_t index : output.verdict.mismatches) {
    if (output.first_wrong.size() == words_listed) break;
    output.first_wrong.push_back({index, got[index], expected[index]});
  }
  output.pattern = pattern_of(output, operand.spec.layout);
  return output;
}

}  // namespace

bool TrialResult::has_error() const {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.trap.severity == Severity::error; });
}

bool TrialResult::ok() const {
  return problem.empty() && !has_error() &&
         std::ranges::all_of(outputs, [](const OutputResult& output) { return output.verdict.ok; });
}

Values values_of(const Array& words, const Operand& operand) {
  return operand.spec.layout.unpack(decode(words));
}

Judge::Judge(const TestBench& bench, const BuildCache& builds) : bench_(bench) {
  const Case& one = bench.definition();
  for (std::size_t argument = 0; argument < bench.operands().size(); ++argument) {
    const Tolerance& tolerance = bench.operands()[argument].tolerance;
    if (!tolerance.bound.empty()) bounds_[argument] = builds.bound(one, tolerance);
  }
  const auto lacks_a_file = [](const Operand& one) { return one.is_judged() && !one.expected; };
  if (std::ranges::none_of(bench.operands(), lacks_a_file)) return;
  knows_ = one.reference_function || !one.reference.empty();
  if (knows_) reference_ = builds.reference(one);
}

std::map<std::size_t, Judge::Answer> Judge::answers(const Sample& sample) const {
  const auto filled_by = [&](const Reference& function) {
    std::vector<Tensor> tensors = sample.tensors;
    if (function) function(tensors, sample.request.calls);
    return tensors;
  };
  const std::vector<Tensor> computed = filled_by(reference_);
  std::map<std::size_t, Answer> found;
  for (std::size_t argument = 0; argument < computed.size(); ++argument) {
    const Operand& operand = bench_.operands()[argument];
    if (!operand.is_judged()) continue;
    const std::size_t count =
        operand.values_in(operand.valid()) * operand.tiles(sample.request.calls);
    auto& [expected, bounds] = found[argument];
    expected = valid_values(operand.expected ? *operand.expected : computed[argument].values,
                            operand, count);
    if (const auto bound = bounds_.find(argument); bound != bounds_.end()) {
      bounds = valid_values(filled_by(bound->second)[argument].values, operand, count);
    } else if (is_block_float(operand.type)) {
      bounds = slack_for_blocks(expected, operand.type, operand.spec.layout);
    }
  }
  return found;
}

Verdict Judge::verdict(std::size_t argument, const Values& got, const Answer& answer,
                       const Sample& sample) const {
  const Operand& operand = bench_.operands()[argument];
  const std::size_t per_call = operand.values_in(operand.valid());
  const auto within = [&](const Values& bounds) {
    return compare(got, answer.expected, operand.type, operand.tolerance, per_call, bounds);
  };
  const bool is_default = operand.tolerance.preset == Tolerance::Preset::ours;
  if (!is_default || operand.expected || !answer.bounds.empty()) return within(answer.bounds);

  // A word that misses may be a sum whose terms cancel. Asking costs more calls of the reference.
  Verdict verdict = within(Values(got.size()));
  Sensitivity sensitivity(reference_, sample.tensors, sample.request.calls, argument);
  for (unsigned probes = 0; probes < most_probes && !verdict.ok && sensitivity.probe(); ++probes) {
    verdict =
        within(slack_for_cancellation(valid_values(sensitivity.estimates(), operand, got.size()),
                                      answer.expected, operand.type, per_call));
    const bool is_hopeless = verdict.mismatches.size() > most_probes + got.size() / 2;
    if (probes > 0 && is_hopeless) break;
  }
  return verdict;
}

std::vector<TrialResult> Judge::judge(const Sample& sample,
                                      std::span<const Attempt> attempts) const {
  std::map<std::size_t, Answer> right;
  std::string failure;
  try {
    if (knows_) right = answers(sample);
  } catch (const ReferenceFailed& error) {
    failure = error.what();
  }

  std::vector<TrialResult> results;
  for (const Attempt& attempt : attempts) {
    TrialResult& result =
        results.emplace_back(sample.trial, attempt.cycles, attempt.findings, attempt.printed);
    result.problem = attempt.stopped ? "the run was stopped" : failure;
    if (!result.problem.empty() || !knows_) continue;
    for (const auto& [argument, words] : attempt.words) {
      const Operand& operand = bench_.operands()[argument];
      const Answer& answer = right.at(argument);
      const Values got = values_of(words, operand);
      result.outputs.push_back(judge_output(argument, operand, got, answer.expected,
                                            verdict(argument, got, answer, sample)));
    }
  }
  return results;
}

}  // namespace tilesim::check
