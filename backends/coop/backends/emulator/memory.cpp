#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <span>

#include <sys/mman.h>
#include <unistd.h>

#include <coop/backends/emulator/memory.hpp>

namespace coop::emulator {
namespace {

/// Enough for any access, and little enough that an allocation ends close to its faulting page.
constexpr std::size_t alignment = 16;
/// A multiple of every page size.
constexpr std::size_t page = std::size_t{64} * 1024;
constexpr std::size_t least_canaries = 256;
constexpr std::byte canary{0xC5};

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

void fill_with_poison(std::span<std::byte> memory, std::uint64_t seed) {
  std::minstd_rand random{static_cast<std::minstd_rand::result_type>(seed)};
  std::ranges::generate(memory, [&] { return static_cast<std::byte>(random() >> 8U); });
}

/// A faulting page, canaries, the data, the few canaries that align it, and another faulting page.
struct allocation {
  std::span<std::byte> mapping;
  std::span<std::byte> data;
  const char* kind;

  [[nodiscard]] std::span<std::byte> canaries_before() const { return {mapping.data() + page, data.data()}; }
  [[nodiscard]] std::span<std::byte> canaries_after() const {
    return {data.data() + data.size(), mapping.data() + mapping.size() - page};
  }

  [[nodiscard]] std::string locate(const void* address) const {
    return "byte " + std::to_string(static_cast<const std::byte*>(address) - data.data()) + " of " +
           std::to_string(data.size()) + " bytes of " + kind;
  }
};

struct heap {
  std::recursive_mutex mutex;
  std::map<const void*, allocation> by_mapping;

  const allocation* around(const void* address) {
    const auto after = by_mapping.upper_bound(address);
    if (after == by_mapping.begin()) return nullptr;
    const allocation& found = std::prev(after)->second;
    return address < found.mapping.data() + found.mapping.size() ? &found : nullptr;
  }
};

/// Never destroyed, since a user's static buffer may be freed after it would be.
heap& the_heap() {
  static heap& instance = *new heap;
  return instance;
}

struct shared_area {
  std::span<std::byte> memory;
  std::uint64_t poisoned_for = 0;
};

/// Launches take turns, so one block's shared memory is all that is ever live.
struct {
  std::map<const void*, shared_area> areas;
  std::span<std::byte> dynamic;
  std::uint64_t block = 0;
  std::uint64_t seed = 0;
  std::size_t static_bytes = 0;
} shared;

}  // namespace

std::byte* allocate(std::size_t bytes, const char* kind) {
  if (bytes > PTRDIFF_MAX) return nullptr;
  const std::size_t open_bytes = round_up(round_up(bytes, alignment) + least_canaries, page);
  void* start = mmap(nullptr, open_bytes + (2 * page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  const std::span mapping{static_cast<std::byte*>(start), open_bytes + (2 * page)};
  if (mprotect(mapping.data() + page, open_bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(start, mapping.size());
    return nullptr;
  }

  const allocation made{mapping, mapping.subspan(page + open_bytes - round_up(bytes, alignment), bytes), kind};
  std::ranges::fill(made.canaries_before(), canary);
  std::ranges::fill(made.canaries_after(), canary);
  fill_with_poison(made.data, bytes);
  const std::scoped_lock lock{the_heap().mutex};
  the_heap().by_mapping.emplace(start, made);
  return made.data.data();
}

bool release(void* data) {
  const std::scoped_lock lock{the_heap().mutex};
  const allocation* found = the_heap().around(data);
  if (found == nullptr || found->data.data() != data) return false;
  const std::span mapping = found->mapping;
  the_heap().by_mapping.erase(mapping.data());
  munmap(mapping.data(), mapping.size());
  return true;
}

bool is_device_memory(const void* address) {
  const std::scoped_lock lock{the_heap().mutex};
  const allocation* found = the_heap().around(address);
  return found != nullptr && address >= found->data.data() && address < found->data.data() + found->data.size();
}

std::string locate(const void* address) {
  const std::scoped_lock lock{the_heap().mutex};
  const allocation* found = the_heap().around(address);
  return found == nullptr ? "an address near no allocation" : found->locate(address);
}

std::optional<std::string> find_stray_write() {
  const std::scoped_lock lock{the_heap().mutex};
  std::optional<std::string> found;
  for (const auto& [start, made] : the_heap().by_mapping) {
    for (const std::span canaries : {made.canaries_before(), made.canaries_after()}) {
      // Comparing the canaries with their own neighbours is one fast memcmp.
      if (canaries.empty() ||
          (canaries[0] == canary && std::equal(canaries.begin() + 1, canaries.end(), canaries.begin()))) {
        continue;
      }
      found = made.locate(&*std::ranges::find_if(canaries, [](std::byte value) { return value != canary; }));
      std::ranges::fill(canaries, canary);
    }
  }
  return found;
}

void begin_block(std::size_t dynamic_bytes, std::uint64_t seed) {
  ++shared.block;
  shared.seed = seed;
  shared.static_bytes = 0;
  if (shared.dynamic.data() == nullptr || shared.dynamic.size() != dynamic_bytes) {
    release(shared.dynamic.data());
    shared.dynamic = {allocate(dynamic_bytes, "dynamic shared memory"), dynamic_bytes};
  }
  fill_with_poison(shared.dynamic, seed);
}

std::byte* static_shared(const void* owner, std::size_t bytes) {
  shared_area& area = shared.areas[owner];
  if (area.memory.empty()) area.memory = {allocate(bytes, "automatic scratch"), bytes};
  if (area.poisoned_for != shared.block) {
    fill_with_poison(area.memory, shared.seed);
    area.poisoned_for = shared.block;
    shared.static_bytes += bytes;
  }
  return area.memory.data();
}

std::size_t static_shared_bytes() { return shared.static_bytes; }
std::byte* dynamic_shared() { return shared.dynamic.data(); }
std::size_t dynamic_shared_bytes() { return shared.dynamic.size(); }

}  // namespace coop::emulator
