// any_of, all_of and none_of from the host, on flags. It is plain C++, so that it tests libcoop.a too.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

using Catch::Matchers::ContainsSubstring;
using coop::testing::buffer;

TEST_CASE("the host finds one odd flag anywhere, at any alignment") {
  if (!coop::testing::can_launch()) SKIP("there is no GPU");
  const coop::device gpu;
  const buffer<bool> results{3};
  for (const int count : {0, 1, 17, 2047, 32'768, 32'790, 40'000, 140'001}) {
    for (const int odd_one : {-1, 0, count / 2, count - 1}) {
      const int skipped = (count + odd_one + 1) % 5;
      const bool usual = skipped % 2 == 0;
      const bool has_odd = odd_one >= 0 && odd_one < count;
      // The flags before the range must not count.
      std::vector<bool> flags(skipped, !usual);
      flags.resize(skipped + count, usual);
      if (has_odd) flags[skipped + odd_one] = !usual;
      const buffer<bool> device_flags{flags};
      const auto items = device_flags.span().subspan(skipped);
      coop::any_of(gpu, items, results);
      coop::all_of(gpu, items, results.span().subspan(1));
      coop::none_of(gpu, items, coop::counted(results.data() + 2, 1));
      const auto set = std::count(flags.begin() + skipped, flags.end(), true);
      CAPTURE(count, odd_one, usual);
      CHECK(results.to_host() == std::vector{set > 0, set == count, set == 0});
    }
  }
}

TEST_CASE("a search refuses a result that it cannot safely write") {
  if (!coop::testing::can_launch()) SKIP("there is no GPU");
  const buffer<bool> flags{8};
  CHECK_THROWS_WITH(coop::any_of(coop::device{}, flags, flags.span().first(0)), ContainsSubstring("result is empty"));
  CHECK_THROWS_WITH(coop::all_of(coop::device{}, flags, flags), ContainsSubstring("all_of: result overlaps items"));
}
