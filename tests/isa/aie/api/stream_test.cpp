// Iterators, streams, spans and loop helpers. Each probe gathers what a walk through memory meets.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/isa/aie/api/probes.hpp"

namespace tilesim::test {
namespace {

constexpr const char* helpers = R"(
  #include <aie_api/aie.hpp>
  #include <aie_api/utils.hpp>
  /// What eight calls of `next` give, as lanes, or four calls, as one long vector.
  template <class Next> auto eight(Next next) {
    aie::vector<int32, 8> lanes;
    for (unsigned i = 0; i < 8; ++i) lanes.set(next(), i);
    return lanes;
  }
  template <class Next> auto four(Next next) {
    const auto a = next(), b = next(), c = next(), d = next();
    return aie::concat(a, b, c, d);
  }
  alignas(64) uint8 scratch[1024];)";

const std::vector<std::pair<std::string, int>> types{{"int8", 1}, {"bfloat16", 2}, {"uint32", 4}};

/// Runs of `length` lanes, from each of these places.
Lanes runs(const Lanes& from, const std::vector<int>& starts, int length = 1) {
  return tabulate(from.type, static_cast<int>(starts.size()) * length,
                  [&](int i) { return from[starts[i / length] + i % length]; });
}

void add_element_walks(Probes& probes) {
  const Lanes a = probes.random("int32", 64);
  const auto walk = [&](const std::string& name, const std::string& start, const std::string& next,
                        const std::vector<int>& places) {
    probes.about(name, "yes");
    probes.add(fmt::format("({{ auto it = {}; eight([&] {{ return {}; }}); }})", start, next), {a},
               runs(a, places));
  };
  walk("`begin`, `end`", "aie::cend(aie::cbegin(pa, 9), 9)", "*--it", {8, 7, 6, 5, 4, 3, 2, 1});
  for (const char* ring : {"cbegin_circular(pa, 3 * yes)", "begin_circular<3>(pa)"})
    walk("`begin_circular`", ring, "*it++", {0, 1, 2, 0, 1, 2, 0, 1});
  walk("`begin_random_circular`", "cbegin_random_circular(pa, 5 * yes)", "*(it += 3)",
       {3, 1, 4, 2, 0, 3, 1, 4});
  walk("`begin_random_circular`", "begin_random_circular<5>(pa)", "*(it -= 2 * yes)",
       {3, 1, 4, 2, 0, 3, 1, 4});
  walk("`begin_pattern`", "cbegin_pattern<3>(pa, 1, 4, -2)", "*it++", {0, 1, 5, 3, 4, 8, 6, 7});
  walk("`circular_index`", "circular_index<3>()", "pa[it++]", {0, 1, 2, 0, 1, 2, 0, 1});
  walk("`add`, `add_byte` of a pointer", "std::pair(pa, dims_2d_t(2, 1, 5))",
       "*std::exchange(it.first, aie::add(it.first, it.second))", {0, 1, 2, 7, 8, 9, 14, 15});
  walk("`add`, `add_byte` of a pointer", "std::pair(pa, 12)",
       "*std::exchange(it.first, add_byte(it.first, it.second))", {0, 3, 6, 9, 12, 15, 18, 21});

  walk("`mdspan`, `span_2d`", "0", "(++it, span_2d<const int32, 4, 6>(pa)(it % 4, it / 2))",
       {6, 13, 19, 2, 8, 15, 21, 4});
  walk("`mdspan`, `span_2d`", "0",
       "mdspan<const int32, dynamic_extent, dynamic_extent>(pa, 8, 5 * yes)(it++, 2)",
       {2, 7, 12, 17, 22, 27, 32, 37});
  walk("`tiled_mdspan`", "0",
       "(++it, tiled_span_2d<const int32, extents<2, 2>, 6, 8>(pa).tiles(it / 4, it % 4))",
       {4, 8, 12, 16, 20, 24, 28, 32});

  // Sizes and steps of the dimensions, from the outermost.
  walk("`make_tensor_buffer_stream` of elements",
       "make_tensor_buffer_stream(pa, make_tensor_descriptor<int32>(tensor_dim(2, 1), "
       "tensor_dim(2, 20), tensor_dim(2, 3)))",
       "it.pop()", {0, 3, 20, 23, 1, 4, 21, 24});
}

void add_vector_walks(Probes& probes, const std::string& type, int bytes, int n) {
  const Lanes a = probes.random(type, 16 * n);
  const auto walk = [&](const std::string& name, const std::string& start, const std::string& next,
                        const std::vector<int>& starts) {
    probes.about(name, signless(type));
    probes.add(fmt::format("({{ using T = {}; constexpr unsigned N = {}; using V = vector<T, N>; "
                           "auto it = {}; four([&]() -> V {{ return {}; }}); }})",
                           type, n, start, next),
               {a}, runs(a, starts, n));
  };
  walk("`begin_vector`", "cbegin_vector<N>(pa) + 2", "*it++", {2 * n, 3 * n, 4 * n, 5 * n});
  walk("`begin_restrict_vector`", "cbegin_restrict_vector<N>(pa)", "*(it += 2 * yes)",
       {2 * n, 4 * n, 6 * n, 8 * n});
  walk("`begin_unaligned_vector`", "cbegin_unaligned_vector<N>(pa + yes)", "*it++",
       {1, n + 1, 2 * n + 1, 3 * n + 1});
  walk("`begin_vector_circular`", "cbegin_vector_circular<N, 3 * N>(pa)", "*it++",
       {0, n, 2 * n, 0});
  walk("`begin_vector_random_circular`", "cbegin_vector_random_circular<N>(pa, 3 * N)",
       "*(it += 2)", {2 * n, n, 0, 2 * n});
  walk("`vector_input_buffer_stream`", "make_vector_input_buffer_stream<N>(pa + N)", "it.pop()",
       {n, 2 * n, 3 * n, 4 * n});
  walk("`unaligned_vector_input_buffer_stream`",
       "make_unaligned_vector_input_buffer_stream<N>(pa + 3 * yes)", "it.pop()",
       {3, n + 3, 2 * n + 3, 3 * n + 3});

  const auto tensor = [&](const std::string& maker, const std::string& dims,
                          const std::vector<int>& starts) {
    walk("`" + maker + "`", fmt::format("make_tensor_buffer_stream(pa, {}<T, N>({}))", maker, dims),
         "it.pop()", starts);
  };
  tensor("make_tensor_descriptor", "tensor_dim(2, 1), tensor_dim(2, 4)", {0, 4 * n, n, 5 * n});
  tensor("make_tensor_descriptor", "contiguous_dim()", {0, n, 2 * n, 3 * n});
  tensor("make_tensor_descriptor_bytes", fmt::format("tensor_dim(4, {})", 3 * n * bytes),
         {0, 3 * n, 6 * n, 9 * n});
  tensor("make_tensor_descriptor_from_native", "dim_3d(1, 2, 0, 9, -1)", {0, 2 * n, n, 3 * n});
  walk("`make_tensor_descriptor`",
       "make_restrict_tensor_buffer_stream((T*)pa, make_tensor_descriptor<T, N>(tensor_dim(2, 3), "
       "tensor_dim(2, 1), tensor_dim(1, 0), tensor_dim(2, 8)))",
       "({ auto inner = it.pop(); inner.pop(); inner.pop(); })", {8 * n, 9 * n, 11 * n, 12 * n});

  const auto fill = [&](const std::string& name, const std::string& stream, int offset,
                        const std::vector<int>& starts) {
    probes.about(name, signless(type));
    probes.add(fmt::format(R"(({{
      using T = {}; constexpr unsigned N = {};
      T* to = (T*)scratch + {} * yes;
      auto sink = {};
      for (int i = 0; i < 4; ++i) sink << load_v<N>(pa + i * N);
      auto back = cbegin_unaligned_vector<N>(to);
      four([&]() -> vector<T, N> {{ return *back++; }});
    }}))",
                           type, n, offset, stream),
               {a}, runs(a, starts, n));
  };
  fill("`vector_output_buffer_stream`", "make_vector_output_buffer_stream<N>(to)", 0,
       {0, n, 2 * n, 3 * n});
  fill("`unaligned_vector_output_buffer_stream`",
       "make_unaligned_vector_output_buffer_stream<N>(to)", 5, {0, n, 2 * n, 3 * n});
  fill("`make_tensor_descriptor`",
       "make_tensor_buffer_stream(to, make_tensor_descriptor<T, N>(tensor_dim(2, 1), tensor_dim(2, "
       "2)))",
       0, {0, 2 * n, n, 3 * n});
}

