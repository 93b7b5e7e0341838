// Solving a smaller problem as one step of a provider, with whichever provider the registry has for it.
#pragma once

#include <coop/registry/registry.hpp>

namespace coop::detail {

/// A step gets the provider that it would as a call of its own or, if that lacks scratch, with a `temp_storage`.
template <problem Problem>
inline constexpr cuda::std::size_t step_scratch_limit =
    cuda::std::is_same_v<first_serving_t<Problem, sm_75, automatic_scratch_limit<Problem>>, no_provider>
        ? unlimited_scratch
        : automatic_scratch_limit<Problem>;

template <problem Problem>
inline constexpr cuda::std::size_t step_bytes =
    team_scratch_bytes<Problem>(typename Problem::registry{}, step_scratch_limit<Problem>);

/// The scratch must be free, and is free again afterwards.
template <architecture Arch, problem Problem>
COOP_DEVICE void delegate(Problem& problem, cuda::std::byte* scratch) {
  using provider = provider_for<Problem, Arch, step_scratch_limit<Problem>>;
  provider::template run<Arch>(problem, scratch);
  if constexpr (keeps_scratch<provider, Problem> && step_bytes<Problem> > 0) problem.team.sync();
}

}  // namespace coop::detail
