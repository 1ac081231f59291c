#include "sim/check/suite.hpp"

#include <fmt/format.h>

#include <chrono>
#include <ostream>
#include <set>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/design/design_request.hpp"
#include "sim/base/source_text.hpp"
#include "sim/base/wording.hpp"
#include "sim/check/report/json.hpp"
#include "sim/check/report/junit.hpp"
#include "sim/check/report/page_view.hpp"
#include "sim/check/report/text.hpp"
#include "sim/check/side_by_side.hpp"
#include "sim/errors.hpp"
#include "sim/report/text.hpp"

namespace tilesim::check {
namespace {

using report::Json;

// Prints results as they come. A warning that many cases raise is printed once.
class Console {
 public:
  Console(std::ostream* text, std::size_t count) : text_(text), count_(count) {}

  void result(std::size_t index, const std::string& text, const Json& warnings = Json::object()) {
    say(fmt::format("[{:>{}}/{}] {}", index + 1, std::to_string(count_).size(), count_, text));
    for (const auto& [key, warning] : warnings.items()) {
      if (warned_.insert(key).second) say(warning.get<std::string>());
    }
  }

  void say(const std::string& text) const {
    if (text_ != nullptr) *text_ << text << std::flush;
  }

 private:
  std::ostream* text_;
  std::size_t count_;
  std::set<std::string> warned_;
};

Json warnings_of(const CaseResult& result) {
  Json warnings = Json::object();
  if (!result.compiler_warnings.empty())
    warnings[result.compiler_warnings] = result.compiler_warnings;
  for (const Finding& finding : result.findings()) {
    if (finding.trap.severity == Severity::error) continue;
    warnings[fmt::format("{} {}", to_string(finding.place), finding.trap.id)] =
        report::to_text(finding);
  }
  return warnings;
}

// What the cases of one command came to.
struct Tally {
  Json cases = Json::array(), views = Json::array();
  std::vector<JunitCase> junit;
  std::vector<Coverage> coverage;
  std::size_t failed = 0;
  bool all_built = true;

  [[nodiscard]] SuiteReport report(const Json& json) const {
    return {failed == 0, all_built, report::dump(json)};
  }

