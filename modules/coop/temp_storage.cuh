// Explicit scratch for the operations of a kernel.
#pragma once

#include <coop/backends/solve.cuh>
#include <coop/options.hpp>

namespace coop {

/// One area of shared memory for a whole block, passed as an option. Each group uses the part that falls to its
/// threads, so siblings and successive operations can all be given the same one.
template <cuda::std::size_t Bytes>
struct temp_storage {
  static constexpr option_kind kind = option_kind::temp_storage;
  static constexpr cuda::std::size_t size = Bytes / scratch_alignment * scratch_alignment;

  alignas(scratch_alignment) cuda::std::byte bytes[Bytes == 0 ? 1 : Bytes];
};

namespace detail {

template <class... Problems>
COOP_HOST_DEVICE constexpr cuda::std::size_t largest_scratch() {
  cuda::std::size_t bytes = 0;
  ((bytes = max_of(bytes, block_scratch_bytes<Problems>)), ...);
  return bytes;
}

}  // namespace detail

/// The storage with which each of these problems gets its best provider.
template <problem... Problems>
using temp_storage_for = temp_storage<detail::largest_scratch<Problems...>()>;

/// The `T` that lies `offset` bytes into the block's dynamic shared memory. It traps if the launch gave too little.
template <class T>
COOP_DEVICE T& dynamic_shared(cuda::std::size_t offset = 0) {
  const cuda::std::size_t bytes = hardware::dynamic_shared_bytes();
  if (offset > bytes || sizeof(T) > bytes - offset || offset % alignof(T) != 0) {
    hardware::trap("coop: dynamic_shared is misaligned, or reaches past the dynamic shared memory of this launch");
  }
  return *reinterpret_cast<T*>(hardware::dynamic_shared() + offset);
}

namespace detail {

/// Solves a problem in the `temp_storage` among the options, or else with automatic scratch.
template <class Problem, class... Options>
COOP_DEVICE void solve_with(Problem& problem, Options&... options) {
  if constexpr (option_set<Options...>::template has<option_kind::temp_storage>) {
    using team = typename Problem::team_type;
    static_assert(team::block_size != unknown_block_size || team::size == 1,
                  "coop: a temp_storage is divided among a block's groups, so make the warp from its block: "
                  "coop::this_warp warp{block}");
    static_assert(team::kind != team_kind::grid,
                  "coop: blocks of a grid cannot work together in shared memory, so they take no temp_storage");
    auto& storage = find_option<option_kind::temp_storage>(options...);
    solve<option_type<option_kind::temp_storage, Options...>::size>(problem, storage.bytes);
  } else {
    solve(problem);
  }
}

}  // namespace detail
}  // namespace coop
