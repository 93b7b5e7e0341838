// Running a kernel in a test.
#pragma once

#include <cstddef>
#include <type_traits>

#include <coop/backends/hardware/launch.cuh>

namespace coop::testing {

/// The bytes of dynamic shared memory for a launch.
struct shared_bytes {
  std::size_t bytes;
};

/// Runs a kernel to its end, and throws `coop::error` if it failed.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, shared_bytes dynamic,
            std::type_identity_t<Parameters>... arguments) {
  hardware::launch(kernel, {.blocks = blocks, .threads = threads, .shared_bytes = dynamic.bytes}, arguments...);
  hardware::check(cudaDeviceSynchronize(), "finish a kernel");
}

template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, std::type_identity_t<Parameters>... arguments) {
  launch(kernel, blocks, threads, shared_bytes{0}, arguments...);
}

}  // namespace coop::testing
