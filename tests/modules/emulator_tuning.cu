// Policies: how they compare and print, which one a call takes, and what each field changes.
#include <sstream>

#include "support/host_sort.hpp"

using coop::merge_sort_policy;
using coop::testing::buffer;
using namespace test;

namespace {

using policy = merge_sort_policy;
constexpr auto small = small_policy<policy, 4>;

template <auto Field, auto Value, policy Base = small>
constexpr policy with_field = [] {
  policy changed = Base;
  changed.*Field = Value;
  return changed;
}();

/// Enqueues nothing, and notes the policy that it was given.
struct policy_spy {
  using family = coop::merge_sort_family;
  static constexpr coop::team_kind teams = coop::team_kind::device;
  static constexpr coop::architecture_range architectures{};
  static inline merge_sort_policy seen;
  static inline coop::architecture seen_architecture;

  template <class Problem>
  static constexpr bool serves = true;

  template <coop::architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& /*problem*/) {
    return 0;
  }

  template <coop::architecture Arch, class Problem>
  static void run(Problem& /*problem*/, std::byte* /*scratch*/) {
    seen = Problem::policies::on(Arch);
    seen_architecture = Arch;
  }
};

template <class Device, class... Options>
merge_sort_policy policy_of_call(const Device& gpu, Options... options) {
  const buffer<int> keys{1};
  coop::merge_sort_keys(gpu, keys, keys, coop::use<coop::builtin::with<policy_spy>>, options...);
  return policy_spy::seen;
}

/// Notes the method of each load or store.
template <class Family>
struct method_spy : coop::providers::direct_transfer<Family> {
  static inline coop::transfer_method seen;

  template <coop::architecture Arch, class Problem>
  static void run(Problem& problem, cuda::std::byte* scratch) {
    seen = Problem::method;
    coop::providers::direct_transfer<Family>::template run<Arch>(problem, scratch);
  }
};

struct sort_history : coop::emulator::run_history {
  std::size_t scratch_bytes = 0;

  /// Of the first launch with this many threads, or 0.
  [[nodiscard]] unsigned blocks_with(unsigned threads) const {
    const auto found = std::ranges::find(launches, threads, [](const auto& launch) { return launch.threads.x; });
    return found == launches.end() ? 0 : found->blocks.x;
  }
};

/// Sorts 2,000 keys, and checks them.
template <merge_sort_policy Policy, class... Providers>
sort_history history_under() {
  using spies = coop::builtin::with<Providers..., method_spy<coop::load_family>, method_spy<coop::store_family>>;
  std::mt19937_64 random;
  const auto input = make_keys<unsigned>(pattern::uniform, 2000, random);
  const buffer<unsigned> keys{input};
  const auto sort = [&](auto... more) {
    coop::merge_sort_keys(coop::device{}, keys, keys, coop::tune<Policy>(), coop::use<spies>, more...);
  };
  sort_history made;
  sort(coop::scratch_size(made.scratch_bytes));
  coop::emulator::history = &made;
  sort();
  coop::emulator::history = nullptr;
  CHECK(fault_in_sort(input, keys.to_host(), make_values<coop::no_value>(input.size())) == "");
  return made;
}

}  // namespace

TEST_CASE("policies compare, and print as their initialisers") {
  STATIC_CHECK(small == with_field<&policy::merge_ways, 4>);
  STATIC_CHECK(small != with_field<&policy::most_digit_bits, 8>);
  STATIC_CHECK(small != with_field<&policy::threads_per_block, 64>);
  std::ostringstream text;
  text << small;
  CHECK(text.str().starts_with(
      "{.threads_per_block = 32, .items_per_thread = 4, .load_algorithm = coop::transfer_method::transposed, "
      ".load_modifier = coop::cache_hint::all_levels, "));
  CHECK(text.str().ends_with(", .merge_ways = 4, .most_digit_bits = 16}"));
}

TEST_CASE("a call takes its own policy, then its device's, then the default") {
  const coop::device gpu;
  constexpr auto other = with_field<&policy::merge_ways, 2>;
  const auto for_radix = [](coop::architecture arch) { return coop::default_radix_sort_policy<int>(arch); };
  const auto by_architecture = [](coop::architecture arch) {
    auto changed = coop::default_merge_sort_policy<int>(arch);
    changed.bucket_percent = static_cast<int>(arch) / 2;
    return changed;
  };

  const merge_sort_policy untuned = policy_of_call(gpu);
  CHECK(untuned == coop::default_merge_sort_policy<int>(policy_spy::seen_architecture));
  CHECK(policy_of_call(gpu, coop::tune(for_radix)) == untuned);
  CHECK(policy_of_call(gpu, coop::tune(for_radix, by_architecture)) == by_architecture(policy_spy::seen_architecture));
  const auto tuned = gpu.with(coop::tune<small>());
  CHECK(policy_of_call(tuned) == small);
  CHECK(policy_of_call(tuned, coop::tune(for_radix)) == small);
  CHECK(policy_of_call(tuned, coop::tune<other>()) == other);
  CHECK(policy_of_call(tuned.with(coop::tune(for_radix))) == small);
  CHECK(policy_of_call(tuned.with(coop::tune<other>())) == other);
}

TEST_CASE("the fields of a policy shape the kernels") {
  using coop::transfer_method;
  constexpr auto shaped = [] {
    policy changed = small;
    changed.threads_per_block = 64;
    changed.load_algorithm = transfer_method::vectorised;
    changed.store_algorithm = transfer_method::direct;
    changed.blocks_per_multiprocessor = 2;
    changed.binning_threads = 0;
    changed.partition_threads = 288;
    changed.partition_items = 3;
    changed.partition_blocks = 2;
    return changed;
  }();
  const sort_history history = history_under<shaped>();
  CHECK(method_spy<coop::load_family>::seen == transfer_method::vectorised);
  CHECK(method_spy<coop::store_family>::seen == transfer_method::direct);
  CHECK(history.launches.back().threads.x == 64);
  CHECK(history.launches.back().blocks.x == 2U * coop::hardware::multiprocessors());
  CHECK(history.blocks_with(288) == 3);
  CHECK(history.blocks_with(32) == 0);
  using table = coop::policy_table<policy, coop::architecture_list<900>, shaped>;
  STATIC_CHECK(coop::detail::partition_shape<table, coop::sm_90>::blocks == 2);

  constexpr auto streaming = with_field<&policy::load_modifier, coop::cache_hint::streaming>;
  const sort_history binned = history_under<with_field<&policy::binning_threads, 96, streaming>>();
  CHECK(binned.blocks_with(96) > 0);
  CHECK(binned.loads_by_hint[2] > 3 * 2000);
  CHECK(history.loads_by_hint[2] == 0);
}

TEST_CASE("the fields of a policy choose the passes") {
  const sort_history usual = history_under<small>();
  CHECK(history_under<with_field<&policy::items_per_thread, 63>>().launches.size() == 1);
  CHECK(history_under<with_field<&policy::most_buckets, 64>>().launches.size() < usual.launches.size());
  CHECK(history_under<with_field<&policy::bucket_percent, 30>>().scratch_bytes > usual.scratch_bytes);
  using merges = coop::providers::multiway_merge<>;
  CHECK(history_under<with_field<&policy::merge_ways, 2>, merges>().loads_by_hint[0] >=
        history_under<small, merges>().loads_by_hint[0] + 2000);
  CHECK(history_under<with_field<&policy::most_digit_bits, 32>>().launches.size() == 2 * sizeof(unsigned));
}
