// Sorting every neighbour list of a graph, each by the smallest group that holds it.
#pragma once

#include <cstddef>
#include <vector>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

#include "edge_list.hpp"

namespace demo {

/// Where one vertex's neighbours lie.
struct list {
  std::size_t first;
  std::size_t size;
};

inline constexpr int block_threads = 256;

template <int Items, coop::kernel_group Group>
__device__ void sort_list(const Group& group, vertex* neighbours, list own) {
  const auto valid = coop::valid_items(own.size);
  const auto unsorted = coop::load<Items>(group, neighbours + own.first, valid);
  coop::store(group, neighbours + own.first, coop::merge_sort_keys(group, unsorted, valid), valid);
}

template <int Threads, int Items>
__global__ void __launch_bounds__(block_threads) sort_lists(vertex* neighbours, const list* lists, std::size_t count) {
  const coop::this_block<block_threads> block;
  const std::size_t index = ((std::size_t{blockIdx.x} * block_threads) + block.rank()) / Threads;
  if (index >= count) return;
  if constexpr (Threads == block_threads) {
    sort_list<Items>(block, neighbours, lists[index]);
  } else {
    sort_list<Items>(coop::group{block, coop::group_by<Threads>{}}, neighbours, lists[index]);
  }
}

/// Sorts the lists that fit a group of this shape, and takes them out of `waiting`. Returns how many there were.
template <int Threads, int Items>
std::size_t sort_lists_that_fit(vertex* neighbours, std::vector<list>& waiting) {
  const auto fitting =
      std::ranges::partition(waiting, [](list each) { return each.size > std::size_t{Threads} * Items; });
  const coop::testing::buffer<list> lists{std::vector<list>(fitting.begin(), fitting.end())};
  waiting.erase(fitting.begin(), fitting.end());
  if (lists.size() != 0) {
    const auto blocks = static_cast<unsigned>(((lists.size() * Threads) + block_threads - 1) / block_threads);
    coop::testing::launch(sort_lists<Threads, Items>, blocks, block_threads, neighbours, lists.data(), lists.size());
  }
  return lists.size();
}

}  // namespace demo
