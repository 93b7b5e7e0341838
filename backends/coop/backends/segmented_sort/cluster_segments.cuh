// Sorting a segment of several tiles in a cluster, with the registry's sort for that.
#pragma once

#include <coop/backends/device_sort/sort_tiles.cuh>

namespace coop::detail {

/// How many blocks the clusters have. Before sm_90 there are none.
template <class Policies>
COOP_HOST_DEVICE constexpr int blocks_in_cluster_on(architecture arch) {
  return arch < sm_90 ? 1 : Policies::on(arch).cluster_blocks;
}

template <class Kind, class Policies, architecture Arch>
class cluster_sorter : public tile_shape<typename Kind::policies, Arch> {
  using shape = tile_shape<typename Kind::policies, Arch>;

 public:
  static constexpr int cluster_blocks = blocks_in_cluster_on<Policies>(Arch);

 private:
  using team = blocks_team<cluster_reach<shape::threads>, cluster_blocks * shape::threads, true>;
  using sort_problem =
      merge_sort_problem<team, typename Kind::key_type, typename Kind::value_type, shape::items,
                         typename Kind::order_type, sort_traits{Kind::stable, true}, typename Kind::registry>;

 public:
  static constexpr cuda::std::size_t shared_bytes = step_bytes<sort_problem>;

  COOP_DEVICE static void sort(const tile_list& tiles, const sort_places<Kind>& places,
                               const typename Kind::order_type& order) {
    const int count = tiles.tile_count();
    const int clusters = static_cast<int>(hardware::blocks_in_grid()) / cluster_blocks;
    COOP_NO_UNROLL
    for (int index = own_block() / cluster_blocks; index < count; index += clusters) {
      const team cluster{hardware::known_only_now(hardware::thread_index().x), hardware::rank_in_cluster(),
                         cluster_blocks, shared_bytes};
      const listed_tile tile = tiles.tile(index);
      const strided_share<shape::items, 1> share{cluster.rank() * shape::items, tile.count};
      sort_problem sorted{cluster, share.template load<shape::hint>(places.input.keys + tile.begin),
                          share.template load_values<shape::hint>(places.input.values, tile.begin, 0), order,
                          tile.count};
      delegate<Arch>(sorted, hardware::dynamic_shared());
      share.store(places.output.keys + tile.begin, sorted.keys);
      if constexpr (Kind::has_values) share.store(places.output.values + tile.begin, sorted.values);
    }
  }
};

template <class Kind, class Policies>
__global__ void __launch_bounds__((tile_shape<typename Kind::policies, kernel_architecture<Kind>()>::threads), 1)
    sort_in_clusters(tile_list tiles, sort_places<Kind> places, typename Kind::order_type order) {
  follow_chain();
  constexpr architecture arch = kernel_architecture<Kind>();
  if constexpr (blocks_in_cluster_on<Policies>(arch) > 1)
    cluster_sorter<Kind, Policies, arch>::sort(tiles, places, order);
}

}  // namespace coop::detail
