// Every sort in libcoop.a, from plain C++.
#include "support/host_sort.hpp"

using namespace test;
using coop::indices_t;
using coop::no_value;

TEST_CASE("the library sorts keys of every width and kind") {
  check_host_sort<bool>(4096);
  check_host_sort<__half, no_value, stable>(4096);
  check_host_sort<float, no_value, descending>(4096);
  check_host_sort<std::int64_t>(2048);
  check_host_sort<__int128_t, no_value, descending>(1024);
}

TEST_CASE("the library sorts with 4-byte values") {
  check_host_sort<std::int8_t, int, stable>(2048);
  check_host_sort<__nv_bfloat16, float, stable, descending>(2048);
  check_host_sort<unsigned, int>(2048);
  check_host_sort<double, int, stable>(2048);
  check_host_sort<__uint128_t, int, stable>(1024);
}

TEST_CASE("the library sorts with 8-byte values") {
  check_host_sort<std::uint8_t, indices_t, stable>(2048);
  check_host_sort<level, blob<8>, stable>(2048);
  check_host_sort<float, indices_t, stable>(2048);
  check_host_sort<std::uint64_t, double, stable, descending>(2048);
  check_host_sort<__int128_t, indices_t, stable>(1024);
}
