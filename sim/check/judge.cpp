#include "sim/check/judge.hpp"

#include "sim/check/pattern.hpp"

namespace tilesim::check {
namespace {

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

OutputResult judge_output(std::size_t argument, const Operand& operand, const Array& words,
                          const Values& answer) {
  const Values got = values_of(words, operand);
  const Values expected = valid_values(answer, operand, got.size());
  const std::size_t per_call = operand.values_in(operand.valid());
  OutputResult output{argument,
                      operand.spec.name,
                      operand.type,
                      per_call,
                      operand.tolerance,
                      compare(got, expected, operand.type, operand.tolerance, per_call),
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

Judge::Judge(const Bench& bench, const Workshop& workshop) : bench_(bench) {
  const auto lacks_a_file = [](const Operand& one) { return one.is_judged() && !one.expected; };
  if (std::ranges::none_of(bench.operands(), lacks_a_file)) return;
  const Case& one = bench.definition();
  knows_ = one.reference_function || !one.reference.empty();
  if (knows_) reference_ = workshop.reference(one);
}

std::vector<TrialResult> Judge::judge(Sample sample, std::span<const Attempt> attempts) const {
  std::string failure;
  try {
    if (reference_) reference_(sample.tensors, sample.request.calls);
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
      result.outputs.push_back(
          judge_output(argument, operand, words,
                       operand.expected ? *operand.expected : sample.tensors[argument].values));
    }
  }
  return results;
}

}  // namespace tilesim::check
