#include "sim/apps/cli/run_session.hpp"

#include "sim/base/argument_text.hpp"

namespace tilesim::cli {

RunSession::RunSession(const RunFlags& flags)
    : flags(flags),
      outputs({flags.json, flags.html, flags.trace, flags.riscv.save_elf}),
      policy(flags.policy.added_to()),
      seed_(parse_count(flags.seed.value_or("0"), "--seed", UINT64_MAX)) {}

Argument RunSession::next_argument(const std::string& text, const Parameter& parameter,
                                   std::uint32_t calls) {
  auto [argument, file] =
      parse_argument(text, parameter, calls, argument_seed(seed_, files_.size()));
  if (file) outputs.add_array(*file, inout_file(text));
  files_.push_back(file);
  return std::move(argument);
}

ExitStatus RunSession::finish(const std::map<std::size_t, Array>& arrays,
                              const std::vector<Finding>& findings, const Reports& reports) const {
  outputs.check();
  for (const auto& [index, array] : arrays) save_array(*files_.at(index), array);
  if (flags.json) write_output(flags.json, reports.json());
  if (flags.trace && reports.trace) write_output(flags.trace, reports.trace());
  if (flags.html) write_output(flags.html, reports.page());
  print_findings(findings);
  return count_errors(findings) == 0 ? all_well : found_errors;
}

}  // namespace tilesim::cli
