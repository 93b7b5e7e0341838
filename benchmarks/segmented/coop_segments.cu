// coop's entry on the route BENCH_ROUTE. The automatic one is the default call, and takes splitters.
#include <coop/segmented_sort.cuh>

#include "contest.hpp"

namespace {

using namespace bench::segmented;
constexpr auto route = coop::overflow_route::BENCH_ROUTE;

template <class Value>
struct forced {
  constexpr auto operator()(coop::architecture arch) const {
    auto policy = coop::default_segmented_sort_policy<std::uint32_t, Value>(arch);
    policy.route = route;
    return policy;
  }
};

void sort_with_coop(sort_call& call) {
  const coop::device gpu;
  const coop::counted keys{static_cast<const std::uint32_t*>(call.keys), call.count};
  const coop::counted keys_out{static_cast<std::uint32_t*>(call.keys_out), call.count};
  const auto segments = coop::segments(coop::counted{current.offsets, current.segments + 1});
  const auto sort = [&](auto scratch) {
    if (call.values == nullptr) {
      coop::segmented_sort_keys(gpu, keys, keys_out, segments, scratch, coop::tune(forced<coop::no_value>{}));
    } else {
      coop::segmented_sort_pairs(gpu, keys, coop::counted{call.values, call.count}, keys_out,
                                 coop::counted{call.values_out, call.count}, segments, scratch,
                                 coop::tune(forced<std::uint32_t>{}));
    }
  };
  call.scratch == nullptr ? sort(coop::scratch_size(call.bytes)) : sort(coop::scratch(call.scratch, call.bytes));
}

const bool entered = (enter(route == coop::overflow_route::automatic ? "coop" : BENCH_NAME, sort_with_coop), true);

}  // namespace