void add_windows(Probes& probes) {
  const Lanes a = probes.random("int8", 512);
  const auto add = [&](int lanes, const std::string& dim, const std::vector<int>& starts) {
    probes.about("`" + dim.substr(0, dim.find('(')) + "`", "yes");
    probes.add(fmt::format(R"(({{
      auto it = make_tensor_buffer_stream(pa,
          make_tensor_descriptor_from_native_bytes<int8, {}>({}));
      four([&] {{ return it.pop(); }});
    }}))",
                           lanes, dim),
               {a}, runs(a, starts, lanes));
  };
  add(64, "sliding_window_dim_1d(8)", {0, 8, 16, 24});
  add(64, "sliding_window_dim_1d(32)", {0, 32, 64, 96});
  add(32, "sliding_window_dim_1d(16)", {0, 16, 32, 48});
  add(64, "sliding_window_dim_2d(1, 8, 112)", {0, 8, 128, 136});
  add(64, "sliding_window_dim_3d(1, 8, 0, 0, 48)", {0, 8, 64, 72});
  // On AIE2P, AMD's API leaves the pointer a register further on after each long window.
  const int step = probes.on_aie2() ? 8 : 72;
  add(128, "sliding_window_dim_1d(8)", {0, step, 2 * step, 3 * step});
}

void add_loops(Probes& probes) {
  // Each trip leaves its index, plus 100 in the front part and 200 in the back part.
  const auto loop = [&](const std::string& name, const std::string& call,
                        std::vector<Exact> trips) {
    probes.about("`" + name + "`", "yes");
    probes.add(fmt::format(R"(({{
      vector<int32, 8> log;
      unsigned count = 0;
      const auto body = [&](auto i) {{ log.set(int(i) + 100 * i.in_front() + 200 * i.in_back(), count++); }};
      {}{};
      log;
    }}))",
                           name, call),
               {}, {"int32", std::move(trips)});
  };
  loop("pipelined_loop", "<4, loop_options{2, 1}>(8 * yes, body)", {100, 101, 2, 3, 4, 5, 6, 207});
  loop("peeled_loop", "<3, loop_options{0, 2}>(8 * yes, body)", {0, 1, 2, 3, 4, 5, 206, 207});
  loop("pipelined_loops", "<2, loop_options{1, 0}, loop_options{0, 1}>(4 * yes, body, body)",
       {100, 1, 0, 2, 1, 3, 2, 203});
}

}  // namespace

TEST_CASE("API iterators and streams visit the right places") {
  sweep(
      SupportTable("Iterators, streams and loops"),
      [](Probes& probes) {
        for (const auto& [type, bytes] : types)
          add_vector_walks(probes, type, bytes, (bytes == 2 ? 64 : 32) / bytes);
        add_windows(probes);
        add_element_walks(probes);
        add_loops(probes);
      },
      helpers);
}

}  // namespace tilesim::test
