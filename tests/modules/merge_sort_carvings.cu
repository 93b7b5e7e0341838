// Merge sort on groups of run-time sizes, of scattered lanes, of warps and of blocks.
#include "support/keyed_trial.cuh"

using coop::no_value;
using coop::testing::buffer;
using namespace test;

namespace {

template <int Items, class Key, class Value, class... Options>
struct sort_own_tile {
  Key* keys;
  stored_value<Value>* values;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    sort_in_place<Items, Value, Options...>(group, keys + own.first, values + own.first, own.valid);
  }
};

template <class Carving, int Items, class Key, class Value = no_value, class... Options>
void check_sorts() {
  INFO(__PRETTY_FUNCTION__);
  using value = stored_value<Value>;
  for_trials<Carving, Items>([](auto& trial) {
    const auto keys = keys_for<Key>(trial);
    const buffer<Key> device_keys{keys};
    const buffer<value> device_values{values_for<value>(trial)};
    trial.run(sort_own_tile<Items, Key, Value, Options...>{device_keys.data(), device_values.data()});

    const auto sorted_keys = device_keys.to_host();
    const auto sorted_values = device_values.to_host();
    for (const tile& own : trial.tiles) {
      CAPTURE(own.first, own.size, own.valid);
      REQUIRE(fault_in_sort<Options...>(slice(keys, own.first, valid_in<Options...>(own)), sorted_keys, sorted_values,
                                        own.first) == "");
    }
  });
}

}  // namespace

TEMPLATE_TEST_CASE("every kind of group sorts", "", five_lanes, scattered_lanes, warp_pairs, warp_triples, any_warps,
                   any_threads, cluster_of_three, some_cluster_blocks) {
  check_sorts<TestType, 4, float, no_value, descending>();
  check_sorts<TestType, 3, float, coop::indices_t, stable, partial>();
  check_sorts<TestType, 2, unsigned, int, opaque, partial>();
}

TEST_CASE("odd groups sort single items, large keys and heavy values") {
  check_sorts<scattered_lanes, 1, std::uint64_t, double, stable>();
  check_sorts<five_lanes, 5, unsigned, no_value, opaque, stable, partial>();
  check_sorts<warp_pairs, 3, unsigned, no_value, opaque, partial>();
  check_sorts<any_threads, 1, blob<36>, int, stable, partial>();
  check_sorts<any_warps, 5, unsigned, double, opaque, stable, partial>();
  check_sorts<whole_cluster<128, 4, 4>, 2, std::uint64_t, blob<12>, stable>();
}
