// The whole GPU as a group, and where the scratch of its calls comes from.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include <coop/backends/hardware/faults.hpp>
#include <coop/backends/hardware/runtime.hpp>
#include <coop/registry/device_count.hpp>
#include <coop/tune.hpp>

namespace coop {

/// An allocator of device memory in stream order, as in libcu++ and RMM.
template <class Resource>
concept stream_ordered_resource = requires(Resource& resource, cudaStream_t stream, void* memory, std::size_t size) {
  { resource.allocate(stream, size, size) } -> std::same_as<void*>;
  resource.deallocate(stream, memory, size, size);
};

template <class Tuning>
class tuned_device;

/// The current GPU, with the stream that calls are enqueued on. It is cheap to make and to copy, and owns nothing.
class device {
 public:
  using tuning = tune_t<>;

  /// Scratch comes from a pool that keeps its memory between calls.
  explicit device(cudaStream_t stream = nullptr) : device{stream, pool()} {}

  /// Scratch comes from `resource`, which must outlive the calls.
  template <stream_ordered_resource Resource>
  device(cudaStream_t stream, Resource& resource)
      : stream_{stream},
        resource_{&resource},
        allocate_{[](const device& self, std::size_t bytes) {
          return static_cast<Resource*>(self.resource_)->allocate(self.stream_, bytes, alignof(std::max_align_t));
        }},
        deallocate_{[](const device& self, void* memory, std::size_t bytes) {
          static_cast<Resource*>(self.resource_)->deallocate(self.stream_, memory, bytes, alignof(std::max_align_t));
        }} {}

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// The same GPU, on which calls take these selectors unless they are given one themselves.
  template <class... Selectors>
  [[nodiscard]] tuned_device<tune_t<Selectors...>> with(tune_t<Selectors...> /*selectors*/) const {
    return tuned_device<tune_t<Selectors...>>{*this};
  }

  // The calling host thread is the group's only member.
  [[nodiscard]] static constexpr int rank() { return 0; }
  [[nodiscard]] static constexpr int size() { return 1; }
  [[nodiscard]] static constexpr bool is_member() { return true; }

  /// Waits for the stream, and throws `coop::error` if its work failed.
  void sync() const {
    hardware::check(cudaStreamSynchronize(stream_), "finish the stream's work");
    if (hardware::take_fault(stream_)) {
      throw error{
          "coop: a segment reached outside the data, overlapped others in a sort, was too long for its indices, or had "
          "a k out of range. It was left alone"};
    }
  }

  [[nodiscard]] void* allocate(std::size_t bytes) const { return allocate_(*this, bytes); }
  void deallocate(void* memory, std::size_t bytes) const { deallocate_(*this, memory, bytes); }

 private:
  static hardware::pool_resource& pool() {
    static hardware::pool_resource instance;
    return instance;
  }

  cudaStream_t stream_;
  void* resource_;
  void* (*allocate_)(const device&, std::size_t);
  void (*deallocate_)(const device&, void*, std::size_t);
};

/// The tuning is in the type, so it is lost in a conversion to `device`.
template <class Tuning>
class tuned_device : public device {
 public:
  using tuning = Tuning;

  explicit tuned_device(const device& gpu) : device{gpu} {}

  template <class... Selectors>
  [[nodiscard]] auto with(tune_t<Selectors...> selectors) const {
    return device::with(detail::joined(selectors, Tuning{}));
  }
};

template <class Device>
concept whole_gpu = std::derived_from<Device, device>;

struct stored_count_t {
  static constexpr option_kind kind = option_kind::stored_count;
  stored_integers count;
};
/// An option: only the first `*count` items take part, and the GPU reads that number when the call runs.
template <std::integral Count>
stored_count_t valid_items(const Count* count) {
  return {stored_integers::at(count)};
}

/// An option: the call works in this device memory and allocates nothing. It may hold anything, at any alignment.
struct scratch {
  static constexpr option_kind kind = option_kind::scratch;
  std::span<std::byte> memory;

  scratch(void* data, std::size_t bytes) : memory{static_cast<std::byte*>(data), bytes} {}

  template <class Span>
    requires requires(const Span& span) { span.size_bytes(); }
  explicit scratch(const Span& span) : scratch{span.data(), span.size_bytes()} {}
};

/// An option: the call only tells how many bytes of scratch it needs.
struct scratch_size {
  static constexpr option_kind kind = option_kind::scratch;
  std::size_t* bytes;

  explicit scratch_size(std::size_t& result) : bytes{&result} {}
};

}  // namespace coop
