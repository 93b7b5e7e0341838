// A block with a list of entries in shared memory, which it fills with a sample or with survivors.
#pragma once

#include <coop/backends/device_sort/chain.cuh>
#include <coop/backends/device_topk/nth_entry.cuh>
#include <coop/backends/device_topk/odds.cuh>
#include <coop/backends/steps/strata.cuh>
#include <coop/registry/families/device_topk.hpp>

namespace coop::detail {

/// What a top-k does with its entries, wherever its rows and results are.
template <class Reader, class Policies, class Registry>
struct topk_kind {
  using reader = Reader;
  using entry = typename Reader::entry;
  using policies = Policies;
  using registry = Registry;
};

/// For each thread. A list is three times as long as the greatest k that a block finishes alone, to allow for the
/// margin.
template <class Entry>
COOP_HOST_DEVICE constexpr int sorted_entries(const topk_policy& policy) {
  return max_of<int>(policy.list_bytes / (3 * policy.threads_per_block * sizeof(Entry)), 1);
}

template <class Kind, architecture Arch>
struct list_shape {
  using entry = typename Kind::entry;
  static constexpr auto policy = Kind::policies::on(Arch);
  static constexpr int threads = policy.threads_per_block;
  static constexpr int sorted_items = sorted_entries<entry>(policy);
  static constexpr int most_k = sorted_items * threads;
  static constexpr int capacity = 3 * most_k;
  using team = block_team<threads>;
  using selector = nth_entry<typename Kind::reader, threads, Arch>;

  COOP_HOST_DEVICE static constexpr int blocks_for(cuda::std::size_t shared_bytes) {
    // Wide entries need more registers.
    return resident_limit<Arch>(ceil_div(policy.blocks_per_multiprocessor, sizeof(entry) > 16  ? 4
                                                                           : sizeof(entry) > 8 ? 2
                                                                                               : 1),
                                threads, shared_bytes);
  }

  COOP_HOST_DEVICE static constexpr sample_odds odds(bool settles) {
    return {threads, capacity, static_cast<float>(policy.margin_tenths) / 10, settles};
  }

  /// Whether one read leaves a block with a list that it can hold.
  static bool can_sift(int64_t count, int wanted) {
    return wanted < count && odds(false).plan(count, wanted, capacity, capacity).most_open <= capacity;
  }
};

template <class Kind, architecture Arch>
class list_block : public list_shape<Kind, Arch> {
  using shape = list_shape<Kind, Arch>;
  using reader = typename Kind::reader;
  using entry = typename Kind::entry;
  using source = entry_source<reader>;
  static constexpr cuda::std::size_t list_start = shape::selector::bytes + scratch_alignment;

 public:
  COOP_HOST_DEVICE static constexpr cuda::std::size_t bytes_with(cuda::std::size_t other_use_of_list) {
    return list_start + max_of(sizeof(entry) * shape::capacity, other_use_of_list);
  }

  typename shape::team block{hardware::known_only_now(hardware::thread_index().x)};
  typename shape::selector nth{block, hardware::dynamic_shared()};
  word& cursor = *reinterpret_cast<word*>(hardware::dynamic_shared() + shape::selector::bytes);
  entry* list = reinterpret_cast<entry*>(hardware::dynamic_shared() + list_start);

  /// Fills the list, which must be free, and syncs.
  [[nodiscard]] COOP_DEVICE source draw(const source& from, const sample_plan& plan, word seed) const {
    constexpr int batch = 2 * source::batch;
    // Draws that are a fixed distance apart would hide each other in periodic keys, so those may fall anywhere.
    const bool is_stratified = plan.draws == plan.samples;
    const strata stretches{from.count, is_stratified ? static_cast<word>(plan.draws) : 1};
    int place = block.rank();
    COOP_NO_UNROLL
    for (strided_share<batch, shape::threads> own{block.rank(), plan.draws}; own.has(0);
         own.own = own.position(batch)) {
      const auto drawn = from.template fetch<batch>([&](int item) {
        const word number = own.has(item) ? own.position(item) : own.own;
        return is_stratified ? stretches.position_in(number, seed) : stretches.position_in(0, seed + number);
      });
      own.for_each([&](int item, int number) {
        if (number < plan.samples || from.reader.before()(drawn[item], list[place])) list[place] = drawn[item];
        place = place + shape::threads < plan.samples ? place + shape::threads : block.rank();
      });
    }
    block.sync();
    return {from.reader, list, 0, plan.samples};
  }

  /// The block syncs before and after.
  COOP_DEVICE void rewind() const {
    block.sync();
    if (block.rank() == 0) cursor = 0;
    block.sync();
  }
};

/// Another for each row and round, so that one unlucky sample is not repeated.
COOP_DEVICE word seed_for(int64_t row, int round) { return (static_cast<word>(row) * 0x632BE5ABU) + (round << 20U); }

}  // namespace coop::detail
