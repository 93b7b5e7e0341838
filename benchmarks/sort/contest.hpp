// What the rows of sorts, ranks and selections compare, with its types erased: cases, and the kernels that contend in
// each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace bench {

/// A 16-byte key, ordered by its first half.
struct alignas(16) record {
  std::uint64_t key;
  std::uint64_t payload;
};

enum class key_kind : unsigned char { u32, f32, u64, record };

enum class task : unsigned char { sort, rank, select };

struct sort_case {
  std::string_view row;
  int group_threads;
  int items;
  key_kind key;
  bool pairs = false;
  bool opaque = false;  ///< Sorted by a comparator that no library can recognise.
  bool stable = false;
  bool partial = false;
  task work = task::sort;
  int bits = 0;  ///< If not 0, only this many leading bits of a 32-bit key count.
  int k = 0;
  bool unordered = false;

  /// Groups smaller than a block run side by side in blocks of 128, except in top-k, which CUB has only for blocks.
  [[nodiscard]] constexpr int block_threads() const {
    return group_threads <= 32 && work != task::select ? 128 : group_threads;
  }
  /// A rank leaves its result in the values.
  [[nodiscard]] constexpr bool writes_values() const { return pairs || work == task::rank; }
  [[nodiscard]] constexpr int tile_items() const { return group_threads * items; }
  [[nodiscard]] constexpr int block_items() const { return block_threads() * items; }
  [[nodiscard]] constexpr int valid_items() const { return partial ? (tile_items() * 3 / 4) + 1 : tile_items(); }
};

/// What a call learns only at run time.
struct controls {
  int valid_items;
  int begin_bit;
  int end_bit;
};

/// Each block sorts `rounds` times, then stores. In memory, each block's items are striped.
struct kernel_arguments {
  const void* keys_in;
  const std::uint32_t* values_in;
  void* keys_out;
  std::uint32_t* values_out;
  unsigned input_blocks;  ///< Blocks wrap around the input, which holds this many blocks' items.
  int rounds;
  int loads_per_round;  ///< 1 if later rounds load new keys, 0 if they scramble the last result.
  controls given;
};

struct contender {
  std::string name;
  void (*kernel)(kernel_arguments);
  std::size_t shared_bytes;
  int result_items;  ///< How many of a thread's items hold the result.
  bool keeps_ties;   ///< Whether it can be held to the order of equal keys, where the case asks for one.
};

/// Enters a kernel in a case.
void enter(const sort_case& contested, const contender& entrant);

}  // namespace bench
