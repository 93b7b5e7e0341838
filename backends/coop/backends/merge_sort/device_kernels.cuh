// The kernels of the device-wide merge sort: sort tiles, then split and merge pairs of runs, pass after pass.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/merge_sort/merge_path.cuh>
#include <coop/backends/solve.cuh>
#include <coop/registry/families/merge_sort.hpp>

namespace coop::detail {

using cuda::std::int64_t;

/// The tile of a device-wide problem. It is the same on every architecture, and shrinks as items grow.
template <class Problem>
struct device_tile {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  static constexpr cuda::std::size_t item_bytes =
      max_of(max_of(sizeof(key), sizeof(value)), (Problem::has_values ? 2 : 1) * sizeof(word));

  static constexpr int items = max_of<int>(cuda::std::bit_floor(64 / item_bytes), 1);
  static constexpr int threads = min_of<int>(cuda::std::bit_floor(32768 / (sizeof(key) * items)), 256);
  static constexpr int size = threads * items;
  using team = block_team<threads>;

  COOP_DEVICE static team this_team() { return {hardware::thread_index().x}; }
  COOP_DEVICE static int64_t first() { return int64_t{hardware::block_index()} * size; }
  COOP_DEVICE static int valid_items(int64_t count) { return static_cast<int>(min_of<int64_t>(count - first(), size)); }

  /// Calls `visit(index, position)` for this thread's share of the first `valid` positions, in a coalesced pattern.
  template <class Visit>
  COOP_DEVICE static void for_striped(int valid, Visit visit) {
    COOP_UNROLL
    for (int index = 0; index < items; ++index) {
      const int position = (index * threads) + this_team().rank();
      if (position < valid) visit(index, position);
    }
  }
};

template <class Problem>
struct sort_arrays {
  typename Problem::key_type* keys;
  typename Problem::value_type* values;
};

/// A pass doubles the runs' length, so this many serve any count.
inline constexpr int most_merge_passes = 64;

/// What one pass merges, and where it keeps its splits.
struct merge_pass {
  int64_t count;
  int64_t run_length;
  int64_t* left_starts;  ///< For each tile of output, where it starts in its left run.
  bool* inconsistent;    ///< Set if those starts contradict each other, which only a broken comparator can cause.

