#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <span>
#include <vector>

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

bool contains(std::span<std::byte> memory, const void* address) {
  return address >= memory.data() && address < memory.data() + memory.size();
}

/// One block's shared memory. Its areas are kept for the next block in the same slot.
struct block_memory {
  struct area {
    std::span<std::byte> memory;
    std::uint64_t poisoned_for = 0;
  };

  std::map<const void*, area> areas;
  std::vector<const void*> owners_in_use;
  std::span<std::byte> dynamic;
  std::uint64_t block = 0;
  std::uint64_t seed = 0;
  std::size_t static_bytes = 0;

  std::byte* area_of(const void* owner, std::size_t bytes) {
    area& found = areas[owner];
    if (found.memory.empty()) found.memory = {allocate(bytes, "automatic scratch"), bytes};
    if (found.poisoned_for != block) {
      fill_with_poison(found.memory, seed);
      found.poisoned_for = block;
      static_bytes += bytes;
      owners_in_use.push_back(owner);
    }
    return found.memory.data();
  }
};

// Launches take turns, so these need no lock.
std::map<int, block_memory> slots;
block_memory* shared = nullptr;
std::map<const void*, std::byte*> global_areas;

std::byte* map_zeros(std::size_t bytes, const char* kind) {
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
  const std::scoped_lock lock{the_heap().mutex};
  the_heap().by_mapping.emplace(start, made);
  return made.data.data();
}

}  // namespace

std::byte* allocate(std::size_t bytes, const char* kind) {
  std::byte* data = map_zeros(bytes, kind);
  if (data != nullptr) fill_with_poison({data, bytes}, bytes);
  return data;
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
  return found != nullptr && contains(found->data, address);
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

void begin_block(int slot, std::size_t dynamic_bytes, std::uint64_t seed) {
  block_memory& own = slots[slot];
  ++own.block;
  own.seed = seed;
  own.static_bytes = 0;
  own.owners_in_use.clear();
  if (own.dynamic.data() == nullptr || own.dynamic.size() != dynamic_bytes) {
    release(own.dynamic.data());
    own.dynamic = {allocate(dynamic_bytes, "dynamic shared memory"), dynamic_bytes};
  }
  fill_with_poison(own.dynamic, seed);
}

void enter_block(int slot) { shared = &slots.at(slot); }
std::byte* static_shared(const void* owner, std::size_t bytes) { return shared->area_of(owner, bytes); }
std::size_t static_shared_bytes() { return shared->static_bytes; }
std::byte* dynamic_shared() { return shared->dynamic.data(); }
std::size_t dynamic_shared_bytes() { return shared->dynamic.size(); }

std::byte* in_block(const void* own, int slot) {
  const auto* address = static_cast<const std::byte*>(own);
  block_memory& other = slots.at(slot);
  if (contains(shared->dynamic, own)) return other.dynamic.data() + (address - shared->dynamic.data());
  for (const void* owner : shared->owners_in_use) {
    const std::span memory = shared->areas.at(owner).memory;
    if (contains(memory, own)) return other.area_of(owner, memory.size()) + (address - memory.data());
  }
  return nullptr;
}

std::byte* static_global(const void* owner, std::size_t bytes) {
  std::byte*& area = global_areas[owner];
  if (area == nullptr) area = map_zeros(bytes, "a grid's scratch");
  return area;
}

void end_launch() {
  for (const auto& [owner, area] : global_areas) release(area);
  global_areas.clear();
}

}  // namespace coop::emulator
