// The team of the whole GPU, and the resolution of its problems on the host.
#pragma once

#include <cstddef>

#include <coop/backends/hardware/runtime.hpp>
#include <coop/backends/hardware/target.hpp>
#include <coop/registry/registry.hpp>

#if defined(COOP_KERNELS)
#include <coop/backends/hardware/launch.cuh>
#endif

namespace coop {

/// The current GPU, as reached by code that was built for the `architecture_list` `Architectures`.
template <class Architectures>
struct device_team {
  static constexpr team_kind kind = team_kind::device;
  using architectures = Architectures;

  cudaStream_t stream;
};

/// Scratch that a provider for the device team receives is aligned to this many bytes.
inline constexpr std::size_t device_scratch_alignment = 256;

/// A problem's provider, ready to run. `run` enqueues the work, and never synchronises.
template <class Problem>
struct device_solution {
  std::size_t scratch_bytes = 0;
  void (*run)(Problem&, std::byte* scratch) = nullptr;
};

namespace detail {

template <architecture Arch, class Problem>
device_solution<Problem> solution_on(const Problem& problem) {
  using provider = provider_for<Problem, Arch>;
  if constexpr (cuda::std::is_same_v<provider, no_provider>) {
    return {};
  } else {
    return {provider::template scratch_bytes<Arch>(problem), &provider::template run<Arch, Problem>};
  }
}

#if defined(COOP_KERNELS)
template <class Problem, int Oldest, int... Newer>
device_solution<Problem> solution_among(const Problem& problem, architecture_list<Oldest, Newer...> /*list*/) {
  auto solution = solution_on<architecture{Oldest / 10}>(problem);
  if constexpr (sizeof...(Newer) > 0) {
    const architecture loaded = hardware::loaded_architecture<architecture_list<Oldest, Newer...>>();
    ((solution = architecture{Newer / 10} <= loaded ? solution_on<architecture{Newer / 10}>(problem) : solution), ...);
  }
  return solution;
}
#else
/// Plain C++ loads no code of its own, so its providers must serve every architecture.
template <class Problem>
device_solution<Problem> solution_among(const Problem& problem, architecture_list<> /*list*/) {
  return solution_on<architecture_range{}.first>(problem);
}
#endif

}  // namespace detail

/// Resolves a problem for the code that the driver loaded. Each architecture's provider is found at compile time.
template <problem Problem>
device_solution<Problem> solution_for(const Problem& problem) {
  return detail::solution_among(problem, typename Problem::team_type::architectures{});
}

}  // namespace coop
