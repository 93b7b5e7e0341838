// The built-in providers, in the order in which they are asked.
#pragma once

#include <coop/registry/registry.hpp>

#if defined(COOP_KERNELS)

#include <coop/backends/any_of/early_exit.cuh>
#include <coop/backends/any_of/vote.cuh>
#include <coop/backends/device_sort/providers.cuh>
#include <coop/backends/device_topk/provider.cuh>
#include <coop/backends/exchange/providers.cuh>
#include <coop/backends/load_store/providers.cuh>
#include <coop/backends/merge_sort/cluster_merge.cuh>
#include <coop/backends/merge_sort/comparison_providers.cuh>
#include <coop/backends/merge_sort/indirect_sort.cuh>
#include <coop/backends/merge_sort/tag_network.cuh>
#include <coop/backends/radix_rank/atomic_counters.cuh>
#include <coop/backends/radix_rank/sorted_rank.cuh>
#include <coop/backends/radix_rank/vote_rank.cuh>
#include <coop/backends/radix_rank/warp_counters.cuh>
#include <coop/backends/radix_sort/digit_passes.cuh>
#include <coop/backends/reduce/tree_reduce.cuh>
#include <coop/backends/scan/tree_scan.cuh>
#include <coop/backends/segmented_sort/providers.cuh>
#include <coop/backends/shuffle/rank_shuffle.cuh>
#include <coop/backends/topk/filtered_feed.cuh>
#include <coop/backends/topk/repeated_best.cuh>
#include <coop/backends/topk/sorted_topk.cuh>
#include <coop/backends/topk/threshold_select.cuh>

namespace coop {

using builtin =
    registry<providers::vote, providers::early_exit,                                                          //
             providers::tree_reduce, providers::tree_scan, providers::rank_shuffle,                           //
             providers::tiled_load, providers::direct_load, providers::tiled_store, providers::direct_store,  //
             providers::tiled_exchange, providers::shuffled_exchange,                                         //
             providers::tag_network, providers::indirect_sort, providers::shared_merge, providers::register_network,
             providers::cluster_merge,  //
             providers::digit_sort<merge_sort_family>, providers::sample_sort<merge_sort_family>,
             providers::multiway_merge<merge_sort_family>, providers::gathering_sort<merge_sort_family>,  //
             providers::digit_sort<radix_sort_family>, providers::sample_sort<radix_sort_family>,
             providers::gathering_sort<radix_sort_family>,  //
             providers::binned_segments, providers::gathered_segments, providers::radix_route,
             providers::splitter_route, providers::merge_route,  //
             providers::short_vote_rank, providers::shared_counters, providers::thread_counters,
             providers::warp_counters, providers::sorted_rank, providers::long_vote_rank,  //
             providers::digit_passes, providers::sorted_bits,                              //
             providers::repeated_best, providers::threshold_select, providers::sorted_topk, providers::filtered_feed,
             providers::sifted_topk>;

}  // namespace coop

#else

#include <coop/backends/any_of/precompiled.hpp>
#include <coop/backends/device_sort/precompiled.hpp>
#include <coop/backends/device_topk/precompiled.hpp>

namespace coop {

using builtin = registry<providers::precompiled_any_of, providers::precompiled_sort<merge_sort_family>,
                         providers::precompiled_sort<radix_sort_family>,
                         providers::precompiled_sort<segmented_sort_family>, providers::precompiled_topk>;

}  // namespace coop

#endif
