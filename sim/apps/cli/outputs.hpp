#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace tilesim::cli {

/// The files that a command was asked to write. Each is refused, with BadRequest, if it could not
/// be written, or would replace another of them, an input, or anyone's source or contract.
class Outputs {
 public:
  /// The reports, as they were typed. "-" is standard output.
  explicit Outputs(const std::vector<std::optional<std::string>>& names);

  void add(const std::filesystem::path& file);
  /// An `inout` may be saved over the file that it `starts_as`.
  void add_array(const std::filesystem::path& file,
                 const std::optional<std::filesystem::path>& starts_as = {});
  /// A machine's configuration, which alone may replace a .toml file that is no contract.
  void add_machine(const std::optional<std::string>& name);

  /// Holds them against the files that have been read since. Call it before the first is written,
  /// so that a refusal leaves them all as they were.
  void check() const;

  /// Where text for people goes: standard error when standard output is taken.
  [[nodiscard]] std::ostream& text() const;

 private:
  struct File {
    std::filesystem::path path;
    bool may_be_input = false;
    bool may_be_toml = false;
  };
  void claim(const File& file);
  void claim_standard_output();

  std::vector<File> files_;
  bool takes_standard_output_ = false;
};

/// Does nothing when there is no name. It never replaces an input.
void write_output(const std::optional<std::string>& name, const std::string& contents);

/// A closed standard stream would lend its number to the next file that is opened.
void reserve_standard_streams();

/// Throws BadRequest if anything that was printed has been lost.
void check_standard_streams();

}  // namespace tilesim::cli
