// coop's entries in the row group.collectives, called with no options, through the header or the module.
#include <cstring>

#include "cases.cuh"

#if defined(BENCH_MODULE)
import coop;
#else
#include <coop/coop.cuh>
#endif

namespace {

using namespace bench::collectives;

template <class Case>
struct coop_collective {
  static constexpr bool serves = true;
  using block_type = coop::this_block<Case::block_threads>;
  coop::group<block_type, coop::group_by<Case::group_threads>> group{block_type{}, {}};

  __device__ __forceinline__ void operator()(round_state<Case>& state) const {
    auto& data = state.data;
    const auto keep = [&](const auto& result) { memcpy(data, &result, sizeof data); };
    if constexpr (Case::work == task::any_of) {
      data[0] += coop::any_of(coop::broadcasted, group, is_hit(data[0])) ? 1 : 0;
    } else if constexpr (Case::work == task::sum) {
      data[0] = coop::reduce(group, data).value_or(data[0]);
    } else if constexpr (Case::work == task::broadcast_sum) {
      data[0] = coop::reduce(coop::broadcasted, group, data);
    } else if constexpr (Case::work == task::opaque_reduce) {
      data[0] = coop::reduce(group, data, opaque_greater_of{}).value_or(data[0]);
    } else if constexpr (Case::work == task::inclusive_sum) {
      keep(coop::inclusive_scan(group, data));
    } else if constexpr (Case::work == task::exclusive_sum) {
      keep(coop::exclusive_scan(group, data));
    } else if constexpr (Case::work == task::opaque_scan) {
      keep(coop::inclusive_scan(group, data, opaque_greater_of{}));
    } else if constexpr (Case::work == task::load) {
      keep(coop::load<Case::items>(group, state.tile_in));
    } else if constexpr (Case::work == task::store) {
      coop::store(group, state.tile_out, data);
    } else if constexpr (Case::work == task::to_striped) {
      keep(coop::exchange(group, data, coop::to_striped));
    } else if constexpr (Case::work == task::to_blocked) {
      keep(coop::exchange(group, data, coop::to_blocked));
    } else {
      keep(coop::exchange(group, data, coop::scatter(state.ranks), coop::striped));
    }
  }
};

const bool entered = enter_all<coop_collective>(BENCH_NAME);

}  // namespace
