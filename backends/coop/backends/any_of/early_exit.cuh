// A search of device memory that stops soon after its first hit.
#pragma once

#include <cstdint>

#include <coop/backends/device_team.hpp>
#include <coop/backends/hardware/synchronisation.cuh>
#include <coop/backends/steps/words.cuh>
#include <coop/registry/families/any_of.hpp>

namespace coop {
namespace detail {

/// How a problem's items are read: each thread takes a few vectors of a tile, or single items from an iterator.
template <class Problem, class Input = decltype(Problem::items)>
struct search_tile {
  using item = cuda::std::remove_cvref_t<decltype(cuda::std::declval<const Input&>()[0])>;
  static constexpr bool in_vectors =
      cuda::std::is_pointer_v<Input> && sizeof(item) == alignof(item) && sizeof(item) <= 8;
  static constexpr int threads = 512;
  static constexpr int rows = 4;
  static constexpr int width = in_vectors ? 16 / sizeof(item) : 1;
  static constexpr int size = threads * rows * width;

  /// The few items before the first place where vectors are aligned.
  COOP_HOST_DEVICE static int head(const Problem& problem) {
    if constexpr (in_vectors) {
      const auto misalignment = reinterpret_cast<std::uintptr_t>(problem.items) / sizeof(item);
      return static_cast<int>(min_of<std::int64_t>((0 - misalignment) % width, problem.count));
    } else {
      return 0;
    }
  }

  static std::int64_t tiles(const Problem& problem) {
    return max_of<std::int64_t>(ceil_div<std::int64_t>(problem.count - head(problem), size), 1);
  }

  COOP_DEVICE static bool search(Problem& problem, std::int64_t tile) {
    const std::int64_t first = head(problem) + (tile * size);
    return first + size < problem.count ? search_from<false>(problem, first) : search_from<true>(problem, first);
  }

 private:
  template <bool Last>
  COOP_DEVICE static bool search_from(Problem& problem, std::int64_t first) {
    const auto count = static_cast<int>(Last ? problem.count - first : size);
    const auto thread = static_cast<int>(hardware::thread_index().x);
    const auto has = [&](int row) { return !Last || (row * threads) + thread < count / width; };
    bool any = false;
    bool all = true;
    const auto test = [&](auto&& candidate) {
      const auto holds = static_cast<bool>(problem.predicate(candidate));
      any |= holds;
      all &= holds;
    };
    if constexpr (in_vectors) {
      using vector = pack<item, width>;
      const auto* own = reinterpret_cast<const vector*>(problem.items + first) + thread;
      const auto vectors = make_items<rows>([&](int row) { return has(row) ? own[row * threads] : zeroed<vector>(); });
      // The items that fill no vector, at both ends, go with the last tile.
      const int tail = count % width;
      if (Last && thread < head(problem) + tail) {
        test(problem.items[thread < tail ? problem.count - 1 - thread : thread - tail]);
      }
      COOP_UNROLL
      for (int index = 0; index < rows * width; ++index) {
        if (has(index / width)) test(vectors[index / width][index % width]);
      }
    } else {
      COOP_UNROLL
      for (int row = 0; row < rows; ++row) {
        if (has(row)) test(problem.items[first + (row * threads) + thread]);
      }
    }
    return problem.wanted ? any : !all;
  }
};

/// The next tile that no block has taken. Whoever finds a hit moves it beyond any input.
using tile_counter = unsigned long long;
inline constexpr tile_counter beyond_any_tile = tile_counter{1} << 44U;

template <class Problem>
__global__ void start_search(Problem problem, tile_counter* next_tile, unsigned blocks) {
  hardware::let_next_kernel_start();
  *problem.result = problem.inverted;
  *next_tile = blocks;
}

template <class Problem, class Tile = search_tile<Problem>>
__global__ void __launch_bounds__(Tile::threads)
    search_tiles(Problem problem, tile_counter* next_tile, tile_counter tiles) {
  auto* taken = reinterpret_cast<tile_counter*>(hardware::static_shared<Tile, sizeof(tile_counter)>());
  for (tile_counter tile = hardware::block_index(); tile < tiles; tile = *taken) {
    const bool found = hardware::any_in_block(Tile::search(problem, static_cast<std::int64_t>(tile)));
    if (hardware::thread_index().x == 0) {
      *taken = beyond_any_tile;
      hardware::await_previous_kernel();
      if (tiles == 1 || (found && hardware::fetch_add(next_tile, +beyond_any_tile) < beyond_any_tile)) {
        *problem.result = found != problem.inverted;
      } else if (!found && tiles > static_cast<tile_counter>(hardware::blocks_in_grid())) {
        *taken = hardware::fetch_add(next_tile, tile_counter{1});
      }
    }
    hardware::sync_block();
  }
}

}  // namespace detail

namespace providers {

/// As many blocks as the GPU holds take tiles in order, so that none runs far past a hit.
struct early_exit {
  using family = any_of_family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return detail::search_tile<Problem>::tiles(problem) == 1 ? 0 : sizeof(detail::tile_counter);
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    using tile = detail::search_tile<Problem>;
    auto* next_tile = reinterpret_cast<detail::tile_counter*>(scratch);
    const std::int64_t tiles = tile::tiles(problem);
    hardware::launch_shape shape{.blocks = 1, .threads = tile::threads, .stream = problem.team.stream};
    if (tiles > 1) {
      shape.blocks.x = static_cast<unsigned>(
          detail::min_of<std::int64_t>(tiles, hardware::resident_blocks(detail::search_tiles<Problem>, tile::threads)));
      shape.overlaps = hardware::can_overlap_kernels<Arch>;
      hardware::launch(detail::start_search<Problem>, {.blocks = 1, .threads = 1, .stream = shape.stream}, problem,
                       next_tile, shape.blocks.x);
    }
    hardware::launch(detail::search_tiles<Problem>, shape, problem, next_tile, tiles);
  }
};

}  // namespace providers
}  // namespace coop
