// The device-wide merge sort's plan: its scratch and its launches.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include <coop/backends/device_team.hpp>
#include <coop/backends/merge_sort/device_kernels.cuh>

namespace coop {
namespace detail {

/// An input whose memory the front end has checked against the outputs.
template <class Input>
inline constexpr bool is_plain_input = std::is_pointer_v<Input>;
template <class T>
inline constexpr bool is_plain_input<data_or_positions<T>> = true;

template <class Problem>
class pairwise_merge_plan {
  using tile = device_tile<Problem>;

 public:
  pairwise_merge_plan(const Problem& problem, std::byte* scratch)
      : problem_{problem},
        layout_{scratch},
        tiles_{static_cast<unsigned>((problem.count + tile::size - 1) / tile::size)},
        passes_(std::bit_width(tiles_ - 1)) {
    if (problem.count > int64_t{INT32_MAX} * tile::size) throw error{"coop: merge sort: too many items for one grid"};
    arrays_[0].keys = final_array<typename tile::key>(problem.keys_out);
    if constexpr (Problem::has_values) arrays_[0].values = final_array<typename tile::value>(problem.values_out);
    if (passes_ == 0) return;
    arrays_[1].keys = layout_.take<typename tile::key>(problem.count);
    if constexpr (Problem::has_values) arrays_[1].values = layout_.take<typename tile::value>(problem.count);
    left_starts_ = layout_.take<int64_t>(tiles_);
    inconsistent_ = layout_.take<bool>(most_merge_passes);
  }

  [[nodiscard]] std::size_t scratch_bytes() const { return layout_.bytes(); }

  void enqueue() const {
    const hardware::launch_shape by_split{.blocks = (tiles_ + splits_per_block - 1) / splits_per_block,
                                          .threads = warp_size,
                                          .stream = problem_.team.stream};
    // The passes alternate between two arrays, starting so as to end in the first.
    hardware::launch(sort_tiles<Problem>, by_tile(), problem_, arrays_[passes_ % 2], inconsistent_);
    for (int done = 0; done < passes_; ++done) {
      const merge_pass pass{problem_.count, int64_t{tile::size} << done, left_starts_, inconsistent_ + done};
      const auto& from = arrays_[(passes_ - done) % 2];
      hardware::launch(split_runs<Problem>, by_split, pass, from.keys, problem_.order);
      hardware::launch(merge_tiles<Problem>, by_tile(), pass, from, arrays_[(passes_ - done - 1) % 2], problem_.order);
    }
    deliver(arrays_[0].keys, problem_.keys_out);
    if constexpr (Problem::has_values) deliver(arrays_[0].values, problem_.values_out);
  }

 private:
  /// An input iterator might read an output's memory, so with one the outputs are written only at the end.
  template <class Output>
  static constexpr bool can_work_in = std::is_pointer_v<Output> && is_plain_input<decltype(Problem::keys_in)> &&
                                      is_plain_input<decltype(Problem::values_in)>;

  [[nodiscard]] hardware::launch_shape by_tile() const {
    return {.blocks = tiles_, .threads = tile::threads, .stream = problem_.team.stream};
  }

  template <class T, class Output>
  T* final_array(const Output& output) {
    if constexpr (can_work_in<Output>) {
      if (output != nullptr) return output;
    }
    return layout_.take<T>(problem_.count);
  }

  template <class T, class Output>
  void deliver(const T* sorted, const Output& output) const {
    if constexpr (!can_work_in<Output>) {
      if constexpr (std::is_pointer_v<Output>) {
        if (output == nullptr) return;
      }
      hardware::launch(copy_tiles<tile, T, Output>, by_tile(), sorted, output, problem_.count);
    }
  }

  Problem problem_;
  scratch_layout layout_;
  unsigned tiles_;
  int passes_;
  sort_arrays<Problem> arrays_[2]{};
  int64_t* left_starts_ = nullptr;
  bool* inconsistent_ = nullptr;
};

}  // namespace detail

namespace providers {

/// Sorts tiles with the registry's block sort, then merges pairs of runs until one is left.
struct pairwise_merge {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "keys of at most 4 KiB";

  template <class Problem>
  static constexpr bool serves = sizeof(typename Problem::key_type) <= 4096;

  template <class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    return detail::pairwise_merge_plan{problem, nullptr}.scratch_bytes();
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    detail::pairwise_merge_plan{problem, scratch}.enqueue();
  }
};

}  // namespace providers
}  // namespace coop
