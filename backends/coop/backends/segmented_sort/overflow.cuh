// The contract of a route for the segments that are too long for any group, and the built-in routes.
#pragma once

#include <coop/backends/device_sort/digit_plan.cuh>
#include <coop/backends/device_sort/sample_plan.cuh>
#include <coop/registry/families/segmented_sort.hpp>

namespace coop {

/// Sort each of `ranges` by `order`, which includes the direction, and keep equal keys in order if `stable`.
///
/// - The ranges are in `places.input`, where values at a null pointer are positions within their range. They must end
///   up in the same positions of `places.output`, which may be the input. Those of `places.spare` are free to use. No
///   other position may be touched.
/// - `ranges` is filled by an earlier kernel and may be empty. The host knows only `bounds`.
/// - In place of finishing a range, a kernel may cut it into pieces, each of whose keys belong before the next one's,
///   and hand them to `sink.take`, with `sink.from` set to where they are. That sorts them, or only moves them to the
///   output. There is room for `most_pieces`.
/// - The policy `wants` a route. If `is_double_buffered`, scratch must be next to none.
template <class Kind, overflow_route Wants, bool IsDoubleBuffered>
struct overflow_problem : Kind, detail::range_work<Kind> {
  using family = overflow_family;
  using kind = Kind;
  static constexpr overflow_route wants = Wants;
  static constexpr bool is_double_buffered = IsDoubleBuffered;

  cuda::std::int64_t most_pieces;
};

namespace providers {

/// Leaves each segment to the merge that also finishes the others' pieces. It serves any problem.
struct merge_route : detail::chained_provider<overflow_family, merge_route> {
  template <class Problem>
  static constexpr bool serves = true;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::enqueue_merging<typename Problem::kind>(problem, chain);
  }
};

struct splitter_route : detail::chained_provider<overflow_family, splitter_route> {
  static constexpr const char* needs = "items of at least 4 bytes, no double buffer, and a policy that wants no merge";

  template <class Problem>
  static constexpr bool serves =
      Problem::wants != overflow_route::merge && !Problem::is_double_buffered && detail::has_room_for_labels<Problem>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::enqueue_sampled_partitions<Arch, typename Problem::kind>(problem, chain, false);
  }
};

struct radix_route : detail::chained_provider<overflow_family, radix_route> {
  static constexpr const char* needs = "a built-in order, and either few bits or a policy that wants it";

  /// Where splitters cannot serve, four passes still beat the merge.
  template <class Problem>
  static constexpr bool serves = [] {
    if constexpr (!coded_order<typename Problem::order_type>) {
      return false;
    } else if constexpr (Problem::wants == overflow_route::automatic) {
      return Problem::order_type::most_bits <= (splitter_route::serves<Problem> ? 16 : 32);
    } else {
      return Problem::wants == overflow_route::radix;
    }
  }();

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::enqueue_digit_passes<Arch, typename Problem::kind>(problem, chain);
  }
};

}  // namespace providers
}  // namespace coop
