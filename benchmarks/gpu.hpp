// Timing work on the GPU, and the memory that races share.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <coop/testing.cuh>

namespace bench {

using coop::hardware::check;

double time_on_device(const std::function<void()>& enqueue);

/// Enqueues a flush of the L2 cache. It also keeps the GPU busy while the host enqueues what is to be timed.
void flush_cache();

/// Seconds to copy `bytes` from one place in memory to another, counting reads and writes.
double floor_for(std::size_t bytes);

/// How many blocks of a kernel fill the GPU.
unsigned blocks_to_fill(const void* kernel, int threads, std::size_t shared_bytes);

/// Two arrays of 1 GiB.
std::byte* input_memory();
std::byte* output_memory();

/// Copies `pool` to `memory`, repeated until there are `count` items.
template <class T>
void upload(void* memory, const std::vector<T>& pool, std::size_t count) {
  check(cudaMemcpy(memory, pool.data(), pool.size() * sizeof(T), cudaMemcpyDefault), "upload");
  for (std::size_t filled = pool.size(); filled < count; filled *= 2) {
    check(cudaMemcpy(static_cast<T*>(memory) + filled, memory, std::min(filled, count - filled) * sizeof(T),
                     cudaMemcpyDefault),
          "repeat the input");
  }
}

template <class T>
std::vector<T> download(const void* memory, std::size_t count) {
  std::vector<T> items(count);
  check(cudaMemcpy(items.data(), memory, count * sizeof(T), cudaMemcpyDefault), "download");
  return items;
}

/// Where the item at a blocked position lies in memory, in which each block's items are striped.
inline std::size_t striped_place(std::size_t position, int block_threads, int items) {
  const std::size_t in_block = position % (block_threads * items);
  return position - in_block + (in_block % items * block_threads) + (in_block / items);
}

}  // namespace bench
