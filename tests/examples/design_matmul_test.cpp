#include <doctest/doctest.h>

#include <Eigen/Core>

#include "sim/base/process.hpp"
#include "sim/base/scratch_folder.hpp"
#include "sim/design/run_design.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

constexpr int size = 512;

template <class Element>
auto matrix(const Array& array) {
  using Matrix = Eigen::Matrix<Element, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const Matrix>(reinterpret_cast<const Element*>(array.bytes.data()), size, size);
}

TEST_CASE("the matmul design on 32 cores matches Eigen at 512 x 512 x 512") {
  const std::filesystem::path folder = source_dir() / "examples/designs";
  const ScratchFolder scratch;
  const std::filesystem::path mlir = scratch.path() / "matmul.mlir";
  REQUIRE(
      run_program({"/bin/sh", "-c", R"(python3 "$0" > "$1")", folder / "matmul.py", mlir}).status ==
      0);

  const Array a = random_array(ElementType::int8, size * size, 1);
  const Array b = random_array(ElementType::int8, size * size, 2);
  const DesignResult result =
      ArrayDesign({.path = mlir, .kernels = {{{folder / "matmul.cc"}}}})
          .run({{Buffer{Buffer::Role::in, a}, Buffer{Buffer::Role::in, b},
                 Buffer{Buffer::Role::out, zeros(ElementType::int32, size * size)}}});

  CHECK(result.findings.empty());
  CHECK(result.cores.size() == 32);
  const Eigen::MatrixXi expected =
      matrix<std::int8_t>(a).cast<int>() * matrix<std::int8_t>(b).cast<int>();
  CHECK((matrix<int>(result.outputs.at(2)).array() != expected.array()).count() == 0);
  // A core does at most one 8 x 8 x 8 product a cycle.
  CHECK(result.total_cycles() > size * size * size / 512 / 32);
}

}  // namespace
}  // namespace tilesim::test
