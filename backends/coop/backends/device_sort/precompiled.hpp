// The sorts for code with no CUDA compiler: a provider erases a problem's types and calls into libcoop.a.
#pragma once

#include <cstddef>
#include <type_traits>

#include <coop/backends/device_team.hpp>
#include <coop/registry/families/segmented_sort.hpp>

namespace coop {
namespace detail {

/// A sort of any built-in key that is as wide as `Bits`. The members are as in `device_sort_problem`.
template <class Bits>
struct erased_sort {
  cudaStream_t stream;
  const void* keys_in;
  void* keys_out;
  const void* values_in;
  void* values_out;
  std::size_t value_bytes;  ///< 0, 4 or 8.
  device_count count;
  key_format<Bits> format;
  bit_range range;
  bool stable;
  bool is_segmented = false;  ///< If so, the rest is as in `segmented_sort_problem`.
  segment_layout<> layout{};
  void* spare_keys = nullptr;
  void* spare_values = nullptr;

  [[nodiscard]] std::size_t scratch_bytes() const;
  void run(std::byte* scratch) const;
};

template <class Value>
concept precompiled_value =
    std::is_same_v<Value, no_value> || ((sizeof(Value) == 4 || sizeof(Value) == 8) && alignof(Value) >= 4);

template <class Problem>
concept has_layout = requires(Problem problem) { problem.layout; };

template <class Problem>
concept has_plain_arrays = std::is_base_of_v<device_sort_problem<typename Problem::kind>, Problem> &&
                           (!has_layout<Problem> || std::is_same_v<decltype(Problem::layout), segment_layout<>>);

template <class Problem>
concept precompiled_problem = builtin_key<typename Problem::key_type> && coded_order<typename Problem::order_type> &&
                              precompiled_value<typename Problem::value_type> && has_plain_arrays<Problem>;

template <class Key, bool Descending>
constexpr bit_range bit_range_of(const builtin_order<Key, Descending>& /*order*/) {
  return {0, radix_bits<Key>};
}

template <class Order>
constexpr bit_range bit_range_of(const Order& order) {
  return {order.chosen.range.begin, order.chosen.range.end};
}

template <class Problem, class Key = typename Problem::key_type, class Bits = unsigned_of_size<sizeof(Key)>>
erased_sort<Bits> erase_sort(const Problem& problem) {
  erased_sort<Bits> call{.stream = problem.team.stream,
                         .keys_in = problem.keys_in,
                         .keys_out = problem.keys_out,
                         .values_in = problem.values_in,
                         .values_out = problem.values_out,
                         .value_bytes = Problem::has_values ? sizeof(typename Problem::value_type) : 0,
                         .count = problem.count,
                         .format = key_format<Bits>::template of<Key>(Problem::order_type::descending),
                         .range = bit_range_of(problem.order),
                         .stable = Problem::stable,
                         .is_segmented = has_layout<Problem>};
  if constexpr (has_layout<Problem>) call.layout = problem.layout;
  if constexpr (std::is_same_v<typename Problem::family, segmented_sort_family>) {
    call.spare_keys = problem.spare_keys;
    call.spare_values = problem.spare_values;
  }
  return call;
}

/// A provider whose `Eraser::erase(problem)` is a call into the library.
template <class Family, class Eraser>
struct erasing_provider {
  using family = Family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  /// Nothing else can serve plain C++, so a problem that the library lacks is reported here.
  template <class Problem>
  static constexpr bool serves = [] {
    static_assert(precompiled_problem<Problem>,
                  "coop: libcoop.a takes arrays of built-in keys in their own order, with values of 4 or 8 bytes. For "
                  "other keys, values, comparators or iterators, move this call to a .cu file");
    return precompiled_problem<Problem>;
  }();

  template <architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return Eraser::erase(problem).scratch_bytes();
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    Eraser::erase(problem).run(scratch);
  }
};

}  // namespace detail

namespace providers {

template <class Family>
struct precompiled_sort : detail::erasing_provider<Family, precompiled_sort<Family>> {
  template <class Problem>
  static auto erase(const Problem& problem) {
    return detail::erase_sort(problem);
  }
};

}  // namespace providers
}  // namespace coop
