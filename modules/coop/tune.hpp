// The option `tune`, which chooses the policies of host calls.
#pragma once

#include <coop/options.hpp>
#include <coop/registry/policy.hpp>

namespace coop {

/// A function object with no state, such as a lambda with no captures, from an architecture to a constant policy.
template <class Selector>
concept policy_selector = cuda::std::is_empty_v<Selector> && tuning_policy<decltype(Selector{}(sm_75))>;

template <class... Selectors>
struct tune_t {
  static constexpr option_kind kind = option_kind::tune;
};

namespace detail {

template <auto Policy>
struct constant_selector {
  constexpr auto operator()(architecture /*arch*/) const { return Policy; }
};

/// The first selector for `Family`.
template <class Family, class First, class... Rest>
constexpr auto first_selector(tune_t<First, Rest...> /*selectors*/) {
  if constexpr (cuda::std::is_same_v<typename decltype(First{}(sm_75))::family, Family>) {
    return First{};
  } else {
    return first_selector<Family>(tune_t<Rest...>{});
  }
}

template <class... First, class... Second>
constexpr tune_t<First..., Second...> joined(tune_t<First...> /*first*/, tune_t<Second...> /*second*/) {
  return {};
}

/// The selector of a call: its own, its device's, or else `Default`.
template <class Family, class Default, class Device, class... Options>
using selector_in = decltype(first_selector<Family>(joined(
    joined(option_type<option_kind::tune, Options..., tune_t<>>{}, typename Device::tuning{}), tune_t<Default>{})));

}  // namespace detail

/// Each call takes the first selector for its family, and passes over the others.
template <class... Selectors>
constexpr tune_t<Selectors...> tune(Selectors... /*selectors*/) {
  static_assert(!(tuning_policy<Selectors> || ...),
                "coop: a policy shapes kernels, so it must be a template argument: write coop::tune<policy>()");
  static_assert(((tuning_policy<Selectors> || policy_selector<Selectors>) && ...),
                "coop: a selector has no state or captures, takes a coop::architecture, and returns a policy");
  return {};
}

/// The same policies on every architecture.
template <auto First, auto... Rest>
constexpr auto tune() {
  return tune(detail::constant_selector<First>{}, detail::constant_selector<Rest>{}...);
}

}  // namespace coop
