// The inputs are too large for the host, so they are made and checked on the GPU.
#include <memory>
#include <numeric>

#include "../gpu.hpp"
#include "trial.hpp"

namespace bench::device_sort {
namespace {

constexpr int threads = 256;
constexpr int counters = 1024;

template <class Key>
__device__ auto number_in(const Key& key) {
  if constexpr (std::is_same_v<Key, record>) {
    return key.key;
  } else {
    return key;
  }
}

template <class Key>
__device__ std::uint64_t digest_of(const Key& key, std::uint64_t value) {
  std::uint64_t words[2]{};
  memcpy(words, &key, sizeof key);
  return hashed(hashed(hashed(words[0]) + words[1]) + value);
}

__device__ std::int64_t own_position() { return (std::int64_t{blockIdx.x} * threads) + threadIdx.x; }

template <class Key>
__global__ void make_input(sort_call call, distribution shape) {
  const std::int64_t position = own_position();
  if (position >= call.count) return;
  Key& key = static_cast<Key*>(call.keys)[position];
  const auto number = draw_at<decltype(number_in(key))>(shape, position, position, call.count);
  if constexpr (std::is_same_v<Key, record>) {
    key = {number, hashed(position)};
  } else {
    key = number;
  }
  if (call.values != nullptr) call.values[position] = static_cast<std::uint32_t>(position);
}

/// Counts the neighbours that are out of order, and sums what the items' digests have changed by.
template <class Key>
__global__ void find_faults(sort_call call, bool stable, const std::uint32_t* segment_of, unsigned long long* faults) {
  const std::int64_t position = own_position();
  if (position >= call.count) return;
  const auto* sorted = static_cast<const Key*>(call.keys_out);
  const auto value_in = [&](const std::uint32_t* values, std::int64_t at) {
    return values == nullptr ? 0 : values[at];
  };
  const std::uint64_t segment = value_in(segment_of, position);
  if (position > 0 && value_in(segment_of, position - 1) == segment) {
    const auto previous = number_in(sorted[position - 1]);
    const auto own = number_in(sorted[position]);
    const bool is_overtaken = value_in(call.values_out, position) < value_in(call.values_out, position - 1);
    if (own < previous || (stable && own == previous && is_overtaken)) atomicAdd(faults, 1);
  }

  atomicAdd(
      faults + 1 + (position % (counters - 1)),
      digest_of(sorted[position], (segment << 32U) + value_in(call.values_out, position)) -
          digest_of(static_cast<const Key*>(call.keys)[position], (segment << 32U) + value_in(call.values, position)));
}

template <class Use>
void with_key_type(key_kind kind, Use use) {
  std::apply([&, index = 0](auto... keys) mutable { ((index++ == static_cast<int>(kind) ? use(keys) : void()), ...); },
             key_types{});
}

std::size_t key_bytes(const trial& held) {
  std::size_t bytes = 0;
  with_key_type(held.work.key, [&](auto key) { bytes = sizeof key; });
  return bytes;
}

/// The input, the output, and generous scratch.
std::size_t arena_bytes(const trial& held) { return (7 * held.data_bytes() / 2) + (std::size_t{64} << 20U); }

sort_call call_for(const trial& held) {
  static std::unique_ptr<coop::testing::buffer<std::byte>> arena;
  if (!arena || arena->size() < arena_bytes(held)) {
    arena.reset();
    arena = std::make_unique<coop::testing::buffer<std::byte>>(arena_bytes(held));
  }
  std::byte* next = arena->data();
  const auto take = [&](std::size_t item_bytes) {
    constexpr std::size_t alignment = 256;
    next += -reinterpret_cast<std::uintptr_t>(next) % alignment;
    return item_bytes == 0 ? nullptr : std::exchange(next, next + (item_bytes * held.count));
  };
  const auto take_values = [&] { return reinterpret_cast<std::uint32_t*>(take(held.work.pairs ? 4 : 0)); };
  return {take(key_bytes(held)),
          take(key_bytes(held)),
          take_values(),
          take_values(),
          held.count,
          next,
          static_cast<std::size_t>(arena->end() - next)};
}

unsigned blocks_for(const trial& held) { return static_cast<unsigned>((held.count + threads - 1) / threads); }

}  // namespace

std::size_t trial::data_bytes() const { return count * (key_bytes(*this) + (work.pairs ? 4 : 0)); }

bool trial::fits_gpu() const {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "query memory");
  return arena_bytes(*this) + (std::size_t{3} << 30U) < total_bytes;
}

std::size_t trial::scratch_bytes(entry sort) const {
  sort_call call = call_for(*this);
  call.scratch = nullptr;
  sort(call);
  return call.bytes;
}

void trial::prepare() const {
  with_key_type(work.key, [&]<class Key>(Key /*tag*/) {
    coop::testing::launch(make_input<Key>, blocks_for(*this), threads, call_for(*this), shape);
  });
}

bool trial::is_correct(entry sort) const {
  sort_call call = call_for(*this);
  check(cudaMemset(call.keys_out, 0xA5, count * key_bytes(*this)), "poison the output");
  sort(call);
  const coop::testing::buffer<unsigned long long> faults{std::vector<unsigned long long>(counters)};
  with_key_type(work.key, [&]<class Key>(Key /*tag*/) {
    coop::testing::launch(find_faults<Key>, blocks_for(*this), threads, call, work.stable, segment_of, faults.data());
  });
  const auto found = faults.to_host();
  return found[0] == 0 && std::reduce(found.begin(), found.end()) == 0;
}

double trial::seconds(entry sort) const {
  sort_call call = call_for(*this);
  flush_cache();
  return time_on_device([&] { sort(call); });
}

}  // namespace bench::device_sort
