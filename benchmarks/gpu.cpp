#include "gpu.hpp"

#include <algorithm>

namespace bench {
namespace {

constexpr std::size_t memory_bytes = std::size_t{1} << 30U;

}  // namespace

double time_on_device(const std::function<void()>& enqueue) {
  cudaEvent_t events[2]{};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event), "create an event");
  check(cudaEventRecord(events[0]), "record an event");
  enqueue();
  check(cudaEventRecord(events[1]), "record an event");
  check(cudaEventSynchronize(events[1]), "finish a kernel");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, events[0], events[1]), "read a time");
  for (cudaEvent_t event : events) check(cudaEventDestroy(event), "destroy an event");
  return milliseconds * 1e-3;
}

void flush_cache() {
  static const coop::testing::buffer<std::byte> junk{std::size_t{256} << 20U};
  check(cudaMemsetAsync(junk.data(), 0, junk.size()), "flush the cache");
}

double floor_for(std::size_t bytes) {
  static const double seconds_per_byte = [] {
    std::vector<double> copies(5);
    for (double& seconds : copies) {
      seconds = time_on_device(
          [] { check(cudaMemcpyAsync(output_memory(), input_memory(), memory_bytes, cudaMemcpyDefault), "copy"); });
    }
    return std::ranges::min(copies) / (2 * memory_bytes);
  }();
  return static_cast<double>(bytes) * seconds_per_byte;
}

unsigned blocks_to_fill(const void* kernel, int threads, std::size_t shared_bytes) {
  int multiprocessors = 0;
  int resident = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0), "query the GPU");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, shared_bytes),
        "find a kernel's occupancy");
  return resident * multiprocessors;
}

std::byte* input_memory() {
  static const coop::testing::buffer<std::byte> memory{memory_bytes};
  return memory.data();
}

std::byte* output_memory() {
  static const coop::testing::buffer<std::byte> memory{memory_bytes};
  return memory.data();
}

}  // namespace bench
