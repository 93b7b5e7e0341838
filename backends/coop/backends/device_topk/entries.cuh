// An entry is a key and its position. No two are equal, so ties need no care anywhere else, and lists no order.
//
// A reader makes entries from the input. `none()` comes after every entry, and has no position in any row.
#pragma once

#include <coop/backends/device_sort/arrays.cuh>
#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/registry/order.hpp>

namespace coop::detail {

template <class Order>
concept has_key_format = requires(const Order& order) { order.format(); };

/// Entries that are numbers, with the key's rank above its position.
template <class Key, class Keys, class Order, class Number>
struct coded_reader {
  using key = Key;
  using entry = Number;
  using code = typename Order::code;
  using entry_order = builtin_order<entry>;
  static constexpr unsigned position_bits = sizeof(entry) == 8 ? 64 - (8 * sizeof(code)) : 64;
  static constexpr auto position_mask = static_cast<cuda::std::uint64_t>((entry{1} << position_bits) - 1);

  mutable Keys keys;
  Order order;

  COOP_DEVICE static entry none() { return ~entry{0}; }
  COOP_DEVICE static code rank_of(entry one) { return static_cast<code>(one >> position_bits); }
  COOP_DEVICE static cuda::std::uint64_t position_of(entry one) {
    return static_cast<cuda::std::uint64_t>(one) & position_mask;
  }

  [[nodiscard]] COOP_HOST_DEVICE entry_order before() const { return {}; }
  [[nodiscard]] COOP_DEVICE entry make(const key& found, int64_t position) const {
    return (entry{order.rank(found)} << position_bits) | static_cast<cuda::std::uint64_t>(position);
  }
  [[nodiscard]] COOP_DEVICE entry at(int64_t position) const { return make(keys[position], position); }

  [[nodiscard]] COOP_DEVICE key key_of(entry one) const {
    if constexpr (has_key_format<Order>) {
      if (!order.format().is_shared(rank_of(one))) return order.decode(rank_of(one));
    }
    return keys[static_cast<int64_t>(position_of(one))];
  }
};

template <class Key>
struct held_key {
  Key key;
  cuda::std::uint64_t position;
};

/// Entries for a comparator. They hold their key, unless that is large.
template <class Key, class Keys, class Order>
struct comparing_reader {
  static constexpr bool holds_keys = small_item<held_key<Key>>;
  static constexpr cuda::std::uint64_t no_position = ~cuda::std::uint64_t{0};
  struct unheld {};
  using key = Key;
  using entry = held_key<cuda::std::conditional_t<holds_keys, Key, unheld>>;
  using entry_order = comparing_reader;

  mutable Keys keys;
  Order order;

  COOP_DEVICE static entry none() { return {zeroed<decltype(entry::key)>(), no_position}; }
  COOP_DEVICE static cuda::std::uint64_t position_of(const entry& one) { return one.position; }

  [[nodiscard]] COOP_HOST_DEVICE const entry_order& before() const { return *this; }
  [[nodiscard]] COOP_DEVICE entry at(int64_t position) const {
    if constexpr (holds_keys) {
      const key found = keys[position];
      return {found, static_cast<cuda::std::uint64_t>(position)};
    } else {
      return {{}, static_cast<cuda::std::uint64_t>(position)};
    }
  }

  [[nodiscard]] COOP_DEVICE decltype(auto) key_of(const entry& one) const {
    if constexpr (holds_keys) {
      return (one.key);
    } else {
      return keys[static_cast<int64_t>(one.position)];
    }
  }

  /// One comparison settles it: the earlier key comes first unless the later is better.
  COOP_DEVICE bool operator()(entry left, entry right) const {
    const bool is_earlier = left.position < right.position;
    if (left.position == no_position || right.position == no_position || left.position == right.position)
      return is_earlier;
    if constexpr (holds_keys) {
      return (is_earlier ? order(right.key, left.key) : order(left.key, right.key)) != is_earlier;
    } else {
      const key& later = keys[static_cast<int64_t>(max_of(left.position, right.position))];
      const key& earlier = keys[static_cast<int64_t>(min_of(left.position, right.position))];
      return order(later, earlier) != is_earlier;
    }
  }
};

template <class Reader>
concept coded_entries = coded_order<typename Reader::entry_order>;

/// The entries of a list or, without one, of the input from `begin` on.
template <class Reader>
struct entry_source {
  using entry = typename Reader::entry;
  static constexpr int batch = sizeof(entry) <= 16 ? 4 : 2;

  const Reader& reader;
  const entry* list;
  int64_t begin;
  int64_t count;

  /// The entries at `index_of(0)` and so on, all of whose loads are under way at once.
  template <int Count, class IndexOf>
  [[nodiscard]] COOP_DEVICE thread_data<entry, Count> fetch(IndexOf index_of) const {
    if (list != nullptr) return make_items<Count>([&](int item) { return list[index_of(item)]; });
    return make_items<Count>([&](int item) { return reader.at(begin + index_of(item)); });
  }

  [[nodiscard]] COOP_DEVICE entry_source slice(int64_t first, int64_t most) const {
    return {reader, list == nullptr ? nullptr : list + first, begin + first, min_of(count - first, most)};
  }

  /// Calls `visit(entry, index)` for one tile in every `parts`. If it `Syncs`, then between loading a tile and visiting
  /// it.
  template <bool Syncs = false, int Batch = batch, class Team, class Visit>
  COOP_DEVICE void for_each(const Team& block, Visit visit, int part = 0, int parts = 1) const {
    constexpr int64_t tile = Batch * Team::size;
    COOP_NO_UNROLL
    for (int64_t first = part * tile; first < count; first += parts * tile) {
      const strided_share<Batch, Team::size> share{block.rank(), static_cast<int>(min_of(count - first, tile))};
      const auto entries = slice(first, tile).template fetch<Batch>([&](int item) {
        return min_of(share.position(item), share.valid - 1);
      });
      if constexpr (Syncs) block.sync();
      share.for_each([&](int item, int position) { visit(entries[item], first + position); });
    }
  }
};

}  // namespace coop::detail
