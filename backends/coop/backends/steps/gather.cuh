// Moving items between the threads of a team, by position or by rank.
#pragma once

#include <coop/backends/steps/shared_tile.cuh>

namespace coop::detail {

/// `data[index]`, for an index that is known only at run time, without leaving the registers.
template <class T, int Items>
COOP_DEVICE T item_at(const thread_data<T, Items>& data, unsigned index) {
  T item = data[0];
  COOP_UNROLL
  for (unsigned other = 1; other < Items; ++other) item = other == index ? data[other] : item;
  return item;
}

/// With one item a lane, a gather is a shuffle. Lanes that have no scratch shuffle every item.
template <kernel_team Team, int Items>
inline constexpr bool gathers_by_shuffle = team_in_warp<Team> && (Items == 1 || !has_scratch<Team>);

/// Items pass through shared memory in slices no wider than a `Guide`, so that large values need no more scratch than
/// their keys do.
template <class Guide>
inline constexpr int slice_words = power_of_two_factor(4, words_in<Guide>);

template <kernel_team Team, int Items, class Guide>
inline constexpr cuda::std::size_t gather_bytes =
    gathers_by_shuffle<Team, Items> ? 0 : shared_tile<words<slice_words<Guide>>, Team, Items>::bytes();

/// The items at positions `sources` of the tile `data`. The scratch must be free, and is free again afterwards.
template <class Guide, kernel_team Team, class T, int Items, int Count>
COOP_DEVICE thread_data<T, Count> gather(const Team& team, const thread_data<T, Items>& data,
                                         const thread_data<int, Count>& sources, cuda::std::byte* scratch) {
  if constexpr (gathers_by_shuffle<Team, Items>) {
    return make_items<Count>([&](int index) {
      const auto source = static_cast<unsigned>(sources[index]);
      return item_at(make_items<Items>([&](int from) { return team.shuffle(data[from], source / Items); }),
                     source % Items);
    });
  } else {
    constexpr int width = power_of_two_factor(words_in<T>, slice_words<Guide>);
    using slices = pack<words<width>, words_in<T> / width>;
    const auto sliced = make_items<Items>([&](int index) { return from_words<slices>(to_words(data[index])); });
    thread_data<slices, Count> gathered;

    const shared_tile<words<width>, Team, Items> tile{team, scratch};
    COOP_UNROLL
    for (int slice = 0; slice < words_in<T> / width; ++slice) {
      tile.write_blocked(make_items<Items>([&](int index) { return sliced[index][slice]; }));
      team.sync();
      COOP_UNROLL
      for (int index = 0; index < Count; ++index) gathered[index][slice] = tile.read(sources[index]);
      team.sync();
    }
    return make_items<Count>([&](int index) { return from_bytes<T>(&gathered[index]); });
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
