// The peers in the row group.collectives: each algorithm of CUB's, and cooperative_groups. Each syncs as its
// documentation asks before its storage is used again.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/thread/thread_reduce.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#include "cases.cuh"

namespace {

namespace cg = cooperative_groups;
using namespace bench::collectives;

template <class Case>
constexpr bool in_warp = Case::group_threads == 32;

template <class Case, class Sum>
using operator_of =
    std::conditional_t<Case::work == task::opaque_reduce || Case::work == task::opaque_scan, opaque_greater_of, Sum>;

/// A CUB collective on this group's storage.
template <class Case, class Collective>
__device__ __forceinline__ Collective with_storage() {
  __shared__ typename Collective::TempStorage storage[Case::block_threads / Case::group_threads];
  return Collective{storage[in_warp<Case> ? threadIdx.x / 32 : 0]};
}

template <class Case>
__device__ __forceinline__ void sync_group() {
  if constexpr (in_warp<Case>) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

/// A warp's collectives take one item a thread, so the thread's own items are folded around them.
template <class Case, class Combine, class ScanLanes>
__device__ __forceinline__ void scan_items(round_state<Case>& state, Combine combine, ScanLanes before_lane) {
  auto carry = before_lane(cub::ThreadReduce(state.data, combine));
#pragma unroll
  for (auto& item : state.data) {
    const auto through = combine(carry, item);
    item = Case::work == task::exclusive_sum ? carry : through;
    carry = through;
  }
}

template <class Case>
struct cub_warp {
  static constexpr bool serves = in_warp<Case> && (Case::reduces || Case::scans);
  using type = typename Case::type;

  __device__ __forceinline__ void operator()(round_state<Case>& state) const {
    const operator_of<Case, cuda::std::plus<>> combine;
    if constexpr (Case::reduces) {
      const type total =
          with_storage<Case, cub::WarpReduce<type>>().Reduce(cub::ThreadReduce(state.data, combine), combine);
      state.data[0] = Case::work == task::broadcast_sum ? __shfl_sync(~0U, total, 0)
                      : threadIdx.x % 32 == 0           ? total
                                                        : state.data[0];
    } else if constexpr (Case::items == 1 && Case::work == task::inclusive_sum) {
      with_storage<Case, cub::WarpScan<type>>().InclusiveSum(state.data[0], state.data[0]);
    } else {
      scan_items(state, combine, [&](type own) {
        auto scan = with_storage<Case, cub::WarpScan<type>>();
        if constexpr (Case::work == task::opaque_scan) {
          scan.ExclusiveScan(own, own, combine);
          return threadIdx.x % 32 == 0 ? type{0} : own;
        } else {
          scan.ExclusiveSum(own, own);
          return own;
        }
      });
    }
  }
};

template <class Case>
struct cooperative {
  static constexpr bool serves = Case::work == task::any_of || (in_warp<Case> && (Case::reduces || Case::scans));
  using type = typename Case::type;

  __device__ __forceinline__ void operator()(round_state<Case>& state) const {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const operator_of<Case, cg::plus<type>> combine;
    if constexpr (Case::work == task::any_of) {
      const int hit = is_hit(state.data[0]) ? 1 : 0;
      state.data[0] += (in_warp<Case> ? warp.any(hit) : __syncthreads_or(hit)) != 0 ? 1 : 0;
    } else if constexpr (Case::reduces) {
      const type total = cg::reduce(warp, cub::ThreadReduce(state.data, combine), combine);
      if (Case::work == task::broadcast_sum || warp.thread_rank() == 0) state.data[0] = total;
    } else if constexpr (Case::items == 1 && Case::work == task::inclusive_sum) {
      state.data[0] = cg::inclusive_scan(warp, state.data[0], combine);
    } else {
      scan_items(state, combine, [&](type own) { return cg::exclusive_scan(warp, own, combine); });
    }
  }
};

/// The `Variant`th algorithm of each family.
template <int Variant>
struct cub_variant {
  template <class Case>
  struct of {
    using type = typename Case::type;
    static constexpr bool transfers = Case::work == task::load || Case::work == task::store;
    static constexpr bool serves = transfers         ? Variant < 3 || !in_warp<Case>
                                   : Case::exchanges ? Variant == 0
                                                     : Variant < 3 && !in_warp<Case> && Case::work != task::any_of;

    __device__ __forceinline__ void operator()(round_state<Case>& state) const {
      if constexpr (Case::reduces) {
        reduce(state);
      } else if constexpr (Case::scans) {
        scan(state);
      } else if constexpr (transfers) {
        transfer(state);
      } else {
        exchange(state);
      }
    }

    __device__ __forceinline__ static void reduce(round_state<Case>& state) {
      constexpr cub::BlockReduceAlgorithm algorithms[] = {cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
                                                          cub::BLOCK_REDUCE_RAKING, cub::BLOCK_REDUCE_WARP_REDUCTIONS};
      auto reducer = with_storage<Case, cub::BlockReduce<type, Case::group_threads, algorithms[Variant]>>();
      type total{};
      if constexpr (Case::work == task::opaque_reduce) {
        total = reducer.Reduce(state.data, opaque_greater_of{});
      } else {
        total = reducer.Sum(state.data);
      }
      __shared__ type broadcast;
      if (threadIdx.x == 0) (Case::work == task::broadcast_sum ? broadcast : state.data[0]) = total;
      __syncthreads();
      if constexpr (Case::work == task::broadcast_sum) state.data[0] = broadcast;
    }

    __device__ __forceinline__ static void scan(round_state<Case>& state) {
      constexpr cub::BlockScanAlgorithm algorithms[] = {cub::BLOCK_SCAN_RAKING, cub::BLOCK_SCAN_RAKING_MEMOIZE,
                                                        cub::BLOCK_SCAN_WARP_SCANS};
      auto scanner = with_storage<Case, cub::BlockScan<type, Case::group_threads, algorithms[Variant]>>();
      if constexpr (Case::work == task::inclusive_sum) {
        scanner.InclusiveSum(state.data, state.data);
      } else if constexpr (Case::work == task::exclusive_sum) {
        scanner.ExclusiveSum(state.data, state.data);
      } else {
        scanner.InclusiveScan(state.data, state.data, opaque_greater_of{});
      }
      __syncthreads();
    }

    __device__ __forceinline__ static void transfer(round_state<Case>& state) {
      if constexpr (Case::work == task::load) {
        constexpr cub::WarpLoadAlgorithm of_warp[] = {cub::WARP_LOAD_DIRECT, cub::WARP_LOAD_VECTORIZE,
                                                      cub::WARP_LOAD_TRANSPOSE};
        constexpr cub::BlockLoadAlgorithm of_block[] = {cub::BLOCK_LOAD_DIRECT, cub::BLOCK_LOAD_VECTORIZE,
                                                        cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_LOAD_WARP_TRANSPOSE};
        using loader = std::conditional_t<in_warp<Case>, cub::WarpLoad<type, Case::items, of_warp[Variant % 3]>,
                                          cub::BlockLoad<type, Case::group_threads, Case::items, of_block[Variant]>>;
        with_storage<Case, loader>().Load(state.tile_in, state.data);
      } else {
        constexpr cub::WarpStoreAlgorithm of_warp[] = {cub::WARP_STORE_DIRECT, cub::WARP_STORE_VECTORIZE,
                                                       cub::WARP_STORE_TRANSPOSE};
        constexpr cub::BlockStoreAlgorithm of_block[] = {cub::BLOCK_STORE_DIRECT, cub::BLOCK_STORE_VECTORIZE,
                                                         cub::BLOCK_STORE_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE};
        using storer = std::conditional_t<in_warp<Case>, cub::WarpStore<type, Case::items, of_warp[Variant % 3]>,
                                          cub::BlockStore<type, Case::group_threads, Case::items, of_block[Variant]>>;
        with_storage<Case, storer>().Store(state.tile_out, state.data);
      }
      if constexpr (Variant >= 2) sync_group<Case>();
    }

    __device__ __forceinline__ static void exchange(round_state<Case>& state) {
      auto exchanger =
          with_storage<Case, std::conditional_t<in_warp<Case>, cub::WarpExchange<type, Case::items>,
                                                cub::BlockExchange<type, Case::group_threads, Case::items>>>();
      if constexpr (Case::work == task::to_striped) {
        exchanger.BlockedToStriped(state.data, state.data);
      } else if constexpr (Case::work == task::to_blocked) {
        exchanger.StripedToBlocked(state.data, state.data);
      } else {
        exchanger.ScatterToStriped(state.data, state.data, state.ranks);
      }
      sync_group<Case>();
    }
  };
};

const bool entered = enter_all<cub_warp>("cub_warp") && enter_all<cooperative>("cooperative_groups") &&
                     enter_all<cub_variant<0>::of>("cub_0") && enter_all<cub_variant<1>::of>("cub_1") &&
                     enter_all<cub_variant<2>::of>("cub_2") && enter_all<cub_variant<3>::of>("cub_3");

}  // namespace
