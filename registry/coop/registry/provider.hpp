// What a problem and a provider are, and whether the one suits the other.
#pragma once

#include <cuda/std/concepts>
#include <cuda/std/cstddef>

#include <coop/registry/architecture.hpp>
#include <coop/registry/team.hpp>

namespace coop {

/// One call, described: its type says what is asked of whom, and its members are the arguments.
template <class Problem>
concept problem = any_team<typename Problem::team_type> && requires {
  typename Problem::family;
  typename Problem::registry;
};

/// Scratch that a provider receives inside a kernel is aligned to this many bytes.
inline constexpr cuda::std::size_t scratch_alignment = 16;
inline constexpr cuda::std::size_t unlimited_scratch = ~cuda::std::size_t{0};

namespace detail {

template <class Provider>
concept names_family = requires { typename Provider::family; };

template <class Provider>
concept names_teams = requires { team_kind{Provider::teams}; };

template <class Provider>
concept names_architectures = requires { Provider::architectures.contains(sm_75); };

}  // namespace detail

/// An implementation of one family. For each problem of its family and teams it also has:
///
///     template <class Problem> static constexpr bool serves;
///     template <class Problem> static constexpr std::size_t scratch_bytes;  // for one grain, in a kernel
///     template <architecture Arch, class Problem> static void run(Problem& problem, std::byte* scratch);
template <class Provider>
concept provider =
    detail::names_family<Provider> && detail::names_teams<Provider> && detail::names_architectures<Provider>;

/// Whether a provider serves a problem and, if not, the first reason why.
enum class verdict : unsigned char {
  serves,
  other_family,
  other_team,
  other_architecture,
  declines_problem,
  needs_more_scratch,
};

namespace detail {

/// A provider that declares `kept_layout<Problem>` may still be reading its scratch when it returns. That is safe, and
/// saves a sync, if the next to use the scratch is the same team with the same layout.
template <class Provider, class Problem>
concept keeps_scratch = requires { typename Provider::template kept_layout<Problem>; };

/// What a provider says to a problem, before the architecture and the scratch at hand are known.
struct offer {
  verdict on_problem;
  architecture_range architectures;
  cuda::std::size_t scratch_bytes;

  [[nodiscard]] COOP_HOST_DEVICE constexpr verdict judge(architecture arch, cuda::std::size_t scratch_limit) const {
    if (on_problem == verdict::other_family || on_problem == verdict::other_team) return on_problem;
    if (!architectures.contains(arch)) return verdict::other_architecture;
    if (on_problem != verdict::serves) return on_problem;
    return scratch_bytes <= scratch_limit ? verdict::serves : verdict::needs_more_scratch;
  }
};

template <provider Provider, problem Problem>
COOP_HOST_DEVICE constexpr offer offer_of() {
  constexpr architecture_range architectures = Provider::architectures;
  if constexpr (!cuda::std::is_same_v<typename Provider::family, typename Problem::family>) {
    return {verdict::other_family, architectures, 0};
  } else if constexpr (!includes(Provider::teams, Problem::team_type::kind)) {
    return {verdict::other_team, architectures, 0};
  } else if constexpr (!Provider::template serves<Problem>) {
    return {verdict::declines_problem, architectures, 0};
  } else if constexpr (kernel_team<typename Problem::team_type>) {
    return {verdict::serves, architectures, Provider::template scratch_bytes<Problem>};
  } else {
    return {verdict::serves, architectures, 0};
  }
}

}  // namespace detail
}  // namespace coop
