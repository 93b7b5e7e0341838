// Changing which positions of a tile each thread holds.
#pragma once

#include <coop/backends/steps/shared_tile.cuh>
#include <coop/registry/families/exchange.hpp>

namespace coop::detail {

/// The position that this thread's item `index` stands for, unless it is ranked.
template <arrangement In, int Items, kernel_team Team>
COOP_DEVICE position_in<Team> position_of(const Team& team, int index) {
  return In == arrangement::blocked ? (team.rank() * Items) + index : (index * team.members()) + team.rank();
}

/// Ranks are often nearly in order. A gap of one bank in every line keeps single blocked items apart.
template <arrangement From, class T, kernel_team Team, int Items, int Bank = max_of<int>(sizeof(word) / sizeof(T), 1)>
using rearranging_tile =
    cuda::std::conditional_t<From == arrangement::ranked && Items % 2 == 0 && sizeof(T) <= 16,
                             padded_tile<T, Team, Items, warp_size * Bank / power_of_two_factor(words_in<T>, 4), Bank>,
                             vector_tile<T, Team, Items>>;

/// The scratch must be free, and is free again afterwards.
template <arrangement From, arrangement To, kernel_team Team, class T, int Items>
COOP_DEVICE void rearrange_in_scratch(const Team& team, thread_data<T, Items>& data,
                                      const thread_data<int, Items>& ranks, cuda::std::byte* scratch) {
  const rearranging_tile<From, T, Team, Items> tile{team, scratch};
  if constexpr (From == arrangement::blocked) {
    tile.write_blocked(data);
  } else {
    // Another block may not have started, or may still be using its scratch.
    if constexpr (team_across_blocks<Team>) team.sync();
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if constexpr (From == arrangement::striped) {
        tile.striped(index) = {{data[index]}};
      } else {
        tile.write(ranks[index], data[index]);
      }
    }
  }
  team.sync();
  if constexpr (To == arrangement::blocked) {
    data = tile.read_blocked();
  } else {
    data = make_items<Items>([&](int index) { return pack<T, 1>{tile.striped(index)}[0]; });
  }
  team.sync();
}

/// The same with no scratch, at a price that grows with the square of the items.
template <arrangement From, arrangement To, team_in_warp Team, class T, int Items>
COOP_DEVICE void rearrange_by_shuffle(const Team& team, thread_data<T, Items>& data,
                                      const thread_data<int, Items>& ranks) {
  const thread_data<T, Items> given = data;
  const auto for_items = [](auto visit) {
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) visit(index);
  };
  if constexpr (From == arrangement::ranked) {
    // Only its holder knows where an item goes, so each is shown to all.
    COOP_NO_UNROLL
    for (int source = 0; source < team.members(); ++source) {
      for_items([&](int from) {
        const int position = team.shuffle(ranks[from], source);
        const T item = team.shuffle(given[from], source);
        for_items([&](int to) { data[to] = position == position_of<To, Items>(team, to) ? item : data[to]; });
      });
    }
  } else {
    for_items([&](int to) {
      const int position = position_of<To, Items>(team, to);
      const int source = From == arrangement::blocked ? position / Items : position % team.members();
      const int source_index = From == arrangement::blocked ? position % Items : position / team.members();
      for_items([&](int from) {
        const T item = team.shuffle(given[from], source);
        data[to] = from == source_index ? item : data[to];
      });
    });
  }
}

}  // namespace coop::detail
