// The patterns in which a team accesses a tile in memory.
#pragma once

#include <coop/backends/steps/rearrange.cuh>
#include <coop/registry/families/load_store.hpp>

namespace coop::detail {

/// Whether the problem's memory is an array of its items, so that it can be accessed in vectors.
template <class Problem>
concept plain_memory = cuda::std::is_same_v<typename Problem::iterator, typename Problem::value_type*> ||
                       cuda::std::is_same_v<typename Problem::iterator, const typename Problem::value_type*>;

/// Assigns memory to registers or scratch for a load, and the other way round for a store.
template <class Problem, class Near, class Far>
COOP_DEVICE void transfer_one(Near& near, Far&& far) {
  if constexpr (Problem::loads) {
    near = far;
  } else {
    far = near;
  }
}

template <arrangement In, class Problem>
COOP_DEVICE void transfer_singly(Problem& problem) {
  const auto first = position_of<In, Problem::items>(problem.team, 0);
  const auto step = In == arrangement::blocked ? 1 : problem.team.members();
  const auto own = problem.memory + (Problem::partial ? min_of(first, problem.valid_items) : first);
  COOP_UNROLL
  for (int index = 0; index < Problem::items; ++index) {
    if (Problem::partial && index * step >= problem.valid_items - first) continue;
    transfer_one<Problem>(problem.data[index], own[index * step]);
  }
}

/// The problem's memory as vectors of `Width` items, for which it may not be aligned.
template <int Width, plain_memory Problem>
COOP_DEVICE auto* vectors_in(const Problem& problem) {
  using vector = pack<typename Problem::value_type, Width>;
  using pointer = cuda::std::conditional_t<Problem::loads, const vector*, vector*>;
  return reinterpret_cast<pointer>(problem.memory);
}

template <class Vector>
COOP_DEVICE bool is_aligned(const Vector* vectors) {
  return reinterpret_cast<cuda::std::uintptr_t>(vectors) % alignof(Vector) == 0;
}

/// Each thread accesses its own items, in vectors if they are aligned and all valid.
template <plain_memory Problem>
COOP_DEVICE void transfer_in_vectors(Problem& problem) {
  using value = typename Problem::value_type;
  constexpr int width = vector_width<value>(Problem::items);
  constexpr int count = Problem::items / width;
  auto* vectors = vectors_in<width>(problem);
  const int rank = problem.team.rank();
  constexpr bool gains = alignof(pack<value, width>) > alignof(value);
  if (!gains || !is_aligned(vectors) || (Problem::partial && (rank + 1) * Problem::items > problem.valid_items)) {
    if constexpr (gains) hardware::keep_branch_apart();
    transfer_singly<arrangement::blocked>(problem);
    if constexpr (gains) hardware::keep_branch_apart();
    return;
  }
  vectors += rank * count;
  COOP_UNROLL
  for (int index = 0; index < count; ++index) {
    auto vector = pack_from<width>(problem.data, index * width);
    transfer_one<Problem>(vector, vectors[index]);
    COOP_UNROLL
    for (int part = 0; part < width; ++part) problem.data[(index * width) + part] = vector[part];
  }
}

/// Accesses memory striped, and rearranges the items by shuffle.
template <class Problem>
COOP_DEVICE void transfer_by_shuffle(Problem& problem) {
  constexpr arrangement from = Problem::loads ? arrangement::striped : arrangement::blocked;
  constexpr arrangement to = Problem::loads ? arrangement::blocked : arrangement::striped;
  if constexpr (Problem::loads) transfer_singly<from>(problem);
  rearrange_by_shuffle<from, to>(problem.team, problem.data, {});
  if constexpr (!Problem::loads) transfer_singly<to>(problem);
}

/// The share of a blocked problem that falls to `part`, a run of its team.
template <class Problem, kernel_team Part>
COOP_DEVICE auto share_of(const Problem& problem, const Part& part) {
  const auto first = (problem.team.rank() - part.rank()) * Problem::items;
  const auto skipped = Problem::partial ? min_of(first, problem.valid_items) : first;
  const auto valid = min_of<decltype(+first)>(problem.valid_items - skipped, part.members() * Problem::items);
  return transfer_problem<typename Problem::family, Part, typename Problem::value_type, Problem::items,
                          typename Problem::iterator, Problem::method, Problem::partial, typename Problem::registry>{
      part, problem.data, problem.memory + skipped, static_cast<int>(valid)};
}

}  // namespace coop::detail