  [[nodiscard]] Json page_data(const char* kind, const std::string& json) const {
    return {{"kind", kind}, {"report", Json::parse(json)}, {"views", views}};
  }
};

// `examine` gives a case's "json", "text", "warnings", "lines" and "view". One that does not
// compile fails alone.
Tally run_cases(const std::vector<Case>& cases, const SuiteOptions& options,
                const std::function<Json(std::size_t)>& examine) {
  const auto work = [&](std::size_t index) {
    const auto start = std::chrono::steady_clock::now();
    Json done;
    try {
      done = examine(index);
    } catch (const CannotBuild& error) {
      done = {{"json", unbuilt_json(cases[index], error.what())},
              {"text", unbuilt_text(cases[index], error.what())},
              {"warnings", Json::object()},
              {"lines", Json::array()}};
    }
    done["seconds"] =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return done;
  };

  Tally tally;
  Console console(options.text, cases.size());
  side_by_side(cases.size(), options.jobs, work, [&](std::size_t index, const Json& done) {
    const Json& json = tally.cases.emplace_back(done["json"]);
    const bool ok = json["ok"], built = !json.contains("error");
    tally.views.push_back(done.value("view", Json()));
    tally.failed += !ok;
    tally.all_built &= built;
    tally.junit.push_back(
        {cases[index].place.file, cases[index].name, ok, built, done["seconds"], done["text"]});
    tally.coverage.emplace_back().lines = done["lines"];
    console.result(index, done["text"], done["warnings"]);
  });
  return tally;
}

Tally run_checks(const std::vector<Case>& cases, const SuiteOptions& options, BuildCache& builds) {
  return run_cases(cases, options, [&](std::size_t index) -> Json {
    const CaseResult result = check_case(cases[index], options.sampling, builds);
    return {{"json", to_json(cases[index], result)},
            {"text", to_text(cases[index], result)},
            {"warnings", warnings_of(result)},
            {"lines", result.coverage.lines},
            {"view", options.writes_page ? page_view(cases[index], result, builds) : Json()}};
  });
}

std::string passed_and_failed(const Tally& tally) {
  return fmt::format("{}: {} passed, {} failed\n", counted(tally.cases.size(), "case"),
                     tally.cases.size() - tally.failed, tally.failed);
}

}  // namespace

SuiteReport check(const std::vector<Case>& cases, const SuiteOptions& options) {
  BuildCache builds;
  const Tally tally = run_checks(cases, options, builds);
  Coverage all;
  for (const Coverage& coverage : tally.coverage) all.add(coverage);
  Console(options.text, 0).say(unreached_text(all) + passed_and_failed(tally));

  SuiteReport report = tally.report({{"schema", report::schema},
                                     {"ok", tally.failed == 0},
                                     {"cases", tally.cases},
                                     {"unreached", unreached_json(all)}});
  report.junit = to_junit(tally.junit);
  if (options.writes_page) report.page_data = tally.page_data("check", report.json);
  return report;
}

SuiteReport diff(const std::vector<Case>& all, const std::filesystem::path& baseline,
                 const SuiteOptions& options) {
  std::vector<Case> cases, base;
  for (const Case& one : all) {
    Case earlier = with_sources_from(one, baseline);
    // An object is for one chip, and a contract is often for both.
    const auto chip = binary::target_among(earlier.sources);
    if (chip && name(*chip) != one.target) continue;
    cases.push_back(one);
    base.push_back(std::move(earlier));
  }
  if (cases.empty()) throw BadRequest("no case is for the chip of the baseline's machine code");
  BuildCache builds;
  const Tally tally = run_cases(cases, options, [&](std::size_t index) -> Json {
    const DiffResult result = diff_case(base[index], cases[index], options.sampling, builds);
    return {{"json", to_json(cases[index], result)},
            {"text", to_text(cases[index], result)},
            {"warnings", warnings_of(result.current)},
            {"lines", Json::array()},
            {"view", options.writes_page ? page_view(cases[index], result, builds) : Json()}};
  });

  const auto count = [&](const char* key) {
    return std::ranges::count_if(tally.cases, [&](const Json& one) {
      return one.value(key, Json(0)) != 0 && one[key] != false;
    });
  };
  const std::size_t void_cases = count("same_code");
  const std::string warning = void_cases == 0
                                  ? ""
                                  : fmt::format(
                                        "both arms are the same code in {} of {}, so there the "
                                        "comparison is void; did your change land?",
                                        void_cases, counted(cases.size(), "case"));
  const auto zeros_alone = std::ranges::count_if(tally.cases, [](const Json& one) {
    return one.value("signed_zeros", Json(0)) != 0 && one["signed_zeros"] == one["words_differ"];
  });
  const std::string zeros =
      zeros_alone == 0 ? ""
                       : fmt::format(", and in {} of those only in the sign of zero", zeros_alone);
  Console(options.text, 0)
      .say(fmt::format("{}{}: words differ in {}{}\n",
                       warning.empty() ? "" : "warning: " + warning + '\n',
                       counted(cases.size(), "case"), count("words_differ"), zeros));

  SuiteReport report = tally.report({{"schema", report::schema},
                                     {"ok", tally.failed == 0},
                                     {"baseline", baseline.string()},
                                     {"warning", warning.empty() ? Json() : Json(warning)},
                                     {"cases", tally.cases}});
  report.performance_rows = report::dump(performance_rows(tally.cases));
  if (options.writes_page) report.page_data = tally.page_data("diff", report.json);
  return report;
}

SuiteReport mutate(const std::vector<Case>& cases, const SuiteOptions& options) {
  for (const Case& one : cases) {
    const auto is_no_source = [](const Source& each) {
      return is_machine_code(each) || design::is_of_a_design(each);
    };
    if (!one.riscv && !std::ranges::all_of(one.sources, is_mlir) &&
        std::ranges::all_of(one.sources, is_no_source))
      throw BadRequest(to_string(one.place) +
                       ": mutate edits C++, and this case has only machine code");
  }
  BuildCache builds;
  Tally tally = run_checks(cases, options, builds);
  Json json{{"schema", report::schema},
            {"ok", false},
            {"cases", tally.cases},
            {"mutants", Json::array()}};
  if (tally.failed != 0) {
    Console(options.text, 0)
        .say(passed_and_failed(tally) + "mutants prove nothing until the contract passes\n");
    return tally.report(json);
  }

  const Mutator mutator(cases, tally.coverage, options.sampling, builds);
  const std::vector<Mutation>& mutations = mutator.mutations();
  std::vector<MutantResult> results;
  Console console(options.text, mutations.size());
  side_by_side(
      mutations.size(), options.jobs,
      [&](std::size_t index) -> Json {
        const auto [fate, reason] = mutator.run(mutations[index]);
        return {fate, reason};
      },
      [&](std::size_t index, const Json& done) {
        const MutantResult& result =
            results.emplace_back(done[0].get<MutantResult::Fate>(), done[1].get<std::string>());
        tally.failed += !result.ok();
        if (result.fate != MutantResult::Fate::invalid)
          json["mutants"].push_back(to_json(mutations[index], result));
        console.result(index, to_text(mutations[index], result));
      });
  console.say(summary(mutations, results));
  json["ok"] = tally.failed == 0;
  return tally.report(json);
}

}  // namespace tilesim::check
