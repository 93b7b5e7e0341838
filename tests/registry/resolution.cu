// Resolution: the first provider that serves wins, by family, team, architecture, problem and scratch.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/shapes.cuh"
#include "support/sorted.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace test;

namespace plugin {

/// Serves blocks of ints on some architectures. In place of sorting it leaves its mark, to show who ran.
template <int Mark, coop::architecture First, coop::architecture Last, std::size_t Scratch = 0>
struct marker {
  using family = coop::merge_sort_family;
  static constexpr coop::team_kind teams = coop::team_kind::block;
  static constexpr coop::architecture_range architectures{First, Last};
  static constexpr const char* needs = "int keys";

  template <class Problem>
  static constexpr bool serves = std::is_same_v<typename Problem::key_type, int>;

  template <class Problem>
  static constexpr std::size_t scratch_bytes = Scratch;

  template <coop::architecture Arch, class Problem>
  __device__ static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    for (int& key : problem.keys) key = Mark + static_cast<int>(Arch);
  }
};

using for_older = marker<1000, coop::sm_75, coop::sm_89, 20'000>;
using for_hopper = marker<2000, coop::sm_90, coop::sm_90>;
using for_any = marker<3000, coop::sm_75, coop::architecture_range{}.last>;
using registry = coop::builtin::with<for_any>::with<for_older, for_hopper>;

}  // namespace plugin

namespace {

using use_plugin = coop::use_t<plugin::registry>;

template <class Shape, class Key, int Items, class... Options>
using keys_problem = coop::merge_sort_keys_problem<typename Shape::type, Key[Items], Options...>;
template <class Shape, class Key, int Items, class... Options>
using pairs_problem = coop::merge_sort_pairs_problem<typename Shape::type, Key[Items], int[Items], Options...>;
template <class Shape, int Bits, int Items, class... Options>
using rank_problem = coop::radix_rank_problem_for<Bits, typename Shape::type, int[Items], Options...>;

template <class Problem, class Provider, auto Arch = coop::sm_90>
constexpr bool resolves_to = std::is_same_v<coop::provider_for<Problem, Arch>, Provider>;

__global__ void sort_with_plugin(int* out) {
  const coop::this_block<32> block;
  out[block.rank()] = coop::merge_sort_keys(block, 0, coop::use<plugin::registry>);
}

}  // namespace

TEST_CASE("the first provider that serves wins") {
  STATIC_CHECK(resolves_to<keys_problem<block<64>, int, 2, use_plugin>, plugin::for_older, coop::sm_86>);
  STATIC_CHECK(resolves_to<keys_problem<block<64>, int, 2, use_plugin>, plugin::for_hopper, coop::sm_90>);
  STATIC_CHECK(resolves_to<keys_problem<block<64>, int, 2, use_plugin>, plugin::for_any, coop::sm_120>);
  STATIC_CHECK(resolves_to<keys_problem<block<64>, float, 2, use_plugin>, coop::providers::shared_merge>);
  STATIC_CHECK(resolves_to<keys_problem<warp, int, 2, use_plugin>, coop::providers::register_network>);
  STATIC_CHECK(std::is_same_v<coop::provider_for<keys_problem<block<64>, int, 2, use_plugin>, coop::sm_80, 1024>,
                              plugin::for_any>);
}

TEST_CASE("each built-in sort has problems of its own") {
  STATIC_CHECK(resolves_to<keys_problem<warp, float, 4>, coop::providers::register_network>);
  STATIC_CHECK(resolves_to<pairs_problem<warp, float, 4>, coop::providers::tag_network>);
  STATIC_CHECK(resolves_to<pairs_problem<lone_warp, float, 4>, coop::providers::register_network>);
  STATIC_CHECK(resolves_to<pairs_problem<block<128>, int, 4, opaque, stable>, coop::providers::shared_merge>);
  STATIC_CHECK(resolves_to<keys_problem<warp, blob<64>, 2>, coop::providers::indirect_sort>);
}

TEST_CASE("each built-in rank has problems of its own") {
  STATIC_CHECK(resolves_to<rank_problem<warp, 8, 2>, coop::providers::short_vote_rank>);
  STATIC_CHECK(resolves_to<rank_problem<block<128>, 8, 4, coop::unordered_t>, coop::providers::shared_counters>);
  STATIC_CHECK(resolves_to<rank_problem<block<128>, 4, 8>, coop::providers::thread_counters>);
  STATIC_CHECK(resolves_to<rank_problem<block<128>, 8, 8>, coop::providers::warp_counters>);
  STATIC_CHECK(resolves_to<rank_problem<block<100>, 8, 8>, coop::providers::sorted_rank>);
  STATIC_CHECK(resolves_to<rank_problem<lone_warp, 4, 8>, coop::providers::long_vote_rank>);
}

TEST_CASE("scratch covers the providers of every architecture") {
  STATIC_CHECK(coop::block_scratch_bytes<keys_problem<block<64>, int, 2, use_plugin>> == 20'000);
  STATIC_CHECK(coop::block_scratch_bytes<keys_problem<warp, int, 2>> == 0);
}

TEST_CASE("a kernel, and the block sort inside a host call, run the provider of the loaded architecture") {
  skip_without_gpu();
  const int arch = static_cast<int>(coop::hardware::loaded_architecture<coop::hardware::compiled_architectures>());
  const std::vector expected(32, arch + (arch < 90 ? 1000 : arch == 90 ? 2000 : 3000));
  const coop::testing::buffer<int> from_kernel{32};
  const coop::testing::buffer<int> from_host{32};
  coop::testing::launch(sort_with_plugin, 1, 32, from_kernel.data());
  coop::merge_sort_keys(coop::device{}, from_host, from_host, coop::use<plugin::registry>);
  CHECK(from_kernel.to_host() == expected);
  CHECK(from_host.to_host() == expected);
}

TEST_CASE("explain tells why each provider declined") {
  const std::string floats = coop::explain<keys_problem<block<64>, float, 2, use_plugin>>(coop::sm_90);
  CHECK_THAT(floats, ContainsSubstring("merge_sort_problem<coop::block_team<64>, float"));
  CHECK_THAT(floats, ContainsSubstring(": serves only sm_75 to sm_89\n"));
  CHECK_THAT(floats, ContainsSubstring(": needs int keys\n"));
  CHECK_THAT(floats, ContainsSubstring("  coop::providers::shared_merge: chosen\n"));
  CHECK_THAT(floats, ContainsSubstring("  coop::providers::register_network: serves other kinds of group\n"));
  CHECK_THAT(floats, !ContainsSubstring("  coop::providers::vote"));

  CHECK_THAT((coop::explain<keys_problem<block<64>, int, 2, use_plugin>>(coop::sm_90)),
             ContainsSubstring("shared_merge: serves it, but stands later"));
  const std::string too_large = coop::explain<keys_problem<block<1024>, int, 16>>(coop::sm_90);
  CHECK_THAT(too_large, ContainsSubstring("needs 65536 bytes of scratch for each group, and 49152 are at hand"));
  CHECK_THAT(too_large, ContainsSubstring("no provider serves it"));
}
