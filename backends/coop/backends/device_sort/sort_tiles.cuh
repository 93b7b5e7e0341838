// Finishing a sort: each block takes a range that fits its tile, and sorts it with the registry's block sort.
#pragma once

#include <coop/backends/device_sort/chain.cuh>
#include <coop/backends/device_sort/tile_list.cuh>
#include <coop/backends/merge_sort/comparison_sort.cuh>
#include <coop/backends/steps/delegate.cuh>

namespace coop::detail {

template <class Policies, architecture Arch>
struct tile_shape {
  static constexpr auto policy = Policies::on(Arch);
  static constexpr int threads = policy.threads_per_block;
  static constexpr int items = policy.items_per_thread;
  static constexpr int size = threads * items;
  static constexpr cache_hint hint = policy.load_modifier;
  using team = block_team<threads>;
  using striped = strided_share<items, threads>;

  /// For a kernel that does not spill with `registers` for each thread.
  COOP_HOST_DEVICE static constexpr int blocks_for(int registers, cuda::std::size_t shared_bytes) {
    const int wanted = policy.blocks_per_multiprocessor;
    return resident_limit<Arch>(wanted != 0 ? wanted : 65536 / (registers * threads), threads, shared_bytes);
  }
};

/// Calls `sort(block, tile)` for this block's share of a list, but only copies the tiles that are sorted already.
template <class Shape, class Key, class Value, class Sort>
COOP_DEVICE void for_unsorted_tiles(const tile_list& tiles, const item_places<Key, Value>& places, Sort sort) {
  constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;
  follow_chain();
  const int count = tiles.tile_count();
  for_block_share<Shape>(count, [&](const auto& block, int index) {
    const auto step = static_cast<int>(hardware::blocks_in_grid());
    const listed_tile tile = tiles.tile(index);
    const auto from = places.from(tile.from);
    if (has_values && from.values != nullptr) prefetch<Shape::size>(block, from.values + tile.begin, tile.count);
    if (index + step < count) {
      const listed_tile next = tiles.tile(index + step);
      prefetch<Shape::size>(block, places.from(next.from).keys + next.begin, next.count);
    }
    if (tile.task != tile_task::copy_to_output) {
      sort(block, tile);
      return;
    }
    const auto to = places.to(tile.to());
    COOP_NO_UNROLL
    for (strided_share<4, Shape::threads> share{block.rank(), tile.count}; share.has(0);
         share.own = share.position(4)) {
      share.store(to.keys + tile.begin, share.template load<Shape::hint>(from.keys + tile.begin));
      if constexpr (has_values) {
        share.store(to.values + tile.begin,
                    share.template load_values<Shape::hint>(from.values, tile.begin, tile.first_index));
      }
    }
  });
}

template <class Kind, architecture Arch>
class tile_sorter : public tile_shape<typename Kind::policies, Arch> {
  using shape = tile_shape<typename Kind::policies, Arch>;
  using team = typename shape::team;
  using key = typename Kind::key_type;
  using value = typename Kind::value_type;
  static constexpr int items = shape::items;

  /// Positions stand in for the values, which then need no registers during the sort.
  using sort_problem = merge_sort_problem<team, key, cuda::std::conditional_t<Kind::has_values, int, no_value>, items,
                                          typename Kind::order_type, sort_traits{Kind::stable, true, Kind::has_values},
                                          typename Kind::registry>;

  static constexpr bool has_long_codes = coded_order<typename Kind::order_type> && sizeof(key) > 8;
  static constexpr bool is_light =
      !Kind::has_values && sizeof(key) <= sizeof(word) && (!Kind::stable || sortable_as_codes<sort_problem>);

  /// Only a plain pointer can be accessed in vectors.
  template <class T, transfer_method Method, cache_hint Hint = cache_hint::all_levels>
  using iterator = cuda::std::conditional_t<Method == transfer_method::vectorised && Hint == cache_hint::all_levels, T*,
                                            wide_pointer<T, Hint>>;
  static constexpr transfer_method load_method = shape::policy.load_algorithm;
  static constexpr transfer_method store_method = shape::policy.store_algorithm;
  using load_problem = transfer_problem<load_family, team, key, items, iterator<const key, load_method, shape::hint>,
                                        load_method, true, typename Kind::registry>;
  template <class T>
  using store_problem = transfer_problem<store_family, team, T, items, iterator<T, store_method>, store_method, true,
                                         typename Kind::registry>;

 public:
  static constexpr cuda::std::size_t shared_bytes =
      max_of(max_of(max_of(step_bytes<load_problem>, step_bytes<sort_problem>), step_bytes<store_problem<key>>),
             Kind::has_values ? max_of(sizeof(value) * shape::size, step_bytes<store_problem<value>>) : 0);

  static constexpr int blocks = shape::blocks_for(is_light ? 64 : has_long_codes ? 256 : 128, shared_bytes);
  using provider = provider_for<sort_problem, Arch, step_scratch_limit<sort_problem>>;

  COOP_DEVICE static void finish(const team& block, const listed_tile& tile, const sort_places<Kind>& places,
                                 const typename Kind::order_type& order) {
    const typename shape::striped share{block.rank(), tile.count};
    const auto from = places.from(tile.from);
    const auto to = places.to(tile.to());
    cuda::std::byte* scratch = hardware::dynamic_shared();
    load_problem loaded{block, make_items<items>([](int /*index*/) { return zeroed<key>(); }),
                        typename load_problem::iterator{from.keys + tile.begin}, tile.count};
    delegate<Arch>(loaded, scratch);
    sort_problem sorted{block, loaded.data, {}, order, tile.count};
    if constexpr (Kind::has_values) sorted.values = blocked_positions<items>(block);
    delegate<Arch>(sorted, scratch);

    if constexpr (Kind::has_values) {
      const auto values = share.template load_values<shape::hint>(from.values, tile.begin, tile.first_index);
      store(block, to.keys + tile.begin, sorted.keys, tile.count);
      auto* cells = reinterpret_cast<pack<value, 1>*>(scratch);
      share.for_each([&](int index, int position) { cells[position] = {{values[index]}}; });
      block.sync();
      const auto followers = make_items<items>(
          [&](int index) { return pack<value, 1>{cells[sorted.is_valid(index) ? sorted.values[index] : 0]}[0]; });
      block.sync();
      store(block, to.values + tile.begin, followers, tile.count);
    } else {
      store(block, to.keys + tile.begin, sorted.keys, tile.count);
    }
  }

 private:
  template <class T>
  COOP_DEVICE static void store(const team& block, T* first, const thread_data<T, items>& data, int count) {
    store_problem<T> stored{block, data, typename store_problem<T>::iterator{first}, count};
    delegate<Arch>(stored, hardware::dynamic_shared());
  }
};

template <class Kind>
using own_tile_sorter = tile_sorter<Kind, kernel_architecture<Kind>()>;

template <class Kind>
__global__ void __launch_bounds__(own_tile_sorter<Kind>::threads, own_tile_sorter<Kind>::blocks)
    sort_tiles(tile_list tiles, sort_places<Kind> places, typename Kind::order_type order) {
  for_unsorted_tiles<own_tile_sorter<Kind>>(tiles, places, [&](const auto& block, const listed_tile& tile) {
    own_tile_sorter<Kind>::finish(block, tile, places, order);
  });
}

}  // namespace coop::detail
