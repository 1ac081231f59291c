// What passes between `tilesim exec` and the hosts that it starts: settings, in the environment,
// and records of their dispatches, in a folder.
#pragma once

#include <filesystem>

#include "sim/design/run_design.hpp"
#include "sim/report/json.hpp"
#include "sim/report/policy.hpp"

namespace tilesim::xrt_host {

namespace variable {
inline constexpr const char* device = "TILESIM_DEVICE";
inline constexpr const char* allow = "TILESIM_ALLOW";
inline constexpr const char* werror = "TILESIM_WERROR";
inline constexpr const char* max_cycles = "TILESIM_MAX_CYCLES";
inline constexpr const char* records = "TILESIM_RECORDS";
inline constexpr const char* library = "TILESIM_XRT_LIBRARY";
}  // namespace variable

/// Any number of processes may add to them at once.
class Records {
 public:
  explicit Records(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void ask_for_reports() const;
  void ask_for_pages() const;
  [[nodiscard]] bool wants_reports() const;
  [[nodiscard]] bool wants_pages() const;

  void add(const Finding& finding) const;
  /// `design` names one kernel of one context, in all processes. Its report and its page are those
  /// of the last dispatch that `is_shown`.
  void add(const std::string& design, const std::string& name, const DesignResult& result,
           bool is_shown) const;

  /// With the keys that `python -m tilesim.iron` writes.
  [[nodiscard]] report::Json report() const;
  /// One design's page, or one that holds those of several, with any that failed first.
  [[nodiscard]] std::string page() const;

 private:
  void append(const report::Json& entry) const;
  [[nodiscard]] std::vector<report::Json> entries() const;

  std::filesystem::path folder_;
};

struct Settings {
  std::optional<aie::Architecture> device;
  FindingPolicy policy;
  std::uint64_t max_cycles = DesignRun().max_cycles;
  std::optional<Records> records;

  /// Throws BadRequest.
  static Settings from_environment();
};

}  // namespace tilesim::xrt_host
