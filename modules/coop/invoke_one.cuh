// Calling a function once for a whole group.
#pragma once

#include <coop/shuffle.cuh>

namespace coop {

/// Calls `function(arguments...)` on the thread at rank 0, and does not sync. A result comes in an optional that is
/// engaged on that thread. Non-members may call it, and do nothing.
template <kernel_group Group, class Function, class... Arguments>
COOP_DEVICE auto invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  const auto call = [&] { return function(cuda::std::forward<Arguments>(arguments)...); };
  using result = decltype(call());
  const bool is_chosen = group.rank(in_threads) == 0;
  if constexpr (cuda::std::is_void_v<result>) {
    if (is_chosen) call();
  } else {
    return is_chosen ? cuda::std::optional<result>{call()} : cuda::std::nullopt;
  }
}

/// The same, but every member waits for the call, sees what it wrote, and gets its result.
template <kernel_group Group, class Function, class... Arguments>
COOP_DEVICE auto invoke_one(broadcasted_t /*tag*/, const Group& group, Function&& function, Arguments&&... arguments) {
  const auto call = [&] { return function(cuda::std::forward<Arguments>(arguments)...); };
  using result = decltype(call());
  const auto team = group.team();
  if constexpr (cuda::std::is_void_v<result>) {
    if (team.rank() == 0) call();
    team.sync();
  } else {
    static_assert(item<result>, "coop: a broadcasted result must be trivially copyable");
    shuffle_problem<typename Group::team_type, result, builtin> problem{
        team, team.rank() == 0 ? call() : detail::zeroed<result>(), 0};
    if constexpr (team_in_warp<typename Group::team_type>) team.sync();
    solve(problem);
    return problem.value;
  }
}

}  // namespace coop
