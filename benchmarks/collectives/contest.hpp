// The cases of the row group.collectives, and the kernels that contend in each.
#pragma once

#include <array>
#include <string>

namespace bench::collectives {

enum class task : unsigned char {
  any_of,
  sum,
  broadcast_sum,
  opaque_reduce,  ///< Like `opaque_scan`, with an operator that no library can recognise.
  inclusive_sum,
  exclusive_sum,
  opaque_scan,
  load,
  store,
  to_striped,
  to_blocked,
  scatter,
};

enum class number : unsigned char { u32, f32, u64 };

struct collective_case {
  task work;
  number type;
  int items;
  int group_threads = 0;

  /// Warps run side by side in blocks of 128.
  [[nodiscard]] constexpr int block_threads() const { return group_threads == 32 ? 128 : group_threads; }
  [[nodiscard]] constexpr int tile_items() const { return group_threads * items; }
  [[nodiscard]] constexpr int block_items() const { return block_threads() * items; }
};

inline constexpr auto workloads = std::to_array<collective_case>({
    {task::any_of, number::u32, 1},        {task::sum, number::u32, 1},           {task::sum, number::f32, 4},
    {task::sum, number::u64, 1},           {task::broadcast_sum, number::f32, 1}, {task::opaque_reduce, number::f32, 1},
    {task::inclusive_sum, number::f32, 1}, {task::exclusive_sum, number::u32, 1}, {task::exclusive_sum, number::u32, 8},
    {task::inclusive_sum, number::u64, 4}, {task::opaque_scan, number::u32, 4},   {task::load, number::u32, 4},
    {task::load, number::u32, 7},          {task::load, number::u64, 8},          {task::store, number::u32, 4},
    {task::store, number::u32, 7},         {task::store, number::u64, 8},         {task::to_striped, number::u32, 4},
    {task::to_striped, number::u32, 16},   {task::to_blocked, number::u64, 8},    {task::scatter, number::u32, 7},
});
inline constexpr std::array group_sizes{32, 128, 512};
inline constexpr int case_count = workloads.size() * group_sizes.size();

constexpr collective_case case_at(int index) {
  collective_case made = workloads[index / group_sizes.size()];
  made.group_threads = group_sizes[index % group_sizes.size()];
  return made;
}

/// Where `scatter` sends a position. No tile is a multiple of the factor.
constexpr int scattered(int position, int tile_items) { return ((position * 389) + 5) % tile_items; }

/// Each block runs `rounds` times. Where the kernel itself reads and writes, each block's items are striped.
struct kernel_arguments {
  const void* in;
  void* out;
  unsigned tiles;  ///< Blocks wrap around the memory, which holds this many blocks' items.
  int rounds;
  bool reads;   ///< Before the first round.
  bool writes;  ///< After the last.
};

using kernel = void (*)(kernel_arguments);
void enter(int case_index, const std::string& name, kernel entry);

}  // namespace bench::collectives
