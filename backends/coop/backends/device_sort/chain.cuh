// A chain of kernels, each of which starts while the one before ends.
#pragma once

#include <coop/backends/device_sort/range_list.cuh>
#include <coop/backends/device_team.hpp>
#include <coop/backends/teams.cuh>

namespace coop::detail {

/// The architecture that a kernel is being compiled for.
template <class Kind>
COOP_HOST_DEVICE constexpr architecture kernel_architecture() {
  return hardware::oldest(hardware::this_pass{});
}

/// Every kernel of a chain calls this first.
COOP_DEVICE void follow_chain() {
  hardware::let_next_kernel_start();
  hardware::await_previous_kernel();
}

/// How many blocks a multiprocessor holds, if not more than `wanted`.
template <architecture Arch>
COOP_HOST_DEVICE constexpr int resident_limit(int wanted, int threads, cuda::std::size_t shared_bytes) {
  constexpr cuda::std::size_t reserved = Arch < sm_80 ? 0 : 1024;
  const auto fitting =
      (hardware::most_shared_bytes(Arch) + reserved) / max_of<cuda::std::size_t>(shared_bytes + reserved, 1);
  return max_of(min_of(min_of(wanted, hardware::most_resident_threads(Arch) / threads), static_cast<int>(fitting)), 1);
}

COOP_DEVICE int own_block() { return static_cast<int>(hardware::block_index()); }

/// Calls `work(block, index)` for this block's share of `count` pieces.
template <class Shape, class Work>
COOP_DEVICE void for_block_share(int count, Work work) {
  COOP_NO_UNROLL
  for (int index = own_block(); index < count; index += static_cast<int>(hardware::blocks_in_grid())) {
    // Otherwise every address that depends on the thread alone would hold a register throughout.
    work(block_team<Shape::threads>{hardware::known_only_now(hardware::thread_index().x)}, index);
  }
}

template <class Shape>
inline constexpr unsigned cluster_blocks_of = 1;
template <class Shape>
  requires(Shape::cluster_blocks > 1)
inline constexpr unsigned cluster_blocks_of<Shape> = Shape::cluster_blocks;

/// Lays a plan's arrays out in scratch, and launches its kernels. A plan runs twice, so that it is written only once:
/// first on a chain that launches nothing, to measure the scratch.
class kernel_chain {
 public:
  kernel_chain() = default;

  kernel_chain(cudaStream_t stream, std::byte* scratch, bool can_overlap)
      : stream_{stream},
        scratch_{reinterpret_cast<std::uintptr_t>(scratch)},
        enqueues_{true},
        can_overlap_{can_overlap} {}

  template <class T>
  T* take(std::size_t count) {
    const std::uintptr_t address = scratch_ + bytes_;
    bytes_ += ceil_div(count * sizeof(T), device_scratch_alignment) * device_scratch_alignment;
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): while measuring, there is no object
  }

  /// Runs `stage`, and then takes back its scratch, since no later kernel starts work before its own have ended.
  template <class Stage>
  void with_own_scratch(Stage stage) {
    const std::size_t before = bytes_;
    stage();
    most_bytes_ = bytes();
    bytes_ = before;
  }

  [[nodiscard]] std::size_t bytes() const { return max_of(bytes_, most_bytes_); }
  [[nodiscard]] bool enqueues() const { return enqueues_; }

  /// `Shape` has the kernel's `threads` and `shared_bytes`.
  template <class Shape, class... Parameters>
  void launch(void (*kernel)(Parameters...), int64_t blocks, std::type_identity_t<Parameters>... arguments) {
    if (blocks > INT32_MAX) throw error{"coop: there are too many items for one grid"};
    if (!enqueues_) {
      // Code may run on a later GPU that has less, which must be known before any kernel writes.
      if (Shape::shared_bytes > hardware::most_shared_bytes(sm_86) &&
          Shape::shared_bytes > hardware::shared_bytes_at_hand()) {
        throw error{"coop: the policy's tiles need more shared memory than this GPU has"};
      }
      return;
    }
    if (blocks == 0) return;
    hardware::launch(kernel,
                     {.blocks = static_cast<unsigned>(blocks),
                      .threads = Shape::threads,
                      .shared_bytes = Shape::shared_bytes,
                      .stream = stream_,
                      .cluster_blocks = cluster_blocks_of<Shape>,
                      .overlaps = can_overlap_ && has_started_},
                     arguments...);
    has_started_ = true;
  }

  /// The same for a kernel whose blocks loop over their work, of which there are at most `pieces`.
  template <class Shape, class... Parameters>
  void launch_resident(void (*kernel)(Parameters...), int64_t pieces, std::type_identity_t<Parameters>... arguments) {
    if (pieces > INT32_MAX / 2) throw error{"coop: there are too many items for tiles of this size"};
    const int64_t blocks = enqueues_ ? min_of<int64_t>(pieces, hardware::multiprocessors() * Shape::blocks) : 0;
    launch<Shape>(kernel, blocks, arguments...);
  }

  /// Where the pieces are likely to exist, each gets a block, which shares them out more evenly.
  template <class Shape, class... Parameters>
  void launch_for(void (*kernel)(Parameters...), int64_t pieces, bool are_likely,
                  std::type_identity_t<Parameters>... arguments) {
    are_likely ? launch<Shape>(kernel, pieces, arguments...) : launch_resident<Shape>(kernel, pieces, arguments...);
  }

 private:
  cudaStream_t stream_ = nullptr;
  std::uintptr_t scratch_ = device_scratch_alignment;  ///< Not null, which would mean that an array is absent.
  std::size_t bytes_ = 0;
  std::size_t most_bytes_ = 0;
  bool enqueues_ = false;
  bool can_overlap_ = false;
  bool has_started_ = false;
};

/// Solves a problem as one step of a plan, with whichever provider the registry has for it.
template <architecture Arch, class Problem>
void enqueue_step(Problem& problem, kernel_chain& chain) {
  const auto solution = solution_on<Arch>(problem);
  auto* scratch = chain.take<std::byte>(solution.scratch_bytes);
  if (chain.enqueues()) solution.run(problem, scratch);
}

/// A provider whose `Plan::enqueue<Arch>(problem, chain)` takes its scratch from a chain, and launches through it.
template <class Family, class Plan>
struct chained_provider {
  using family = Family;
  static constexpr team_kind teams = team_kind::device;
  static constexpr architecture_range architectures{};

  template <architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& problem) {
    kernel_chain measuring;
    Plan::template enqueue<Arch>(problem, measuring);
    return measuring.bytes();
  }

  template <architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* scratch) {
    kernel_chain chain{problem.team.stream, scratch, hardware::can_overlap_kernels<Arch>};
    Plan::template enqueue<Arch>(problem, chain);
  }
};

}  // namespace coop::detail
