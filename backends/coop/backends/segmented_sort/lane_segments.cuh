// Sorting short segments in parts of a warp, several segments at once.
#pragma once

#include <coop/backends/device_sort/range_list.cuh>
#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/steps/shared_tile.cuh>

namespace coop::detail {

/// A range that a warp can sort, in one word that shared memory broadcasts at once.
struct short_segment {
  static constexpr unsigned count_bits = 10;
  cuda::std::uint64_t both;

  COOP_DEVICE static short_segment of(const item_range& items) {
    return {(static_cast<cuda::std::uint64_t>(items.begin) << count_bits) + items.count};
  }
  [[nodiscard]] COOP_DEVICE int64_t begin() const { return static_cast<int64_t>(both >> count_bits); }
  [[nodiscard]] COOP_DEVICE int count() const { return static_cast<int>(both % (1U << count_bits)); }
};

/// A warp's tile holds one segment for each `Lanes` lanes. The whole warp moves it, so that neighbouring lanes access
/// neighbouring items however short the segments are.
template <class Kind, int Lanes, int Items, int BlockSize, architecture Arch>
class lane_sorter {
  using key = typename Kind::key_type;
  using value = typename Kind::value_type;
  using warp_team = lanes_team<warp_size, BlockSize>;
  using team = lanes_team<Lanes, BlockSize>;
  template <class T>
  using tile = vector_tile<T, warp_team, Items>;
  using sort_problem = merge_sort_problem<team, key, cuda::std::conditional_t<Kind::has_values, int, no_value>, Items,
                                          typename Kind::order_type, sort_traits{Kind::stable, true, Kind::has_values},
                                          typename Kind::registry>;
  static constexpr int capacity = Lanes * Items;
  static constexpr cuda::std::size_t team_bytes = aligned_for_scratch(step_bytes<sort_problem>);

 public:
  static constexpr int segments = warp_size / Lanes;
  static constexpr cuda::std::size_t warp_bytes =
      max_of(max_of(tile<key>::bytes(), tile<value>::bytes()), team_bytes* segments);

  /// `list` has `count` segments, of which this warp takes the first.
  COOP_DEVICE lane_sorter(const warp_team& warp, const short_segment* list, int count, cuda::std::byte* scratch)
      : warp_{warp}, list_{list}, count_{count}, scratch_{scratch} {}

  COOP_DEVICE void sort(const sort_places<Kind>& places, const typename Kind::order_type& order) const {
    const int own = warp_.rank() / Lanes;
    stage(places.input.keys);
    sort_problem sorted{team{warp_.thread}, cells<key>().read_blocked(), {}, order, segment(own).count()};
    if constexpr (Kind::has_values) sorted.values = blocked_positions<Items>(sorted.team);
    warp_.sync();
    delegate<Arch>(sorted, scratch_ + (own * team_bytes));
    warp_.sync();
    store(places.output.keys, sorted.keys);

    if constexpr (Kind::has_values) {
      if constexpr (sizeof(value) == 4 || sizeof(value) == 8) {
        if (places.input.values == nullptr) {
          store(places.output.values,
                make_items<Items>([&](int index) { return index_as<value>(sorted.values[index]); }));
          return;
        }
      }
      stage(places.input.values);
      const auto values = make_items<Items>([&](int index) {
        return cells<value>().read((own * capacity) + (sorted.is_valid(index) ? sorted.values[index] : 0));
      });
      warp_.sync();
      store(places.output.values, values);
    }
  }

 private:
  template <class T>
  [[nodiscard]] COOP_DEVICE tile<T> cells() const {
    return {warp_, scratch_};
  }

  [[nodiscard]] COOP_DEVICE short_segment segment(int index) const {
    return index < count_ ? list_[index] : short_segment{};
  }

  /// The place in memory of this lane's cell in a row of the tile.
  struct cell_place {
    int64_t position;
    bool is_used;
  };

  [[nodiscard]] COOP_DEVICE cell_place place_of(int row) const {
    const unsigned cell = (row * warp_size) + warp_.rank();
    const short_segment owner = segment(static_cast<int>(cell / capacity));
    return {owner.begin() + (cell % capacity), static_cast<int>(cell % capacity) < owner.count()};
  }

  template <class T>
  COOP_DEVICE void stage(const T* array) const {
    const wide_pointer<const T, Kind::policies::on(Arch).load_modifier> first{array};
    const auto rows = make_items<Items>([&](int row) -> T {
      const cell_place found = place_of(row);
      return found.is_used ? first[found.position] : zeroed<T>();
    });
    COOP_UNROLL
    for (int row = 0; row < Items; ++row) cells<T>().striped(row) = {{rows[row]}};
    warp_.sync();
  }

  template <class T>
  COOP_DEVICE void store(T* array, const thread_data<T, Items>& items) const {
    cells<T>().write_blocked(items);
    warp_.sync();
    const auto rows = make_items<Items>([&](int row) { return pack<T, 1>{cells<T>().striped(row)}[0]; });
    const auto places = make_items<Items>([&](int row) { return place_of(row); });
    warp_.sync();
    COOP_UNROLL
    for (int row = 0; row < Items; ++row) {
      if (places[row].is_used) wide_pointer<T>{array}[places[row].position] = rows[row];
    }
  }

  warp_team warp_;
  const short_segment* list_;
  int count_;
  cuda::std::byte* scratch_;
};

}  // namespace coop::detail
