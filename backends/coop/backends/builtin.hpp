// The built-in providers, in the order in which they are asked.
#pragma once

#include <coop/registry/registry.hpp>

#if defined(COOP_KERNELS)

#include <coop/backends/any_of/early_exit.cuh>
#include <coop/backends/any_of/vote.cuh>
#include <coop/backends/exchange/providers.cuh>
#include <coop/backends/load_store/providers.cuh>
#include <coop/backends/merge_sort/cluster_merge.cuh>
#include <coop/backends/merge_sort/comparison_providers.cuh>
#include <coop/backends/merge_sort/indirect_sort.cuh>
#include <coop/backends/merge_sort/pairwise_merge.cuh>
#include <coop/backends/merge_sort/tag_network.cuh>
#include <coop/backends/reduce/tree_reduce.cuh>
#include <coop/backends/scan/tree_scan.cuh>
#include <coop/backends/shuffle/rank_shuffle.cuh>

namespace coop {

using builtin =
    registry<providers::vote, providers::early_exit,                                                          //
             providers::tree_reduce, providers::tree_scan, providers::rank_shuffle,                           //
             providers::tiled_load, providers::direct_load, providers::tiled_store, providers::direct_store,  //
             providers::tiled_exchange, providers::shuffled_exchange,                                         //
             providers::tag_network, providers::indirect_sort, providers::shared_merge, providers::register_network,
             providers::cluster_merge, providers::pairwise_merge>;

}  // namespace coop

#else

#include <coop/backends/any_of/precompiled.hpp>
#include <coop/backends/merge_sort/precompiled.hpp>

namespace coop {

using builtin = registry<providers::precompiled_any_of, providers::precompiled_merge_sort>;

}  // namespace coop

#endif
