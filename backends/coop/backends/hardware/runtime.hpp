// The door to the CUDA runtime: errors, memory that the GPU can reach, and the scratch pool.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <cuda_runtime_api.h>

#include <coop/registry/error.hpp>

namespace coop::hardware {

/// Throws `coop::error` for a failure, and takes it off the runtime's record so that no later call is blamed.
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw error{std::string{"coop: could not "} + action + ": " + cudaGetErrorString(status)};
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current GPU");
  return device;
}

inline int attribute_of_gpu(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "query the GPU");
  return value;
}

/// Whether the graph that `stream` is capturing allocates `address`. Until it runs, CUDA knows nothing of such memory.
inline bool is_allocated_in_capture(const void* address, cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), "query the stream");
  if (status != cudaStreamCaptureStatusActive) return false;

  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), "count a graph's nodes");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) check(cudaGraphGetNodes(graph, nodes.data(), &count), "list a graph's nodes");
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type), "query a graph's node");
    if (type != cudaGraphNodeTypeMemAlloc) continue;
    cudaMemAllocNodeParams allocation{};
    check(cudaGraphMemAllocNodeGetParams(node, &allocation), "query a graph's allocation");
    const auto offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(allocation.dptr);
    if (offset < allocation.bytesize) return true;
  }
  return false;
}

/// Whether a kernel in `stream`, on the current GPU, may access `address`.
inline bool is_reachable(const void* address, cudaStream_t stream) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "look up an address");
  if (attributes.devicePointer != nullptr && attributes.type != cudaMemoryTypeUnregistered) return true;
  const int reaches_pageable_memory = attribute_of_gpu(cudaDevAttrPageableMemoryAccess);
  return (attributes.type == cudaMemoryTypeUnregistered && address != nullptr && reaches_pageable_memory != 0) ||
         is_allocated_in_capture(address, stream);
}

/// A first call may come during a graph capture, which forbids making pools or host memory unless this thread relaxes
/// it.
template <class Action>
cudaError_t outside_capture(Action action) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode), "relax the capture mode");
  const cudaError_t status = action();
  check(cudaThreadExchangeStreamCaptureMode(&mode), "restore the capture mode");
  return status;
}

/// A pool that never gives memory back to the driver by itself, unlike the default one, which does at every sync.
inline cudaMemPool_t make_retaining_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  std::uint64_t threshold = UINT64_MAX;

  cudaMemPool_t pool = nullptr;
  const auto create = [&] {
    const cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    return status != cudaSuccess ? status : cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  };
  check(outside_capture(create), "create the scratch pool");
  return pool;
}

/// The current GPU's scratch pool.
inline cudaMemPool_t scratch_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const int device = current_device();
  const std::scoped_lock lock{mutex};
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) pool = make_retaining_pool(device);
  return pool;
}

/// The default source of scratch, in the shape of a stream-ordered memory resource.
struct pool_resource {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, bytes, scratch_pool(), stream), "allocate scratch");
    return memory;
  }

  static void deallocate(cudaStream_t stream, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept {
    static_cast<void>(cudaFreeAsync(memory, stream));
  }
};

}  // namespace coop::hardware
