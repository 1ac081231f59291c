// Runs many expressions of the AIE API in one kernel, each on inputs of its own types and sizes.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tests/isa/aie/api/support_table.hpp"

namespace tilesim::test {

/// Wide enough to hold a sum of products of 32-bit integers exactly.
using Exact = __float128;

/// The lanes of a vector or an accumulator, whose `type` is "uint8" or "acc64", say.
struct Lanes {
  std::string type;
  std::vector<Exact> values;

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }
  /// Reads them as a ring.
  Exact operator[](int i) const { return values[i % size()]; }
};

/// Integers wrap to the type when they are compared.
Lanes tabulate(const std::string& type, int count, const std::function<Exact(int)>& lane);

/// As they lie in memory.
std::vector<unsigned char> bytes_of(const Lanes& lanes);

class Probes {
 public:
  explicit Probes(std::string target, std::string preamble = "")
      : target_(std::move(target)), preamble_(std::move(preamble)) {}

  [[nodiscard]] bool on_aie2() const { return target_ == "aie2"; }

  /// Integers span their type. Floats are whole and small, so that sums of products are exact.
  Lanes random(const std::string& type, int count);
  Lanes uniform(const std::string& type, int count, double low, double high);

  /// Says what the probes from here on show to be supported.
  void about(std::string functions, std::string form) {
    subject_ = {std::move(functions), std::move(form)};
  }

  /// `expression` sees the inputs as a, b, c and so on, and their addresses as pa, pb and pc. The
  /// result must have the type of `expected`, and lie within `relative` plus `absolute` of it.
  void add(const std::string& expression, const std::vector<Lanes>& inputs, Lanes expected,
           double relative = 0, double absolute = 0);

  /// Compiles, runs and checks them all. None may raise an error, leak a mode or blame an add.
  void check(SupportTable* table = nullptr) const;

 private:
  struct Subject {
    std::string functions, form;
  };
  struct Probe {
    Subject subject;
    std::string expression;
    Lanes expected;
    double relative, absolute;
    std::vector<unsigned char> input;
  };

  std::string target_, preamble_, functions_;
  Subject subject_;
  std::vector<Probe> probes_;
  std::mt19937_64 generator_{1};
};

/// Checks on each target the probes that `add` gives it, and then the table in the docs.
void sweep(SupportTable table, const std::function<void(Probes&)>& add,
           const std::string& preamble = "");

}  // namespace tilesim::test
