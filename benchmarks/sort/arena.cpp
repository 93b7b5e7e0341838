#include "arena.hpp"

#include <algorithm>

#include "../gpu.hpp"
#include "../race.hpp"
#include "answers.hpp"

namespace bench {
namespace {

constexpr std::size_t pool_keys = std::size_t{1} << 17U;
constexpr std::size_t memory_keys = std::size_t{1} << 25U;
constexpr std::size_t register_keys = std::size_t{1} << 26U;
constexpr int latency_rounds = 64;

/// Values follow the keys in the same array.
std::uint32_t* values_after(std::byte* memory) {
  return reinterpret_cast<std::uint32_t*>(memory + (memory_keys * sizeof(record)));
}

/// The first `places.size()` items of `memory`, blocked.
template <class T>
std::vector<T> download_blocked(const void* memory, const std::vector<std::uint32_t>& places) {
  const auto striped = download<T>(memory, places.size());
  std::vector<T> blocked(places.size());
  std::ranges::transform(places, blocked.begin(), [&](std::uint32_t place) { return striped[place]; });
  return blocked;
}

}  // namespace

void arena::prepare(const sort_case& contested, distribution shape) {
  case_ = contested;
  pool_blocks_ = pool_keys / contested.block_items();
  switch (contested.key) {
    case key_kind::u32:
      prepare_keys<std::uint32_t>(shape);
      break;
    case key_kind::f32:
      prepare_keys<float>(shape);
      break;
    case key_kind::u64:
      prepare_keys<std::uint64_t>(shape);
      break;
    case key_kind::record:
      prepare_keys<record>(shape);
      break;
  }
}

template <class Key>
void arena::prepare_keys(distribution shape) {
  const std::size_t count = std::size_t{pool_blocks_} * case_.block_items();
  const std::vector<Key> keys = make_keys<Key>(shape, count, case_.tile_items());

  // Each value is its key's position.
  std::vector<std::uint32_t> places(count);
  std::vector<Key> striped_keys(count);
  std::vector<std::uint32_t> striped_values(count);
  for (std::uint32_t position = 0; position < count; ++position) {
    places[position] = striped_place(position, case_.block_threads(), case_.items);
    striped_keys[places[position]] = keys[position];
    striped_values[places[position]] = position;
  }
  upload(input_memory(), striped_keys, memory_keys);
  upload(values_after(input_memory()), striped_values, memory_keys);

  accepts_output_ = [places, right = answers<Key>{case_, keys}](const contender& entrant) {
    return right.accepts(entrant, download_blocked<Key>(output_memory(), places),
                         download_blocked<std::uint32_t>(values_after(output_memory()), places));
  };
}

bool arena::is_correct(const contender& entrant) const {
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(entrant.kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(entrant.shared_bytes)),
        "give a kernel its shared memory");
  check(cudaMemset(output_memory(), 0xFF, pool_keys * sizeof(record)), "poison the output");
  check(cudaMemset(values_after(output_memory()), 0xFF, pool_keys * sizeof(std::uint32_t)), "poison the output");
  launch(entrant, pool_blocks_, pool_blocks_, 1, false);
  return accepts_output_(entrant);
}

double arena::time(const contender& entrant, setting how) const {
  if (how == setting::latency) {
    return time_on_device([&] { launch(entrant, 1, 1, latency_rounds, false); }) / latency_rounds;
  }
  const std::size_t block_items = case_.block_items();
  unsigned blocks = memory_keys / block_items;
  int rounds = 1;
  if (how == setting::memory) {
    flush_cache();
  } else {
    blocks = blocks_to_fill(reinterpret_cast<const void*>(entrant.kernel), case_.block_threads(), entrant.shared_bytes);
    rounds = static_cast<int>(register_keys / (blocks * block_items));
  }
  const unsigned input_blocks = how == setting::memory ? blocks : pool_blocks_;
  const double seconds = time_on_device([&] { launch(entrant, blocks, input_blocks, rounds, how == setting::cached); });
  return seconds * reported_items / static_cast<double>(blocks * block_items * rounds);
}

void arena::launch(const contender& entrant, unsigned blocks, unsigned input_blocks, int rounds, bool reloads) const {
  kernel_arguments arguments{input_memory(),  values_after(input_memory()),
                             output_memory(), values_after(output_memory()),
                             input_blocks,    rounds,
                             reloads ? 1 : 0, {case_.valid_items(), 32 - case_.bits, 32}};
  void* addresses[] = {&arguments};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(entrant.kernel), blocks, case_.block_threads(), addresses,
                         entrant.shared_bytes, nullptr),
        "launch a kernel");
}

}  // namespace bench