  [[nodiscard]] COOP_DEVICE run_pair<int64_t> runs_at(int64_t position) const {
    const int64_t begin = position & -(2 * run_length);
    return {begin, min_of(begin + run_length, count), min_of(begin + (2 * run_length), count)};
  }
};

template <class Problem, class Tile = device_tile<Problem>>
__global__ void __launch_bounds__(Tile::threads, 2)
    sort_tiles(Problem whole, sort_arrays<Problem> to, bool* inconsistent) {
  using key = typename Tile::key;
  using value = typename Tile::value;
  const auto team = Tile::this_team();
  const int valid = Tile::valid_items(whole.count);
  if (Tile::first() == 0 && inconsistent != nullptr) {
    for (int pass = team.rank(); pass < most_merge_passes; pass += team.size) inconsistent[pass] = false;
  }

  const auto source_of = [&](int index) {
    return Tile::first() + min_of((team.rank() * Tile::items) + index, valid - 1);
  };
  merge_sort_problem<typename Tile::team, key, value, Tile::items, typename Problem::order_type,
                     sort_traits{.stable = Problem::stable, .partial = true}, typename Problem::registry>
      tile{team, make_items<Tile::items>([&](int index) -> key { return whole.keys_in[source_of(index)]; }),
           make_items<Tile::items>([&](int index) -> value {
             if constexpr (Problem::has_values) {
               return whole.values_in[source_of(index)];
             } else {
               return {};
             }
           }),
           whole.order, valid};

  // The output may be the input.
  team.sync();
  solve(tile);

  COOP_UNROLL
  for (int index = 0; index < Tile::items; ++index) {
    if (!tile.is_valid(index)) continue;
    to.keys[Tile::first() + tile.position(index)] = tile.keys[index];
    if constexpr (Problem::has_values) to.values[Tile::first() + tile.position(index)] = tile.values[index];
  }
}

/// A block is one warp. Its last lane only lends its result to the one before, so that every split meets its neighbour.
inline constexpr int splits_per_block = warp_size - 1;

template <class Problem, class Tile = device_tile<Problem>>
__global__ void split_runs(merge_pass pass, const typename Tile::key* keys, typename Problem::order_type order) {
  const lanes_team<warp_size, warp_size> warp{hardware::thread_index().x};
  const int64_t tile = (int64_t{hardware::block_index()} * splits_per_block) + warp.rank();
  const int64_t position = min_of(tile * Tile::size, pass.count);
  const run_pair<int64_t> runs = pass.runs_at(position);

  const int64_t left = runs.left_at(position, [&](int64_t index) -> const auto& { return keys[index]; }, order);
  const int64_t from_left = warp.shuffle(left, warp.rank() + 1) - left;
  if (warp.rank() == splits_per_block || position == pass.count) return;
  pass.left_starts[tile] = left;
  if (position + Tile::size < runs.end && (from_left < 0 || from_left > Tile::size)) *pass.inconsistent = true;
}

template <class Problem, class Tile = device_tile<Problem>>
__global__ void __launch_bounds__(Tile::threads)
    merge_tiles(merge_pass pass, sort_arrays<Problem> from, sort_arrays<Problem> to,
                typename Problem::order_type order) {
  using key = typename Tile::key;
  using merger_type = tile_merger<typename Tile::team, key, Tile::items>;
  using origin_tile = shared_tile<int, typename Tile::team, Tile::items>;
  constexpr cuda::std::size_t scratch_bytes = max_of(merger_type::scratch_bytes, origin_tile::bytes());
  cuda::std::byte* scratch = hardware::static_shared<typename Tile::team, scratch_bytes>();
  const auto team = Tile::this_team();
  const merger_type merger{team, scratch};
  const int64_t first = Tile::first();
  const int valid = Tile::valid_items(pass.count);

  // Find the stretches of both runs that make up this tile. An inconsistent pass only copies, and so loses nothing.
  const run_pair<int64_t> runs = pass.runs_at(first);
  int64_t left = first;
  int from_left = valid;
  if (!*pass.inconsistent) {
    left = pass.left_starts[hardware::block_index()];
    const bool is_last = first + valid == runs.end;
    from_left = static_cast<int>((is_last ? runs.middle : pass.left_starts[hardware::block_index() + 1]) - left);
  }
  const int64_t right = runs.right_at(first, left);
  const auto source_of = [&](int position) { return position + (position < from_left ? left : right - from_left); };

  auto keys = make_items<Tile::items>([](int /*index*/) { return zeroed<key>(); });
  Tile::for_striped(valid, [&](int index, int position) { keys[index] = from.keys[source_of(position)]; });
  Tile::for_striped(valid, [&](int index, int position) { merger.tile().write(position, keys[index]); });
  [[maybe_unused]] const auto origins =
      merger.template merge<hardware::oldest(hardware::this_pass{})>({0, from_left, valid}, order, keys);

  merger.tile().write_blocked(keys);
  team.sync();
  Tile::for_striped(valid,
                    [&](int /*index*/, int position) { to.keys[first + position] = merger.tile().read(position); });

  if constexpr (Problem::has_values) {
    const origin_tile origin_at{team, scratch};
    team.sync();
    origin_at.write_blocked(origins);
    team.sync();
    auto values = make_items<Tile::items>([](int /*index*/) { return zeroed<typename Tile::value>(); });
    Tile::for_striped(
        valid, [&](int index, int position) { values[index] = from.values[source_of(origin_at.read(position))]; });
    Tile::for_striped(valid, [&](int index, int position) { to.values[first + position] = values[index]; });
  }
}

template <class Tile, class T, class Output>
__global__ void copy_tiles(const T* from, Output to, int64_t count) {
  Tile::for_striped(Tile::valid_items(count), [&](int /*index*/, int position) {
    to[Tile::first() + position] = from[Tile::first() + position];
  });
}

}  // namespace coop::detail
