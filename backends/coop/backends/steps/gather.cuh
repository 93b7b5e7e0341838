// Moving items between the threads of a team, by position or by rank.
#pragma once

#include <coop/backends/steps/shared_tile.cuh>

namespace coop::detail {

/// With one item a lane, a gather is a shuffle.
template <kernel_team Team, int Items>
inline constexpr bool gathers_by_shuffle = team_in_warp<Team> && Items == 1;

/// Items pass through shared memory in slices no wider than a `Guide`, so that large values need no more scratch than
/// their keys do.
template <class Guide>
inline constexpr int slice_words = power_of_two_factor(4, words_in<Guide>);

template <kernel_team Team, int Items, class Guide>
inline constexpr cuda::std::size_t gather_bytes =
    gathers_by_shuffle<Team, Items> ? 0 : shared_tile<words<slice_words<Guide>>, Team, Items>::bytes();

/// The items at positions `sources` of the tile `data`. The scratch must be free, and is free again afterwards.
template <class Guide, kernel_team Team, class T, int Items>
COOP_DEVICE thread_data<T, Items> gather(const Team& team, const thread_data<T, Items>& data,
                                         const thread_data<int, Items>& sources, cuda::std::byte* scratch) {
  if constexpr (gathers_by_shuffle<Team, Items>) {
    return {{team.shuffle(data[0], sources[0])}};
  } else {
    constexpr int width = power_of_two_factor(words_in<T>, slice_words<Guide>);
    using slices = pack<words<width>, words_in<T> / width>;
    auto sliced = make_items<Items>([&](int index) { return from_words<slices>(to_words(data[index])); });

    const shared_tile<words<width>, Team, Items> tile{team, scratch};
    COOP_UNROLL
    for (int slice = 0; slice < words_in<T> / width; ++slice) {
      tile.write_blocked(make_items<Items>([&](int index) { return sliced[index][slice]; }));
      team.sync();
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) sliced[index][slice] = tile.read(sources[index]);
      team.sync();
    }
    return make_items<Items>([&](int index) { return from_bytes<T>(&sliced[index]); });
  }
}

template <kernel_team Team, class T>
inline constexpr cuda::std::size_t from_rank_bytes = team_in_warp<Team> ? 0 : shared_tile<T, Team, 1>::bytes();

/// The value of the member at rank `source`. A team beyond a warp must sync before it uses the scratch again.
template <kernel_team Team, class T>
COOP_DEVICE T from_rank(const Team& team, const T& value, int source, cuda::std::byte* scratch) {
  if constexpr (!team_in_warp<Team>) {
    const shared_tile<T, Team, 1> tile{team, scratch};
    tile.write_blocked({{value}});
    team.sync();
    return tile.read(source);
  } else {
    return team.shuffle(value, source);
  }
}

}  // namespace coop::detail
