// any_of and its kin, the shuffles and invoke_one, on every kind of group.
#include "support/trial.cuh"

using coop::testing::buffer;
using namespace test;

namespace {

constexpr int empty = -7;

struct vote {
  static constexpr int items = 6;
  const bool* flags;
  int* answers;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const auto held = coop::load<items>(group, flags + own.first);
    const auto valid = coop::valid_items(own.valid);
    const auto number = [](cuda::std::optional<bool> answer) { return answer ? static_cast<int>(*answer) : empty; };
    const int found[items] = {number(coop::any_of(group, held)),
                              number(coop::all_of(group, held, valid)),
                              number(coop::none_of(group, held, valid)),
                              number(coop::any_of(coop::broadcasted, group, held, valid)),
                              number(coop::all_of(coop::broadcasted, group, held)),
                              number(coop::none_of(coop::broadcasted, group, held[0]))};
    coop::store(group, answers + own.first, found, coop::direct);
  }
};

struct pass {
  static constexpr int items = 6;
  const long long* sources;
  long long* answers;
  int* calls;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const long long source = sources[own.first + group.rank()];
    const long long held = own.first + group.rank();
    const short pair[2] = {1, static_cast<short>(group.rank())};
    const auto pairs = coop::shuffle_down(group, pair, 1);
    const auto count = [&](int step) { return calls[own.first] += step; };
    const auto counted = coop::invoke_one(group, count, 1);
    const long long found[items] = {coop::shuffle(group, held, source).value_or(+empty),
                                    coop::shuffle_up(group, held, source).value_or(+empty),
                                    coop::shuffle_down(group, held, static_cast<unsigned>(source)).value_or(+empty),
                                    pairs ? (*pairs)[1] : empty,
                                    counted.value_or(+empty),
                                    coop::invoke_one(coop::broadcasted, group, count, 10)};
    coop::store(group, answers + own.first, found, coop::direct);
  }
};

struct counting_equals {
  int wanted;
  int* calls;

  __device__ bool operator()(int number) const {
    atomicAdd(calls, 1);
    return number == wanted;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("any_of, all_of and none_of answer on rank 0, or on every member", "", TEST_CARVINGS) {
  for_trials<TestType, vote::items>([](auto& trial) {
    std::vector<bool> flags(trial.items);
    for (const tile& own : trial.tiles) {
      std::fill_n(flags.begin() + own.first, own.size, trial.random() % 2 == 0);
      if (trial.random() % 3 != 0) flags[own.first + (trial.random() % own.size)].flip();
    }
    const buffer<bool> device_flags{flags};
    const buffer<int> answers(trial.items);
    trial.run(vote{device_flags.data(), answers.data()});

    const auto found = answers.to_host();
    for (const tile& own : trial.tiles) {
      const auto set = [&](int count) { return std::ranges::count(slice(flags, own.first, count), true); };
      bool any_first = false;
      for (int index = 0; index < own.size; index += vote::items) any_first = any_first || flags[own.first + index];
      const std::vector<bool> truths{set(own.size) > 0,  set(own.valid) == own.valid, set(own.valid) == 0,
                                     set(own.valid) > 0, set(own.size) == own.size,   !any_first};
      std::vector<int> expected(own.size);
      for (int index = 0; index < own.size; ++index) {
        expected[index] =
            index >= vote::items && index % vote::items < 3 ? empty : static_cast<int>(truths[index % vote::items]);
      }
      REQUIRE(slice(found, own.first, own.size) == expected);
    }
  });
}

TEMPLATE_TEST_CASE("shuffles are empty out of range, and invoke_one calls once", "", TEST_CARVINGS) {
  for_trials<TestType, pass::items>([](auto& trial) {
    std::vector<long long> sources(trial.items);
    for (const tile& own : trial.tiles) {
      const int threads = own.size / pass::items;
      for (int rank = 0; rank < threads; ++rank) {
        // Some would be in range if they were narrowed first.
        const long long wrap = trial.random() % 8 == 0 ? 1LL << 32 : 0;
        sources[own.first + rank] = static_cast<long long>(trial.random() % (threads + 4)) - 2 + wrap;
      }
    }
    const buffer<long long> device_sources{sources};
    const buffer<long long> answers(trial.items);
    const buffer<int> calls{std::vector(trial.items, 0)};
    trial.run(pass{device_sources.data(), answers.data(), calls.data()});

    const auto found = answers.to_host();
    for (const tile& own : trial.tiles) {
      const int threads = own.size / pass::items;
      const auto at = [&](long long rank, int base) { return rank >= 0 && rank < threads ? base + rank : empty; };
      std::vector<long long> expected;
      for (long long rank = 0; rank < threads; ++rank) {
        const long long source = sources[own.first + rank];
        expected.insert(expected.end(), {at(source, own.first), at(rank - source, own.first),
                                         at(rank + static_cast<unsigned>(source), own.first), at(rank + 1, 0),
                                         rank == 0 ? 1 : empty, 11});
      }
      REQUIRE(slice(found, own.first, own.size) == expected);
    }
  });
}

TEST_CASE("the host searches any items with a predicate, in dirty scratch, and stops early") {
  skip_without_gpu();
  constexpr int count = coop::testing::on_emulator ? 200'000 : 30'000'000;
  std::vector<int> numbers(count);
  std::ranges::iota(numbers, 0);
  const buffer<int> items{numbers};
  const buffer<std::byte> scratch{1000};
  const auto calls_to_find = [&](const auto& range, int wanted, bool expected) {
    const buffer<bool> result{1};
    const buffer<int> calls{std::vector{0}};
    coop::any_of(coop::device{}, range, result, counting_equals{wanted, calls.data()}, coop::scratch(scratch.span()));
    CHECK(result.to_host()[0] == expected);
    return calls.to_host()[0];
  };
  CHECK(calls_to_find(items, -1, false) == count);
  CHECK(calls_to_find(items.span().subspan(1), 0, false) == count - 1);
  CHECK(calls_to_find(items, count / 4, true) < count / 4 * 3);
  const auto backwards = coop::counted(cuda::std::reverse_iterator{items.end()}, count);
  CHECK(calls_to_find(backwards, -1, false) == count);
  CHECK(calls_to_find(backwards, 0, true) <= count);
}
