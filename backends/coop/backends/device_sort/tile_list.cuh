// Ranges that each fit a block's tile.
#pragma once

#include <coop/backends/device_sort/range_list.cuh>

namespace coop::detail {

enum class tile_task : unsigned char { sort_to_output, sort_to_spare, copy_to_output };

struct listed_tile {
  int64_t begin;
  int64_t first_index;  ///< How far into its range it is.
  int count;
  place from;
  tile_task task;

  [[nodiscard]] COOP_DEVICE place to() const { return task == tile_task::sort_to_spare ? place::spare : place::output; }
};

/// Tiles in device memory, in any order. Without that memory, they are `rows`.
struct tile_list {
  row_set rows;
  place rows_from;
  int* size = nullptr;  ///< It must be zero before the first tile is appended.
  listed_tile* tiles = nullptr;

  [[nodiscard]] COOP_DEVICE int tile_count() const {
    return size != nullptr ? *size : read_count(rows.width) == 0 ? 0 : static_cast<int>(rows.rows);
  }

  [[nodiscard]] COOP_DEVICE listed_tile tile(int index) const {
    if (size != nullptr) return tiles[index];
    return {index * rows.stride, 0, static_cast<int>(reread_count(rows.width)), rows_from, tile_task::sort_to_output};
  }

  COOP_DEVICE void append(const listed_tile& one) const { tiles[hardware::fetch_add(size, 1)] = one; }

  /// Each lane appends its range, if any, in tiles of `tile_items`.
  COOP_DEVICE void append(const whole_warp& warp, const item_range& items, int tile_items, place from,
                          tile_task task) const {
    struct entry {
      item_range items;
      int tile_items;
      int first;
      tile_task task;
    };
    const auto count = static_cast<int>(items.count <= tile_items ? min_of<int64_t>(items.count, 1)
                                                                  : ceil_div<int64_t>(items.count, tile_items));
    const entry own{items, tile_items, count == 0 ? 0 : hardware::fetch_add(size, count), task};
    for_pieces(warp, own, count, [&](const entry& each, int index) {
      const int64_t skipped = int64_t{index} * each.tile_items;
      tiles[each.first + index] = {each.items.begin + skipped, skipped,
                                   static_cast<int>(min_of<int64_t>(each.items.count - skipped, each.tile_items)), from,
                                   each.task};
    });
  }
};

}  // namespace coop::detail
