// The rows of a top-k, whether of one width or segments, and how their results are written.
#pragma once

#include <coop/backends/device_sort/chain.cuh>
#include <coop/backends/hardware/faults.hpp>
#include <coop/backends/segmented_sort/segment_at.cuh>

namespace coop::detail {

struct topk_row {
  int64_t index;
  item_range items;
  int wanted;      ///< Its k, or its length if that is less.
  bool is_faulty;  ///< If so, it takes its road as if it wanted nothing, but is not padded.
};

/// The rows that a kernel takes, and how many each of its teams looks at in one step.
struct row_choice {
  int64_t shortest;
  int64_t longest;
  int batch;
};

template <class Layout>
struct topk_rows {
  Layout layout;
  int64_t extent;
  device_count k;
  hardware::fault_report fault;

  [[nodiscard]] COOP_DEVICE topk_row at(int64_t index) const {
    const item_range items =
        layout.is_rows ? item_range{index * layout.stride, layout.longest} : segment_at(layout, index, extent);
    const int64_t own_k = k.stored.first == nullptr ? k.bound : k.stored[index];
    if (items.count >= 0 && own_k >= 0 && own_k <= k.bound)
      return {index, items, static_cast<int>(min_of(own_k, items.count)), false};
    fault.send();
    return {index, items.count < 0 ? item_range{} : items, 0, true};
  }

  /// Calls `visit(row)` for this team's share of the chosen rows. Long ones often stand together, so a batch of those
  /// is `Spread`.
  template <bool Spread, class Team, class Visit>
  COOP_DEVICE void for_each(const Team& team, const row_choice& choice, Visit visit) const {
    constexpr int teams_in_block = Team::block_size / Team::size;
    const auto lanes = lanes_of<min_of(+Team::size, +warp_size)>(team);
    const int64_t teams = hardware::blocks_in_grid() * teams_in_block;
    const int64_t own_team = (int64_t{own_block()} * teams_in_block) + (team.thread / Team::size);
    const int64_t pitch = Spread ? teams : 1;
    COOP_NO_UNROLL
    for (int64_t first = Spread ? own_team : own_team * choice.batch; first < layout.count;
         first += teams * choice.batch) {
      const int64_t own = first + (lanes.rank() * pitch);
      const int64_t length = lanes.rank() < choice.batch && own < layout.count ? at(own).items.count : -1;
      auto chosen = hardware::lanes_where(lanes.mask(), choice.shortest <= length && length <= choice.longest);
      COOP_NO_UNROLL
      for (; chosen != 0; chosen &= chosen - 1) visit(at(first + (hardware::lowest_one(chosen) % lanes.size * pitch)));
    }
  }
};

template <class Items>
struct topk_results {
  using key = typename Items::key_type;
  using value = typename Items::value_type;

  mutable decltype(Items::keys_out) keys_out;
  mutable decltype(Items::values_in) values_in;
  mutable decltype(Items::values_out) values_out;
  bool values_are_positions;
  int64_t row_slots;

  /// `offset` is the item's position in its row.
  COOP_DEVICE void write(const topk_row& row, int64_t slot, const key& found, int64_t offset) const {
    write_key(row, slot, found);
    if constexpr (Items::has_values) {
      if (!write_position(row, slot, offset)) write_value(row, slot, values_in[row.items.begin + offset]);
    }
  }

  template <class Order>
  COOP_DEVICE void pad(const topk_row& row, int64_t slot, const Order& order) const {
    if constexpr (requires { order.last_number(); }) {
      write_key(row, slot, order.last_number());
    } else {
      write_key(row, slot, zeroed<key>());
    }
    if constexpr (Items::has_values) {
      if (!write_position(row, slot, -1)) write_value(row, slot, zeroed<value>());
    }
  }

  template <class Team, class Order>
  COOP_DEVICE void pad_from(const Team& team, const topk_row& row, int64_t first, const Order& order) const {
    if (row.is_faulty) return;
    COOP_NO_UNROLL
    for (int64_t slot = first + team.rank(); slot < row_slots; slot += Team::size) pad(row, slot, order);
  }

  template <class Reader>
  COOP_DEVICE void write_or_pad(const topk_row& row, int64_t slot, const Reader& reader,
                                const typename Reader::entry& one) const {
    const cuda::std::uint64_t offset = Reader::position_of(one) - row.items.begin;
    if (offset < static_cast<cuda::std::uint64_t>(row.items.count)) {
      write(row, slot, reader.key_of(one), static_cast<int64_t>(offset));
    } else {
      pad(row, slot, reader.order);
    }
  }

 private:
  COOP_DEVICE void write_key(const topk_row& row, int64_t slot, const key& found) const {
    if constexpr (cuda::std::is_pointer_v<decltype(keys_out)>) {
      if (keys_out == nullptr) return;
    }
    keys_out[(row.index * row_slots) + slot] = found;
  }

  COOP_DEVICE void write_value(const topk_row& row, int64_t slot, const value& found) const {
    values_out[(row.index * row_slots) + slot] = found;
  }

  [[nodiscard]] COOP_DEVICE bool write_position(const topk_row& row, int64_t slot, int64_t offset) const {
    if constexpr (cuda::std::is_integral_v<value>) {
      if (values_are_positions) write_value(row, slot, static_cast<value>(offset));
    }
    return values_are_positions;
  }
};

}  // namespace coop::detail
