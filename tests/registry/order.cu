// Key order: the laws of codes on every 16-bit key, and which order each kind of type gets.
#include <catch2/catch_template_test_macros.hpp>

#include "support/sorted.hpp"

using namespace test;

namespace {

struct nested {
  struct inner {
    float first;
    bool second;
  } head;
  level tail;
};

/// An aggregate whose own operator must win over its fields, although only kernels can call it.
struct backwards {
  int number;
  __device__ bool operator<(const backwards& other) const { return number > other.number; }
};

struct opaque_class {
  opaque_class() = default;
  explicit opaque_class(int /*unused*/) {}
};
struct with_opaque_field {
  int number;
  opaque_class field;
};

template <class Key, class Option>
__global__ void sort_four(Key* keys, Option option) {
  const coop::this_thread thread;
  coop::store(thread, keys, coop::merge_sort_keys(thread, coop::load<4>(thread, keys), option));
}

template <class Key, class Option = stable>
std::vector<Key> sorted_four(const std::vector<Key>& keys, Option option = {}) {
  const coop::testing::buffer<Key> device_keys{keys};
  coop::testing::launch(sort_four<Key, Option>, 1, 1, device_keys.data(), option);
  return device_keys.to_host();
}

}  // namespace

TEMPLATE_TEST_CASE("codes are undone exactly, and ranks compare as keys do", "", std::uint16_t, level, __half,
                   __nv_bfloat16) {
  const auto key_of = [](std::uint16_t bits) { return make_key<TestType>(0, bits); };
  std::vector<std::uint16_t> patterns(1 << 16);
  std::ranges::iota(patterns, 0);

  for (const bool down : {false, true}) {
    const auto format = coop::key_format<std::uint16_t>::of<TestType>(down);
    std::ranges::sort(patterns, {}, [&](std::uint16_t bits) { return format.encode(bits); });
    if (down) std::ranges::reverse(patterns);
    CHECK(
        std::ranges::all_of(patterns, [&](std::uint16_t bits) { return format.decode(format.encode(bits)) == bits; }));

    const auto disagree = [&](std::uint16_t lower, std::uint16_t upper) {
      const bool rises = down ? format.rank(upper) < format.rank(lower) : format.rank(lower) < format.rank(upper);
      return reference_less(key_of(upper), key_of(lower)) ||
             (reference_less(key_of(lower), key_of(upper)) ? !rises : format.rank(lower) != format.rank(upper));
    };
    CHECK(std::ranges::adjacent_find(patterns, disagree) == patterns.end());
  }
}

TEMPLATE_TEST_CASE("the keys up to a rank are two runs of bits, and only zeros and NaNs share a rank", "",
                   std::uint16_t, level, __half, __nv_bfloat16) {
  for (const bool down : {false, true}) {
    const auto format = coop::key_format<std::uint16_t>::of<TestType>(down);
    std::vector<std::uint16_t> ranks(1 << 16);
    std::vector<int> holders(ranks.size());
    for (std::size_t bits = 0; bits < ranks.size(); ++bits) ++holders[ranks[bits] = format.rank(bits)];
    int faults = 0;
    int reached = 0;
    for (int last = 0; last < std::ssize(ranks); ++last) {
      reached += holders[last];
      const auto [first, count] = format.bits_up_to(last);
      faults += count[0] + count[1] != reached || format.is_shared(last) != (holders[last] > 1);
      // Checking every key against every rank would take too long.
      const bool is_edge =
          holders[std::max(last - 1, 0)] != 1 || holders[last] != 1 || holders[(last + 1) % 65536] != 1;
      if (last % 9001 != 0 && (!is_edge || (holders[last] == 0 && last % 64 != 63))) continue;
      for (int bits = 0; bits < std::ssize(ranks); ++bits) {
        const bool passes = std::uint16_t(bits - first[0]) < count[0] || std::uint16_t(bits - first[1]) < count[1];
        faults += passes != (ranks[bits] <= last);
      }
    }
    CHECK(faults == 0);
  }
}

TEST_CASE("a type has a natural order only if all its parts do") {
  STATIC_CHECK(coop::naturally_ordered<nested>);
  STATIC_CHECK(coop::naturally_ordered<blob<8>>);
  STATIC_CHECK(!coop::naturally_ordered<opaque_class>);
  STATIC_CHECK(!coop::naturally_ordered<with_opaque_field>);
}

TEST_CASE("nested aggregates order by their fields, unless they have an operator") {
  skip_without_gpu();
  const auto by_fields = sorted_four<nested>(
      {{{-NAN, false}, level{0}}, {{0.0F, true}, level{1}}, {{-0.0F, true}, level{2}}, {{0.0F, false}, level{3}}});
  CHECK(std::ranges::equal(by_fields, std::vector{level{3}, level{1}, level{2}, level{0}}, {}, &nested::tail));
  CHECK(std::ranges::equal(sorted_four<backwards>({{2}, {4}, {1}, {3}}), std::vector{4, 3, 2, 1}, {},
                           &backwards::number));
}

TEST_CASE("the standard comparators take the built-in order") {
  skip_without_gpu();
  const auto sorted = sorted_four<float>({1.0F, -NAN, -2.0F, INFINITY}, coop::by(std::greater<>{}));
  CHECK(std::isnan(sorted[0]));
  CHECK(std::vector(sorted.begin() + 1, sorted.end()) == std::vector{INFINITY, 1.0F, -2.0F});
  // Converting to another type is another order.
  CHECK(sorted_four<int>({-1, 2, -3, 0}, coop::by(cuda::std::less<unsigned>{})) == std::vector{0, 2, -3, -1});
}
