// The ranges that a pass works on, cut into chunks of one block's work.
#pragma once

#include <coop/backends/device_sort/arrays.cuh>
#include <coop/backends/teams.cuh>
#include <coop/registry/families/device_sort.hpp>

namespace coop::detail {

/// For use after `read_count`.
COOP_DEVICE int64_t reread_count(const device_count& count) {
  return count.stored.first == nullptr ? count.bound : count.stored[0];
}

COOP_DEVICE int64_t read_count(const device_count& count) {
  const int64_t items = reread_count(count);
  if (items < 0 || items > count.bound) hardware::trap("coop: valid_items is negative or exceeds the keys");
  return items;
}

using whole_warp = lanes_team<warp_size, unknown_block_size>;

/// Calls `visit(entry, index)` for each index below each lane's `count`. The warp shares all but the first, since one
/// lane may have a great many.
template <class Entry, class Visit>
COOP_DEVICE void for_pieces(const whole_warp& warp, const Entry& own, int count, Visit visit) {
  if (count > 0) visit(own, 0);
  for (auto lanes = hardware::lanes_where(warp.mask(), count > 1); lanes != 0; lanes &= lanes - 1) {
    const Entry entry = warp.shuffle(own, hardware::lowest_one(lanes));
    const int end = warp.shuffle(count, hardware::lowest_one(lanes));
    COOP_NO_UNROLL
    for (int index = 1 + warp.rank(); index < end; index += warp_size) visit(entry, index);
  }
}

struct item_range {
  int64_t begin;
  int64_t count;
};

struct listed_range {
  item_range items;
  int64_t first_item;  ///< The items of the ranges before it.
  int first_chunk;
  int chunks;
};

struct range_chunk {
  int range_index;
  listed_range range;
  int index;  ///< Within the range.
  item_range items;
};

/// It must be zeros before the first range is appended.
struct list_size {
  unsigned long long ranges_and_chunks;  ///< In one number, so that one addition reserves both.
  unsigned long long items;
  unsigned long long longest;
};

/// Ranges in device memory, in any order, which an earlier kernel appended. Without that memory, they are `rows`.
struct range_list {
  row_set rows;
  int64_t chunk_items;
  list_size* size = nullptr;
  listed_range* ranges = nullptr;
  int* range_of_chunk = nullptr;

  [[nodiscard]] COOP_DEVICE int range_count() const {
    if (size == nullptr) return read_count(rows.width) == 0 ? 0 : static_cast<int>(rows.rows);
    return static_cast<int>(size->ranges_and_chunks >> 32U);
  }

  [[nodiscard]] COOP_DEVICE int chunk_count() const {
    return size == nullptr ? static_cast<int>(rows.rows) * chunks_in(read_count(rows.width))
                           : static_cast<int>(size->ranges_and_chunks);
  }

  [[nodiscard]] COOP_DEVICE int64_t longest() const {
    return size == nullptr ? read_count(rows.width) : static_cast<int64_t>(size->longest);
  }

  [[nodiscard]] COOP_DEVICE listed_range range(int index) const {
    if (size != nullptr) return ranges[index];
    const int64_t count = reread_count(rows.width);
    const int chunks = chunks_in(count);
    return {{index * rows.stride, count}, index * count, index * chunks, chunks};
  }

  [[nodiscard]] COOP_DEVICE range_chunk chunk(int index) const {
    const int owner = size != nullptr ? range_of_chunk[index] : rows.rows == 1 ? 0 : index / range(0).chunks;
    const listed_range found = range(owner);
    const int64_t skipped = (index - found.first_chunk) * chunk_items;
    return {owner,
            found,
            index - found.first_chunk,
            {found.items.begin + skipped, min_of(found.items.count - skipped, chunk_items)}};
  }

  /// Each lane appends its range, unless that is empty.
  COOP_DEVICE void append(const whole_warp& warp, const item_range& items) const {
    const int chunks = items.count == 0 ? 0 : chunks_in(items.count);
    unsigned long long before = 0;
    if (chunks != 0) {
      before = hardware::fetch_add(&size->ranges_and_chunks, (1ULL << 32U) + chunks);
      hardware::raise_to<unsigned long long>(&size->longest, items.count);
      const auto first_item = hardware::fetch_add<unsigned long long>(&size->items, items.count);
      ranges[before >> 32U] = {items, static_cast<int64_t>(first_item), static_cast<int>(before), chunks};
    }
    for_pieces(warp, before, chunks, [&](unsigned long long first, int chunk) {
      range_of_chunk[static_cast<int>(first) + chunk] = static_cast<int>(first >> 32U);
    });
  }

 private:
  [[nodiscard]] COOP_DEVICE int chunks_in(int64_t count) const {
    return static_cast<int>(ceil_div<cuda::std::uint64_t>(count, chunk_items));
  }
};

}  // namespace coop::detail
