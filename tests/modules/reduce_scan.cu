// reduce and the scans, on every kind of group.
#include <climits>

#include "support/trial.cuh"

using coop::testing::buffer;
using namespace test;

namespace {

/// A run of positions. Joining runs is associative, has no identity, and tells if it meets any but two neighbours.
template <class Number>
struct run {
  Number begin;
  Number end;

  bool operator==(const run&) const = default;
};

struct join {
  int* faults;
  int limit;

  template <class Run>
  __device__ Run operator()(const Run& left, const Run& right) const {
    if (left.end != right.begin || right.end > limit) atomicAdd(faults, 1);
    return {left.begin, right.end};
  }
};

/// Each tile is scanned as the continuation of the one before.
template <class Run>
struct running_prefix {
  Run so_far;

  __device__ Run operator()(const Run& total) {
    const Run before = so_far;
    so_far.begin -= total.end - total.begin;
    return before;
  }
};

template <class Run, int Items>
struct join_runs {
  static constexpr int results = 7;
  Run* out;
  int stride;
  int* faults;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    using number = decltype(Run::begin);
    Run runs[Items];
    for (int index = 0; index < Items; ++index) {
      const auto position = static_cast<number>((group.rank() * Items) + index);
      runs[index] = {position, static_cast<number>(position + 1)};
    }
    const join all{faults, own.size};
    const join some{faults, own.valid};
    const auto valid = coop::valid_items(own.valid);
    const Run none{-9, -9};
    const auto put = [&](int result, const auto& data) {
      coop::store(group, out + (result * stride) + own.first, data, coop::direct);
    };

    Run total = none;
    put(0, coop::inclusive_scan(group, runs, all));
    put(1, coop::exclusive_scan(group, runs, some, coop::valid_items(own.valid, none), coop::initial(Run{-3, 0}),
                                coop::aggregate(total)));
    running_prefix<Run> prefix{{-1, 0}};
    static_cast<void>(coop::exclusive_scan(group, runs, some, coop::prefix(prefix), valid));
    put(2, coop::inclusive_scan(group, runs, all, coop::prefix(prefix)));
    put(3, total);
    put(4, coop::reduce(group, runs, all).value_or(none));
    put(5, coop::reduce(coop::broadcasted, group, runs, some, valid).value_or(none));
    put(6, coop::reduce(coop::broadcasted, group, runs, some, valid, coop::initial(Run{-3, 0})));
  }
};

template <class Carving, class Number, int Items>
void check_joins() {
  using run_type = run<Number>;
  using body = join_runs<run_type, Items>;
  for_trials<Carving, Items>([](auto& trial) {
    const buffer<run_type> out(body::results * trial.items);
    const buffer<int> faults{std::vector{0}};
    trial.run(body{out.data(), trial.items, faults.data()});
    REQUIRE(faults.to_host()[0] == 0);

    const auto found = out.to_host();
    for (const tile& own : trial.tiles) {
      const auto from = [](int begin, int end) {
        return run_type{static_cast<Number>(begin), static_cast<Number>(end)};
      };
      const run_type none = from(-9, -9);
      const auto expect = [&](int result, int count, auto at) {
        std::vector<run_type> expected(count);
        for (int index = 0; index < count; ++index) expected[index] = at(index);
        CAPTURE(result, own.size, own.valid);
        REQUIRE(slice(found, (result * trial.items) + own.first, count) == expected);
      };
      const int threads = own.size / Items;
      expect(0, own.size, [&](int index) { return from(0, index + 1); });
      expect(1, own.size, [&](int index) { return index < own.valid ? from(-3, index) : none; });
      expect(2, own.size, [&](int index) { return from(-1 - own.valid, index + 1); });
      expect(3, threads, [&](int /*rank*/) { return from(0, own.valid); });
      expect(4, threads, [&](int rank) { return rank == 0 ? from(0, own.size) : none; });
      expect(5, threads, [&](int /*rank*/) { return own.valid > 0 ? from(0, own.valid) : none; });
      expect(6, threads, [&](int /*rank*/) { return from(-3, own.valid); });
    }
  });
}

/// The standard operators, which take roads of their own.
struct combine_numbers {
  static constexpr int results = 9;
  const long long* numbers;
  long long* out;
  int stride;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const long long wide = coop::load<1>(group, numbers + own.first);
    const auto narrow = static_cast<int>(wide);
    const auto valid = coop::valid_items(own.valid);
    const auto all = coop::broadcasted;
    const long long found[results] = {
        coop::reduce(all, group, wide),
        coop::reduce(group, narrow, valid).value_or(1),
        coop::reduce(all, group, narrow, cuda::minimum<>{}, valid, coop::initial(INT_MAX)),
        coop::reduce(all, group, static_cast<signed char>(wide), cuda::maximum<>{}),
        static_cast<long long>(coop::reduce(all, group, static_cast<float>(narrow % 100))),
        coop::reduce(all, group, narrow < 0),
        coop::reduce(all, group, wide, cuda::std::bit_xor<>{}),
        coop::exclusive_scan(group, narrow)[0],
        coop::exclusive_scan(group, narrow, cuda::maximum<>{})[0]};
    for (int result = 0; result < results; ++result) out[(result * stride) + own.first + group.rank()] = found[result];
  }
};

