// A search of device memory that stops soon after its first hit.
#pragma once

#include <cstdint>

#include <coop/backends/device_team.hpp>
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

  /// Items up to a place where vectors are aligned: as many as the first kernel reads in one go.
  static std::int64_t head(const Problem& problem) {
    std::int64_t count = threads * rows;
    if constexpr (in_vectors) count -= reinterpret_cast<std::uintptr_t>(problem.items) / sizeof(item) % width;
    return min_of(count, problem.count);
  }

  template <class Item>
  COOP_DEVICE static bool hits(Problem& problem, Item&& candidate) {
    return static_cast<bool>(problem.predicate(candidate)) == problem.wanted;
  }

  COOP_DEVICE static bool search_singly(Problem& problem, std::int64_t first, int count) {
    bool found = false;
    COOP_UNROLL
    for (int row = 0; row < rows; ++row) {
      const int index = (row * threads) + static_cast<int>(hardware::thread_index().x);
      if (index < count) found |= hits(problem, problem.items[first + index]);
    }
    return found;
  }

  COOP_DEVICE static bool search(Problem& problem, std::int64_t first) {
    const auto count = static_cast<int>(min_of<std::int64_t>(problem.count - first, size));
    bool found = false;
    if constexpr (in_vectors) {
      if (count == size) {
        const auto* own =
            reinterpret_cast<const pack<item, width>*>(problem.items + first) + hardware::thread_index().x;
        const auto vectors = make_items<rows>([&](int row) { return own[row * threads]; });
        COOP_UNROLL
        for (int index = 0; index < rows * width; ++index)
          found |= hits(problem, vectors[index / width][index % width]);
        return found;
      }
    }
    for (int done = 0; done < count; done += threads * rows)
      found |= search_singly(problem, first + done, count - done);
    return found;
  }
};

/// Something has to clear the flag, and may as well answer for the first items.
template <class Problem, class Tile = search_tile<Problem>>
__global__ void __launch_bounds__(Tile::threads) search_head(Problem problem, int count, int* flag) {
  const bool found = hardware::any_in_block(Tile::search_singly(problem, 0, count));
  if (hardware::thread_index().x != 0) return;
  *problem.result = found != problem.inverted;
  if (flag != nullptr) *flag = found ? 1 : 0;
}

template <class Problem, class Tile = search_tile<Problem>>
__global__ void __launch_bounds__(Tile::threads) search_rest(Problem problem, std::int64_t first, int* flag) {
  if (hardware::any_in_block(hardware::thread_index().x == 0 && hardware::load_atomically(flag) != 0)) return;
  first += std::int64_t{hardware::block_index()} * Tile::size;
  for (; first < problem.count; first += hardware::blocks_in_grid() * Tile::size) {
    const bool stops = hardware::thread_index().x == 0 && hardware::load_atomically(flag) != 0;
    const bool found = Tile::search(problem, first);
    if (!hardware::any_in_block(found || stops)) continue;
    if (hardware::any_in_block(found) && hardware::thread_index().x == 0 && hardware::fetch_add(flag, 1) == 0) {
      *problem.result = !problem.inverted;
    }
    return;
  }
}

}  // namespace detail

namespace providers {

/// As many blocks as the GPU holds sweep the items from the front, and watch a flag between tiles.
struct early_exit {
  using family = any_of_family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return detail::search_tile<Problem>::head(problem) == problem.count ? 0 : sizeof(int);
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    using tile = detail::search_tile<Problem>;
    auto* flag = reinterpret_cast<int*>(scratch);
    const std::int64_t head = tile::head(problem);
    hardware::launch_shape shape{.blocks = 1, .threads = tile::threads, .stream = problem.team.stream};
    hardware::launch(detail::search_head<Problem>, shape, problem, static_cast<int>(head), flag);
    if (head == problem.count) return;
    shape.blocks = static_cast<unsigned>(
        detail::min_of<std::int64_t>(detail::ceil_div<std::int64_t>(problem.count - head, tile::size),
                                     hardware::resident_blocks(detail::search_rest<Problem>, tile::threads)));
    hardware::launch(detail::search_rest<Problem>, shape, problem, head, flag);
  }
};

}  // namespace providers
}  // namespace coop
