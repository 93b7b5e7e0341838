// Merge sort on every kind and size of group, with even and odd numbers of items.
#include "support/group_sort.cuh"

using namespace test;
using coop::indices_t;
using coop::no_value;

TEST_CASE("one thread sorts") {
  check_sort<thread, 1, unsigned>();
  check_sort<thread, 13, float, no_value, descending>();
  check_sort<thread, 6, int, indices_t, stable, partial>();
  check_sort<thread, 5, unsigned, double, opaque, stable, descending>();
}

TEST_CASE("lanes sort keys") {
  check_sort<lanes<1>, 3, int>();
  check_sort<lanes<2>, 1, int>();
  check_sort<lanes<2>, 9, unsigned>();
  check_sort<lanes<4>, 6, float, no_value, partial>();
  check_sort<lanes<8>, 1, std::uint64_t>();
  check_sort<lanes<8>, 7, unsigned, no_value, descending>();
  check_sort<lanes<16>, 3, unsigned, no_value, opaque>();
  check_sort<warp, 1, float>();
  check_sort<warp, 2, unsigned, no_value, opaque, partial>();
  check_sort<warp, 16, int>();
  check_sort<lanes<2>, 37, unsigned>();
}

TEST_CASE("lanes sort pairs") {
  check_sort<lanes<8>, 1, unsigned, int>();
  check_sort<lanes<4>, 3, float, int, stable, partial>();
  check_sort<lanes<8>, 4, std::uint64_t, int, partial>();
  check_sort<lanes<16>, 5, float, indices_t, stable, descending>();
  check_sort<warp, 1, std::int64_t, std::int64_t, stable>();
  check_sort<warp, 1, unsigned, int, opaque, stable, partial>();
  check_sort<warp, 2, unsigned, int>();
  check_sort<warp, 3, unsigned, int, opaque>();
  check_sort<warp, 4, unsigned, short, opaque, stable>();
  check_sort<warp, 7, unsigned, int, opaque, stable, partial>();
  check_sort<lanes<4>, 6, unsigned, double, opaque, partial>();
  check_sort<lanes<2>, 17, unsigned, no_value, opaque, stable>();
}

TEST_CASE("a warp made without its block sorts") {
  check_sort<lone_warp, 3, float, int, stable, partial>();
  check_sort<lone_warp, 2, unsigned, no_value, opaque, partial>();
  check_sort<lone_warp, 2, std::uint64_t, blob<12>>();
}

TEST_CASE("blocks sort keys") {
  check_sort<block<1>, 4, int>();
  check_sort<block<16>, 2, std::uint64_t>();
  check_sort<block<64>, 1, unsigned>();
  check_sort<block<64>, 8, float, no_value, descending, partial>();
  check_sort<block<128>, 11, unsigned>();
  check_sort<block<128>, 6, unsigned, no_value, opaque>();
  check_sort<block<128>, 4, unsigned, no_value, opaque, stable, partial>();
  check_sort<block<128>, 3, unsigned, no_value, opaque, partial>();
  check_sort<block<256>, 16, int>();
  check_sort<block<256>, 2, int, no_value, partial>();
  check_sort<block<1024>, 2, unsigned>();
}

TEST_CASE("blocks sort pairs") {
  check_sort<block<64>, 1, unsigned, int, stable>();
  check_sort<block<64>, 2, double, indices_t, stable, partial>();
  check_sort<block<128>, 3, unsigned, int, opaque>();
  check_sort<block<64>, 4, unsigned, double, opaque, stable, descending, partial>();
  check_sort<block<256>, 8, float, int, stable, descending>();
  check_sort<block<512>, 3, std::uint64_t, int, partial>();
}

TEST_CASE("blocks of any size sort") {
  check_sort<block<7>, 3, float, indices_t, stable, partial>();
  check_sort<block<40>, 2, unsigned, int, opaque, stable>();
  check_sort<block<96>, 5, int>();
  check_sort<block<35>, 3, unsigned, int, opaque, partial>();
  check_sort<block<192>, 4, unsigned, no_value, partial>();
}
