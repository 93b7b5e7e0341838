// Merge sort on every kind of key and value. Each pattern of keys includes the type's zeros, NaNs and extremes.
#include <variant>

#include "support/group_sort.cuh"

using namespace test;
using coop::indices_t;
using coop::no_value;

TEST_CASE("narrow integers sort") {
  check_sort<lanes<8>, 4, bool, indices_t, stable>();
  check_sort<block<64>, 3, bool, no_value, descending, partial>();
  check_sort<warp, 2, std::int8_t, char, stable, descending, partial>();
  check_sort<thread, 7, std::uint16_t>();
  check_sort<block<64>, 2, level, indices_t, stable>();
}

TEST_CASE("wide integers sort") {
  check_sort<warp, 3, std::int64_t, no_value, descending>();
  check_sort<lanes<4>, 2, __uint128_t, indices_t, stable>();
  check_sort<block<64>, 2, __int128_t, no_value, partial>();
}

TEST_CASE("floats sort with equal zeros and NaNs last, and keep their bits") {
  check_sort<thread, 4, float, no_value, stable>();
  check_sort<warp, 4, float, no_value, stable>();
  check_sort<lanes<8>, 1, double, indices_t, stable, descending>();
  check_sort<block<64>, 3, double>();
  check_sort<block<128>, 8, float, indices_t, partial>();
  check_sort<warp, 2, __half, indices_t, stable>();
  check_sort<lanes<8>, 2, __half>();
  check_sort<block<64>, 2, __nv_bfloat16, no_value, stable, descending, partial>();
}

TEST_CASE("aggregates sort field by field") {
  check_sort<thread, 3, reading, no_value, descending>();
  check_sort<lanes<8>, 2, reading, indices_t, stable>();
  check_sort<block<64>, 2, reading, no_value, partial>();
}

TEST_CASE("values of an empty type leave the keys alone") {
  check_sort<lone_warp, 2, unsigned, std::monostate, opaque, stable, partial>();
  check_sort<block<64>, 2, int, std::monostate>();
}

TEST_CASE("large keys sort") {
  check_sort<block<64>, 1, blob<20>, int, stable>();
  check_sort<lanes<8>, 2, blob<40>, indices_t, stable, partial>();
  check_sort<block<96>, 2, blob<48>, double, stable, descending>();
  check_sort<block<32>, 1, blob<1024>, no_value, stable, partial>();
}

TEST_CASE("large values move with their keys") {
  check_sort<thread, 3, int, blob<384>>();
  check_sort<lanes<4>, 1, int, blob<384>, stable>();
  check_sort<block<64>, 2, int, blob<384>, partial>();
  check_sort<warp, 2, std::uint64_t, blob<24>, opaque>();
}
