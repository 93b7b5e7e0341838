// Rows that fit a group's registers go to the registry's top-k for that group.
#pragma once

#include <coop/backends/device_topk/rows.cuh>
#include <coop/backends/steps/delegate.cuh>
#include <coop/registry/families/topk.hpp>

namespace coop::detail {

template <int Threads, int Items, int MostK>
struct group_shape {
  static constexpr int threads = max_of(Threads, 128);
  static constexpr int team_threads = Threads;
  static constexpr int items = Items;
  static constexpr int longest = Threads * Items;
  static constexpr int most_k = MostK;
};

template <class Group, class Items>
class row_selector : public Group {
  using key = typename Items::key_type;
  using keys_type = decltype(Items::keys_in);
  static constexpr int results = ceil_div(Group::most_k, Group::team_threads);

 public:
  using team = cuda::std::conditional_t<(Group::team_threads > warp_size), block_team<Group::threads>,
                                        lanes_team<min_of(+Group::team_threads, +warp_size), Group::threads>>;

 private:
  /// With more items, each lane would load from a cache line of its own.
  static constexpr auto method = Group::items > 16 ? transfer_method::transposed : transfer_method::any;
  using load_problem =
      transfer_problem<load_family, team, key, Group::items, keys_type, method, true, typename Items::registry>;
  using select_problem = topk_problem<team, key, int, Group::items, typename Items::order_type,
                                      topk_traits{Group::most_k, results, true, true, true}, typename Items::registry>;
  static constexpr cuda::std::size_t team_bytes =
      aligned_for_scratch(max_of(step_bytes<load_problem>, step_bytes<select_problem>));

 public:
  static constexpr cuda::std::size_t shared_bytes = team_bytes * (Group::threads / Group::team_threads);

  template <architecture Arch>
  COOP_DEVICE static void select(const topk_row& row, keys_type keys, const typename Items::order_type& order,
                                 const topk_results<Items>& out) {
    const team members{hardware::known_only_now(hardware::thread_index().x)};
    out.pad_from(members, row, row.wanted, order);
    if (row.wanted == 0) return;
    cuda::std::byte* scratch = hardware::dynamic_shared() + (members.thread / team::size * team_bytes);
    const auto count = static_cast<int>(row.items.count);
    load_problem loaded{members, make_items<Group::items>([](int /*item*/) { return zeroed<key>(); }),
                        keys + row.items.begin, count};
    delegate<Arch>(loaded, scratch);
    select_problem best{members, loaded.data, blocked_positions<Group::items>(members), order, count, row.wanted};
    delegate<Arch>(best, scratch);
    COOP_UNROLL
    for (int item = 0; item < results; ++item) {
      const int slot = (members.rank() * results) + item;
      // A broken comparator may yield any position of the tile.
      if (slot < row.wanted) out.write(row, slot, best.best_keys[item], min_of(best.best_values[item], count - 1));
    }
  }
};

template <class Group, class Items, class Layout>
__global__ void __launch_bounds__(Group::threads)
    select_in_groups(topk_rows<Layout> rows, row_choice choice, decltype(Items::keys_in) keys,
                     typename Items::order_type order, topk_results<Items> results) {
  using selector = row_selector<Group, Items>;
  follow_chain();
  rows.template for_each<false>(typename selector::team{hardware::thread_index().x}, choice, [&](const topk_row& row) {
    selector::template select<kernel_architecture<Items>()>(row, keys, order, results);
  });
}

}  // namespace coop::detail
