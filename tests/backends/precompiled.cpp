// Every sort and top-k in libcoop.a, from plain C++.
#include "support/host_topk.hpp"

using namespace test;
using coop::indices_t;
using coop::no_value;

TEST_CASE("the library sorts keys of every width and kind") {
  check_host_sort<merge_sort, bool>(8192);
  check_host_sort<radix_sort, __half, no_value>(8192);
  check_host_sort<merge_sort, float, no_value, descending>(8192);
  check_host_sort<radix_sort, float>(8192);
  check_host_sort<radix_sort, int, no_value, descending>(8192);
  check_host_sort<merge_sort, std::int64_t>(8192);
  check_host_sort<merge_sort, __int128_t, no_value, descending>(4096);
}

TEST_CASE("the library sorts with 4-byte values") {
  check_host_sort<merge_sort, std::int8_t, int, stable>(8192);
  check_host_sort<radix_sort, __nv_bfloat16, float, descending>(8192);
  check_host_sort<merge_sort, unsigned, int>(8192);
  check_host_sort<radix_sort, double, int>(8192);
  check_host_sort<merge_sort, __uint128_t, int, stable>(4096);
}

TEST_CASE("the library sorts with 8-byte values") {
  check_host_sort<radix_sort, std::uint8_t, indices_t>(8192);
  check_host_sort<merge_sort, level, blob<8>, stable>(8192);
  check_host_sort<radix_sort, float, indices_t>(8192);
  check_host_sort<merge_sort, std::uint64_t, double, stable, descending>(8192);
  check_host_sort<radix_sort, __int128_t, indices_t>(4096);
}

TEST_CASE("the library sorts by ranges of bits") {
  check_host_bits<float>(20'000, {{0, 0}, {23, 31}, {0, 32}, {3, 27}, {32, 32}, {20, 32}});
  check_host_bits<std::int64_t, descending>(20'000, {{60, 64}, {7, 50}, {0, 63}});
}

TEST_CASE("the library sorts segments") {
  check_layouts<float, no_value, stable, descending>(8192);
  check_layouts<int>(8192);
  check_layouts<std::int8_t, indices_t, stable>(8192);
  check_layouts<double, blob<8>, stable>(6144);
}

TEST_CASE("the library selects among keys of every width") {
  check_topk_roads<bool, indices_t, smallest>(32768, 2048);
  check_topk_roads<__half, no_value, unordered>(32768, 2048);
  check_topk_roads<float, blob<8>>(32768, 2048);
  check_topk_roads<std::int64_t, int, smallest, unordered>(32768, 1024);
  check_topk_roads<__uint128_t, indices_t>(32768, 512);
}
