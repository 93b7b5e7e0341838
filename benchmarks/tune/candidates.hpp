// The policies that `./dev tune` tries on the workload TUNE_CASE of the family TUNE_FAMILY.
#pragma once

#include <algorithm>
#include <string_view>

#include "../device_sort/coop_call.hpp"

namespace bench::tune {

using namespace device_sort;

inline constexpr int workload_index = [] {
  const auto is_named = [](const workload& work) {
    return work.sort == family::TUNE_FAMILY && name_of(work) == TUNE_CASE;
  };
  return static_cast<int>(std::ranges::find_if(workloads, is_named) - workloads.begin());
}();
static_assert(workload_index < workloads.size(), "tune: the family has no such case; see docs/tuning.md");

using tuned_workload = workload_type<workload_index>;
using key = tuned_workload::key;
using value = std::conditional_t<tuned_workload::pairs, std::uint32_t, coop::no_value>;

constexpr auto default_policy(coop::architecture arch) {
  if constexpr (tuned_workload::sort == family::merge) {
    return coop::default_merge_sort_policy<key, value>(arch);
  } else {
    return coop::default_radix_sort_policy<key, value>(arch);
  }
}

using policy = decltype(default_policy(coop::sm_75));

/// Each candidate changes the fields of one stage. Stages hardly affect each other, so their winners combine.
enum class stage : unsigned char { tile, binning, partition, load_modifier, transfers, digits };

struct candidate {
  stage changes;
  int numbers[4]{};

  constexpr void apply(policy& changed) const {
    if (changes == stage::tile) {
      changed.threads_per_block = numbers[0];
      changed.items_per_thread = numbers[1];
      changed.blocks_per_multiprocessor = numbers[2];
      changed.bucket_percent = numbers[3];
    } else if (changes == stage::binning) {
      changed.binning_threads = numbers[0];
    } else if (changes == stage::partition) {
      changed.partition_threads = numbers[0];
      changed.partition_items = numbers[1];
      changed.partition_blocks = numbers[2];
    } else if (changes == stage::load_modifier) {
      changed.load_modifier = static_cast<coop::cache_hint>(numbers[0]);
    } else if (changes == stage::transfers) {
      changed.load_algorithm = static_cast<coop::transfer_method>(numbers[0]);
      changed.store_algorithm = static_cast<coop::transfer_method>(numbers[1]);
    } else {
      changed.most_digit_bits = numbers[0];
    }
  }
};

/// The build compiles this many, and the default. Items are for a key of 4 bytes, and shrink as keys grow.
inline constexpr int shrink = std::max<int>(sizeof(key) / 8, 1);
inline constexpr candidate candidates[TUNE_CANDIDATES] = {
    {stage::tile, {256, 16 / shrink, 2, 60}},
    {stage::tile, {256, 20 / shrink, 2, 80}},
    {stage::tile, {256, 24 / shrink, 2, 67}},
    {stage::tile, {512, 8 / shrink, 2, 60}},
    {stage::tile, {512, 12 / shrink, 1, 67}},
    {stage::tile, {512, 12 / shrink, 2, 67}},
    {stage::tile, {512, 16 / shrink, 1, 70}},
    {stage::binning, {0}},
    {stage::binning, {384}},
    {stage::binning, {512}},
    {stage::partition, {256, 12 / shrink, 4}},
    {stage::partition, {256, 24 / shrink, 3}},
    {stage::partition, {256, 32 / shrink, 2}},
    {stage::partition, {384, 16 / shrink, 2}},
    {stage::partition, {512, 8 / shrink, 2}},
    {stage::partition, {512, 16 / shrink, 2}},
    {stage::load_modifier, {static_cast<int>(coop::cache_hint::l2_only)}},
    {stage::load_modifier, {static_cast<int>(coop::cache_hint::streaming)}},
    {stage::transfers,
     {static_cast<int>(coop::transfer_method::direct), static_cast<int>(coop::transfer_method::transposed)}},
    {stage::digits, {32}},
};

/// The default with one candidate's change, unless its tiles might not fit in shared memory. The last is the default.
constexpr policy policy_at(int index, coop::architecture arch) {
  policy changed = default_policy(arch);
  if (index < TUNE_CANDIDATES) candidates[index].apply(changed);
  const std::size_t room = coop::hardware::most_shared_bytes(arch);
  const std::size_t item_bytes = sizeof(key) + (tuned_workload::pairs ? sizeof(value) : 0);
  const bool fits =
      (changed.threads_per_block * changed.items_per_thread * (std::max(sizeof(key), sizeof(int)) + 8) <= room) &&
      (changed.partition_threads * ((changed.partition_items * (item_bytes + 1)) + 48) <= room);
  return fits ? changed : default_policy(arch);
}

/// The calls, by their index.
inline entry entries[TUNE_CANDIDATES + 1];

}  // namespace bench::tune
