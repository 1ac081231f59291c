// Runs many expressions of the AIE API in one kernel, each on inputs of its own types and sizes.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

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

class Probes {
 public:
  explicit Probes(std::string target, std::string preamble = "")
      : target_(std::move(target)), preamble_(std::move(preamble)) {}

  [[nodiscard]] bool on_aie2() const { return target_ == "aie2"; }

  /// Integers span their type. Floats are whole and small, so that sums of products are exact.
  Lanes random(const std::string& type, int count);
  Lanes uniform(const std::string& type, int count, double low, double high);

  /// `expression` sees the inputs as a, b, c and so on, and their addresses as pa, pb and pc. The
  /// result must have the type of `expected`, and lie within `relative` of it.
  void add(const std::string& expression, const std::vector<Lanes>& inputs, Lanes expected,
           double relative = 0);

  /// Compiles, runs and checks them all. None may raise an error, leak a mode or blame an add.
  void check() const;

 private:
  struct Probe {
    std::string expression;
    Lanes expected;
    double relative;
    std::vector<unsigned char> input;
  };

  std::string target_, preamble_, functions_;
  std::vector<Probe> probes_;
  std::mt19937_64 generator_{1};
};

/// The compiler's message for a kernel with this body, or nothing if it compiles.
std::string refusal_of(const std::string& target, const std::string& body);

inline const std::vector<std::string> both_targets{"aie2", "aie2p"};

}  // namespace tilesim::test
