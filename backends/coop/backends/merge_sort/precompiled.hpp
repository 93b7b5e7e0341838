// The merge sort for code with no CUDA compiler: it erases a problem's types and calls into libcoop.a.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <coop/backends/device_team.hpp>
#include <coop/registry/families/merge_sort.hpp>
#include <coop/registry/order.hpp>

namespace coop {
namespace detail {

/// A stable sort of any built-in key that is as wide as `Bits`. The members are as in `device_merge_sort_problem`.
template <class Bits>
struct erased_merge_sort {
  cudaStream_t stream;
  const void* keys_in;
  void* keys_out;
  const void* values_in;  ///< Null for positions.
  void* values_out;
  std::size_t value_bytes;  ///< 0, 4 or 8.
  std::int64_t count;
  key_format<Bits> format;

  [[nodiscard]] std::size_t scratch_bytes() const;
  void run(std::byte* scratch) const;
};

template <class T>
const void* erased_input(const T* data) {
  return data;
}
template <class T>
const void* erased_input(const data_or_positions<T>& input) {
  return input.data;
}

template <class Value>
concept precompiled_value =
    std::is_same_v<Value, no_value> || ((sizeof(Value) == 4 || sizeof(Value) == 8) && alignof(Value) >= 4);

template <class Problem>
concept precompiled_problem =
    coded_order<typename Problem::order_type> && precompiled_value<typename Problem::value_type> &&
    std::is_pointer_v<decltype(Problem::keys_out)> && std::is_pointer_v<decltype(Problem::values_out)> &&
    requires(const Problem& problem) {
      detail::erased_input(problem.keys_in);
      detail::erased_input(problem.values_in);
    };

}  // namespace detail

namespace providers {

struct precompiled_merge_sort {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  /// Nothing else can serve plain C++, so a problem that the library lacks is reported here.
  template <class Problem>
  static constexpr bool serves = [] {
    static_assert(detail::precompiled_problem<Problem>,
                  "coop: libcoop.a sorts arrays of built-in keys in their own order, with values of 4 or 8 bytes. For "
                  "other keys, values, comparators or iterators, move this call to a .cu file");
    return detail::precompiled_problem<Problem>;
  }();

  template <class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return erase(problem).scratch_bytes();
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    erase(problem).run(scratch);
  }

 private:
  template <class Problem>
  static detail::erased_merge_sort<typename Problem::order_type::code> erase(const Problem& problem) {
    return {.stream = problem.team.stream,
            .keys_in = problem.keys_in,
            .keys_out = problem.keys_out,
            .values_in = detail::erased_input(problem.values_in),
            .values_out = problem.values_out,
            .value_bytes = Problem::has_values ? sizeof(typename Problem::value_type) : 0,
            .count = problem.count,
            .format = problem.order.format()};
  }
};

}  // namespace providers
}  // namespace coop
