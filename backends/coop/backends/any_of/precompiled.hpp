// any_of for code with no CUDA compiler: it calls into libcoop.a.
#pragma once

#include <cstddef>
#include <type_traits>

#include <coop/backends/device_team.hpp>
#include <coop/registry/families/any_of.hpp>

namespace coop {
namespace detail {

using flag_search = device_any_of_problem<device_team<architecture_list<>>, const bool*, is_set, registry<>>;

std::size_t flag_search_bytes(const flag_search& search);
void run_flag_search(const flag_search& search, std::byte* scratch);

/// The same search, by another team or in another registry.
template <class To, class From>
To restated_search(const From& from) {
  return {{from.team.stream}, from.items, from.count, {}, from.wanted, from.inverted, from.result};
}

}  // namespace detail

namespace providers {

struct precompiled_any_of {
  using family = any_of_family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  /// Nothing else can serve plain C++, so a problem that the library lacks is reported here.
  template <class Problem>
  static constexpr bool serves = [] {
    constexpr bool is_built =
        std::is_same_v<decltype(Problem::items), const bool*> && std::is_same_v<decltype(Problem::predicate), is_set>;
    static_assert(
        is_built,
        "coop: libcoop.a searches arrays of bool. For a predicate or an iterator, move this call to a .cu file");
    return is_built;
  }();

  template <architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return detail::flag_search_bytes(detail::restated_search<detail::flag_search>(problem));
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    detail::run_flag_search(detail::restated_search<detail::flag_search>(problem), scratch);
  }
};

}  // namespace providers
}  // namespace coop