template <class Operator>
__global__ void widen(long long* out, Operator wide_sum) {
  const coop::this_block<64> block;
  const int large[2] = {INT_MAX, INT_MAX};
  __shared__ coop::temp_storage_for<coop::reduce_problem_for<coop::this_block<64>, long long>,
                                    coop::scan_problem_for<coop::this_block<64>, float>>
      storage;
  long long total = 0;
  static_cast<void>(coop::inclusive_scan(block, large, coop::aggregate(total)));
  const long long found[] = {
      coop::reduce(coop::broadcasted, block, large, coop::initial(0LL), storage),
      coop::reduce(coop::broadcasted, block, large, cuda::std::plus<long long>{}),
      coop::reduce(coop::broadcasted, block, large, wide_sum),
      total,
      coop::inclusive_scan(block, 1, coop::prefix([](auto /*total*/) { return 1LL << 40; }))[0],
      static_cast<long long>(coop::inclusive_scan(block, 0.5F, coop::initial(0), storage)[0]),
      coop::reduce(coop::broadcasted, block, true, [](auto left, auto right) { return left + right; })};
  if (block.rank() == 63) coop::store(coop::this_thread{}, out, found);
}

__global__ void scan_flags(bool* all_before, bool* any_before) {
  const coop::this_block<64> block;
  coop::store(block, all_before, coop::exclusive_scan(block, block.rank() != 40, cuda::std::logical_and<>{}));
  coop::store(block, any_before, coop::exclusive_scan(block, block.rank() == 40, cuda::std::logical_or<>{}));
}

void launch_widen(long long* out) {
  const auto wide_sum = [] __device__(long long left, long long right) { return left + right; };
  coop::testing::launch(widen<decltype(wide_sum)>, 1, 64, out, wide_sum);
}

}  // namespace

TEMPLATE_TEST_CASE("reduce and scan keep the order, and combine only valid items", "", TEST_CARVINGS) {
  check_joins<TestType, int, 3>();
}

TEMPLATE_TEST_CASE("reduce and scan take single, narrow and wide items", "", whole_warp, whole_block<16>,
                   whole_block<256>, whole_block<1024>) {
  if constexpr (TestType::block_threads < 1024) check_joins<TestType, short, 1>();
  check_joins<TestType, long long, 1>();
}

TEMPLATE_TEST_CASE("the standard operators agree with the standard library's", "", TEST_CARVINGS) {
  for_trials<TestType, 1>([](auto& trial) {
    const auto numbers = trial.fill([&](int /*index*/) { return static_cast<long long>(trial.random()) >> 12; });
    const buffer<long long> device_numbers{numbers};
    const buffer<long long> out(combine_numbers::results * trial.items);
    trial.run(combine_numbers{device_numbers.data(), out.data(), trial.items});

    const auto found = out.to_host();
    for (const tile& own : trial.tiles) {
      const auto fold = [&](int count, long long start, auto step) {
        return std::accumulate(numbers.begin() + own.first, numbers.begin() + own.first + count, start, step);
      };
      const auto narrow = [](long long number) -> long long { return static_cast<int>(number); };
      for (int rank = 0; rank < own.size; ++rank) {
        const std::vector<long long> expected{
            fold(own.size, 0, std::plus{}),
            rank == 0 && own.valid > 0 ? narrow(fold(own.valid, 0, std::plus{})) : 1,
            fold(own.valid, INT_MAX, [&](long long least, long long next) { return std::min(least, narrow(next)); }),
            fold(own.size, -128,
                 [](long long most, long long next) { return std::max(most, ((next + 128) & 255) - 128); }),
            fold(own.size, 0, [&](long long sum, long long next) { return sum + (narrow(next) % 100); }),
            fold(own.size, 0, [&](long long count, long long next) { return count + (narrow(next) < 0 ? 1 : 0); }),
            fold(own.size, 0, std::bit_xor{}),
            narrow(fold(rank, 0, std::plus{})),
            fold(rank, INT_MIN, [&](long long most, long long next) { return std::max(most, narrow(next)); })};
        std::vector<long long> given(expected.size());
        for (int result = 0; result < std::ssize(given); ++result)
          given[result] = found[(result * trial.items) + own.first + rank];
        REQUIRE(given == expected);
      }
    }
  });
}

TEST_CASE("an initial number, an operator, an aggregate and a prefix widen the items, and never narrow them") {
  skip_without_gpu();
  const buffer<long long> out{7};
  launch_widen(out.data());
  constexpr long long sum = 128LL * INT_MAX;
  CHECK(out.to_host() == std::vector{sum, sum, sum, sum, (1LL << 40) + 64, 32LL, 64LL});
}

TEST_CASE("exclusive scans of flags start from the identities of logical_and and logical_or") {
  skip_without_gpu();
  const buffer<bool> all_before{64};
  const buffer<bool> any_before{64};
  coop::testing::launch(scan_flags, 1, 64, all_before.data(), any_before.data());
  std::vector<bool> expected(64);
  std::fill_n(expected.begin(), 41, true);
  CHECK(all_before.to_host() == expected);
  expected.flip();
  CHECK(any_before.to_host() == expected);
}
