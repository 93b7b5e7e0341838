// Running a kernel in a test.
#pragma once

#include <cstddef>
#include <type_traits>

#include <coop/backends/hardware/launch.cuh>

namespace coop::testing {

struct launch_options {
  std::size_t shared_bytes = 0;  ///< Dynamic shared memory for each block.
  unsigned cluster_blocks = 1;   ///< Blocks along x that form a cluster.
  bool cooperative = false;      ///< All blocks run at once, so that the grid can sync.
};

/// Runs a kernel to its end, and throws `coop::error` if it failed.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, const launch_options& options,
            std::type_identity_t<Parameters>... arguments) {
  hardware::launch(kernel,
                   {blocks, threads, options.shared_bytes, nullptr, options.cluster_blocks, options.cooperative},
                   arguments...);
  hardware::check(cudaDeviceSynchronize(), "finish a kernel");
}

template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, std::type_identity_t<Parameters>... arguments) {
  launch(kernel, blocks, threads, launch_options{}, arguments...);
}

}  // namespace coop::testing
