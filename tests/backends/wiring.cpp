// The networks' tables, proved by the zero-one principle: a network that sorts all inputs of zeros and ones sorts all.
#include <algorithm>
#include <cstdint>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>

#include <coop/backends/merge_sort/wiring.hpp>

namespace {

/// Whether `Network` sorts the low `count` bits of `input`.
template <class Network>
bool sorts(int count, std::uint64_t input) {
  std::vector<int> wires(count);
  for (int index = 0; index < count; ++index) wires[index] = static_cast<int>((input >> index) & 1U);
  auto connect = [&](int low, int high) {
    if (wires.at(high) < wires.at(low)) std::swap(wires[low], wires[high]);
  };
  Network::wire(count, connect);
  return std::ranges::is_sorted(wires);
}

}  // namespace

TEMPLATE_TEST_CASE("a sorting network sorts everything", "", coop::detail::sorting_network,
                   coop::detail::transposition_network) {
  for (int count = 1; count <= 17; ++count) {
    int wrong = 0;
    for (std::uint64_t input = 0; input >> count == 0; ++input) wrong += sorts<TestType>(count, input) ? 0 : 1;
    CAPTURE(count);
    CHECK(wrong == 0);
  }
}

TEST_CASE("the bitonic network sorts every bitonic input") {
  for (int count = 1; count < 64; ++count) {
    int wrong = 0;
    for (int end = 0; end <= count; ++end) {
      for (int begin = 0; begin <= end; ++begin) {
        const std::uint64_t ones = (std::uint64_t{1} << end) - (std::uint64_t{1} << begin);
        for (const std::uint64_t input : {ones, ~ones})
          wrong += sorts<coop::detail::bitonic_network>(count, input) ? 0 : 1;
      }
    }
    CAPTURE(count);
    CHECK(wrong == 0);
  }
}
