#pragma once

#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/steps/rearrange.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop {
namespace detail {

template <class Key, class Value>
struct key_and_value {
  Key key;
  Value value;
};

/// Sorts a range of bits as a key of its own, which the real key follows like a value.
template <class Problem>
class bit_sort {
  using team = typename Problem::team_type;
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  static constexpr int items = Problem::items;
  static constexpr radix_sort_traits traits = Problem::traits;

  using key_bits = typename Problem::key_bits;
  static constexpr bool is_whole_key = key_bits::is_whole_key;
  static constexpr bool is_long = key_bits::is_long;
  using code = cuda::std::conditional_t<is_whole_key, key, typename key_bits::number>;
  using order =
      cuda::std::conditional_t<is_long, comparator_order<natural_less, traits.descending>,
                               builtin_order<cuda::std::conditional_t<is_long, word, code>, traits.descending>>;
  using follower =
      cuda::std::conditional_t<is_whole_key, value,
                               cuda::std::conditional_t<Problem::has_values, key_and_value<key, value>, key>>;
  using sort_problem = merge_sort_problem<team, code, follower, items, order,
                                          sort_traits{true, traits.partial, is_whole_key&& traits.values_are_positions},
                                          typename Problem::registry>;

  template <class T>
  using striping =
      exchange_problem<team, T, items, arrangement::blocked, arrangement::striped, typename Problem::registry>;

 public:
  static constexpr cuda::std::size_t scratch_bytes = max_of(
      step_bytes<sort_problem>, !traits.striped ? 0 : max_of(step_bytes<striping<key>>, step_bytes<striping<value>>));

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    sort_problem sorted{problem.team,
                        make_items<items>([&](int index) { return code_of(problem, index); }),
                        make_items<items>([&](int index) { return follower_of(problem, index); }),
                        {},
                        problem.valid_items};
    delegate<Arch>(sorted, scratch);
    if constexpr (is_whole_key) {
      problem.keys = sorted.keys;
      problem.values = sorted.values;
    } else if constexpr (Problem::has_values) {
      problem.keys = make_items<items>([&](int index) { return sorted.values[index].key; });
      problem.values = make_items<items>([&](int index) { return sorted.values[index].value; });
    } else {
      problem.keys = sorted.values;
    }
    if constexpr (traits.striped) stripe<Arch>(problem.team, problem.keys, scratch);
    if constexpr (traits.striped && Problem::has_values) stripe<Arch>(problem.team, problem.values, scratch);
  }

 private:
  COOP_DEVICE static code code_of(const Problem& problem, int index) {
    if constexpr (is_whole_key) {
      return problem.keys[index];
    } else {
      return key_bits{problem.range}.of(problem.keys[index]);
    }
  }

  COOP_DEVICE static follower follower_of(const Problem& problem, int index) {
    if constexpr (is_whole_key) {
      return problem.values[index];
    } else if constexpr (Problem::has_values) {
      return {problem.keys[index], problem.values[index]};
    } else {
      return problem.keys[index];
    }
  }

  template <architecture Arch, class T>
  COOP_DEVICE static void stripe(const team& members, thread_data<T, items>& data, cuda::std::byte* scratch) {
    striping<T> striped{members, data, {}};
    delegate<Arch>(striped, scratch);
    data = striped.data;
  }
};

}  // namespace detail

namespace providers {

/// Within one kernel, the registry's stable merge sort beats more than a few passes over digits.
struct sorted_bits {
  using family = radix_sort_family;
  static constexpr team_kind teams = teams_in_warp | teams_across_warps | team_kind::cluster;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::bit_sort<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::bit_sort<Problem>::template run<Arch>(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
