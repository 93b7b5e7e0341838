// Device memory for tests, and where those tests run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <coop/backends/hardware/runtime.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop::testing {

#if defined(COOP_EMULATOR)
inline constexpr bool on_emulator = true;
#else
inline constexpr bool on_emulator = false;
#endif

/// Whether kernels can run: always on the emulator, and otherwise if there is a GPU.
inline bool can_launch() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

/// Device memory with a guard at each end. `to_host` throws `coop::error` if a guard was overwritten.
template <item T>
class buffer {
 public:
  /// `size` items of junk.
  explicit buffer(std::size_t size) : size_{size} {
    if (size > PTRDIFF_MAX / sizeof(T)) throw error{"coop: a buffer cannot hold so many items"};
    void* memory = nullptr;
    hardware::check(cudaMalloc(&memory, bytes() + (2 * guard_bytes)), "allocate a buffer");
    memory_.reset(static_cast<std::byte*>(memory));
    hardware::check(cudaMemset(memory, static_cast<int>(junk), bytes() + (2 * guard_bytes)), "fill a buffer");
    finish();
  }

  explicit buffer(const std::vector<T>& items) : buffer(items.size()) {
    // Item by item, since a vector of bool has no array.
    const staging host{size_};
    std::uninitialized_copy(items.begin(), items.end(), host.items);
    copy(data(), host.items, bytes());
    finish();
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.get() + guard_bytes); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }

  /// Waits for all work on the GPU, and returns the items.
  [[nodiscard]] std::vector<T> to_host() const {
    finish();
    check_guard(memory_.get(), "before the start");
    check_guard(memory_.get() + guard_bytes + bytes(), "past the end");
    const staging host{size_};
    copy(host.items, data(), bytes());
    return std::vector<T>(host.items, host.items + size_);
  }

 private:
  /// The emulator guards every allocation itself, and more tightly.
  static constexpr std::size_t guard_bytes = on_emulator ? 0 : 256;
  static constexpr std::byte junk{0xA5};

  struct device_free {
    void operator()(std::byte* memory) const { static_cast<void>(cudaFree(memory)); }
  };

  struct staging {
    std::size_t size;
    T* items = std::allocator<T>{}.allocate(size);

    explicit staging(std::size_t count) : size{count} {}
    staging(const staging&) = delete;
    staging& operator=(const staging&) = delete;
    ~staging() { std::allocator<T>{}.deallocate(items, size); }
  };

  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  static void finish() { hardware::check(cudaDeviceSynchronize(), "finish the GPU's work"); }

  static void copy(void* to, const void* from, std::size_t bytes) {
    hardware::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy a buffer");
  }

  static void check_guard(const std::byte* guard, const char* where) {
    std::vector<std::byte> seen(guard_bytes);
    copy(seen.data(), guard, guard_bytes);
    if (std::count(seen.begin(), seen.end(), junk) != guard_bytes) {
      throw error{std::string{"coop: out-of-bounds write "} + where + " of a buffer"};
    }
  }

  std::size_t size_;
  std::unique_ptr<std::byte, device_free> memory_;
};

}  // namespace coop::testing
