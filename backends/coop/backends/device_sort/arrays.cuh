// The arrays that a sort's items move between, and how its kernels access them.
#pragma once

#include <coop/backends/hardware/caches.cuh>
#include <coop/backends/steps/words.cuh>
#include <coop/registry/families/merge_sort.hpp>
#include <coop/registry/key_format.hpp>

namespace coop::detail {

using cuda::std::int64_t;

enum class place : unsigned char { input, output, spare };

/// Where a pass that reads `from` writes. The input may be the output.
COOP_HOST_DEVICE constexpr place place_after(place from) { return from == place::spare ? place::output : place::spare; }

template <class Key, class Value>
struct sort_arrays {
  Key* keys;
  Value* values;
};

template <class Key, class Value>
struct item_places {
  using source = sort_arrays<const Key, const Value>;
  using target = sort_arrays<Key, Value>;

  source input;
  target output;
  target spare;

  [[nodiscard]] bool is_in_place() const {
    return input.keys == output.keys || (input.values != nullptr && input.values == output.values);
  }

  [[nodiscard]] COOP_HOST_DEVICE target to(place where) const { return where == place::output ? output : spare; }
  [[nodiscard]] COOP_HOST_DEVICE source from(place where) const {
    return where == place::input ? input : source{to(where).keys, to(where).values};
  }
};

template <class Kind>
using sort_places = item_places<typename Kind::key_type, typename Kind::value_type>;

template <cuda::std::size_t Bytes>
using access_unit = cuda::std::conditional_t<Bytes == 16, uint4, unsigned_of_size<Bytes>>;

/// An iterator over an array of `T`, const or not. It uses the widest accesses that the array's address allows, which
/// for a struct are often wider than its alignment promises.
template <class T, cache_hint Hint = cache_hint::all_levels>
class wide_pointer {
  using value = cuda::std::remove_const_t<T>;
  static constexpr cuda::std::size_t widest = alignof(pack<value, 1>);

 public:
  struct slot {
    T* address;
    bool is_wide;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): a proxy
    COOP_DEVICE void operator=(const value& item) const {
      if (is_wide) {
        *reinterpret_cast<pack<value, 1>*>(address) = {{item}};
      } else {
        *address = item;
      }
    }
  };

  COOP_DEVICE explicit wide_pointer(T* first)
      : wide_pointer{hardware::in_global_memory(first),
                     widest == alignof(T) || reinterpret_cast<cuda::std::uintptr_t>(first) % widest == 0} {}

  COOP_DEVICE wide_pointer operator+(int64_t offset) const { return {first_ + offset, is_wide_}; }

  COOP_DEVICE cuda::std::conditional_t<cuda::std::is_const_v<T>, value, slot> operator[](int64_t index) const {
    if constexpr (cuda::std::is_const_v<T>) {
      return is_wide_ ? read<widest>(first_ + index) : read<alignof(T)>(first_ + index);
    } else {
      return {first_ + index, is_wide_};
    }
  }

 private:
  COOP_DEVICE wide_pointer(T* first, bool is_wide) : first_{first}, is_wide_{is_wide} {}

  template <cuda::std::size_t Alignment>
  COOP_DEVICE static value read(T* address) {
    constexpr cuda::std::size_t unit_bytes = min_of(Alignment, scratch_alignment);
    using unit = access_unit<unit_bytes>;
    const auto units = make_items<sizeof(T) / unit_bytes>(
        [&](int index) { return hardware::load<Hint>(reinterpret_cast<const unit*>(address) + index); });
    return from_bytes<value>(&units);
  }

  T* first_;
  bool is_wide_;
};

/// A position as a value of 4 or 8 bytes, whose type libcoop.a does not know.
template <class T>
COOP_DEVICE T index_as(int64_t index) {
  return from_bytes<T>(&index);
}

/// A thread's positions in a tile of `valid` items: `Items` of them, `Step` apart.
template <int Items, int Step>
struct strided_share {
  int own;
  int valid;

  [[nodiscard]] COOP_DEVICE int position(int index) const { return own + (index * Step); }
  [[nodiscard]] COOP_DEVICE bool has(int index) const { return index * Step < valid - own; }

  [[nodiscard]] COOP_DEVICE bool has_all() const { return has(Items - 1); }

  template <class Visit>
  COOP_DEVICE void for_each(Visit visit) const {
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if (has(index)) visit(index, position(index));
    }
  }

  /// Positions beyond the valid ones get the last item, so that a comparator sees only real ones.
  template <cache_hint Hint, class T, class Result = T>
  [[nodiscard]] COOP_DEVICE thread_data<Result, Items> load(const T* tile) const {
    const wide_pointer<const T, Hint> first{tile};
    if (has_all()) return make_items<Items>([&](int index) -> Result { return (first + own)[index * Step]; });
    const auto loaded =
        make_items<Items>([&](int index) -> Result { return first[min_of(position(index), valid - 1)]; });
    hardware::keep_branch_apart();
    return loaded;
  }

  /// The values from `begin` on, or where there is no array, the numbers from `first_index` on.
  template <cache_hint Hint, class T>
  [[nodiscard]] COOP_DEVICE thread_data<T, Items> load_values(const T* values, int64_t begin,
                                                              int64_t first_index) const {
    if constexpr (cuda::std::is_same_v<T, no_value>) {
      return {};
    } else {
      if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
        if (values == nullptr)
          return make_items<Items>([&](int index) { return index_as<T>(first_index + position(index)); });
      }
      return load<Hint>(values + begin);
    }
  }

  template <class T>
  COOP_DEVICE void store(T* tile, const thread_data<T, Items>& items) const {
    const auto first = wide_pointer<T>{tile} + own;
    if (has_all()) {
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) first[index * Step] = items[index];
    } else {
      for_each([&](int index, int /*position*/) { first[index * Step] = items[index]; });
    }
  }
};

/// Brings the first `count` of at most `Most` items near, so that reading them later does not wait for memory.
template <int Most, class Team, class T>
COOP_DEVICE void prefetch(const Team& team, const T* items, int count) {
  constexpr int lines = ceil_div<int>(Most * sizeof(T), hardware::cache_line_bytes);
  const strided_share<ceil_div(lines, Team::size), Team::size * hardware::cache_line_bytes> bytes{
      team.rank() * hardware::cache_line_bytes, count * static_cast<int>(sizeof(T))};
  bytes.for_each(
      [&](int /*index*/, int byte) { hardware::prefetch_to_l2(reinterpret_cast<const char*>(items) + byte); });
}

}  // namespace coop::detail
