// One block finishes each row, from the row itself or from what the rounds of many blocks left of it.
#pragma once

#include <coop/backends/device_topk/split_rows.cuh>
#include <coop/backends/steps/delegate.cuh>

namespace coop::detail {

template <class Kind, architecture Arch>
class row_finisher : list_block<Kind, Arch> {
  using base = list_block<Kind, Arch>;
  using entry = typename Kind::entry;
  using reader = typename Kind::reader;
  using source = entry_source<reader>;
  using base::block, base::capacity, base::cursor, base::list, base::nth;
  using sort_problem =
      merge_sort_problem<typename base::team, entry, no_value, base::sorted_items, typename reader::entry_order,
                         sort_traits{.partial = true}, typename Kind::registry>;

  /// What all threads share stays in shared memory, since the sift and the sort need the registers.
  struct notes {
    topk_row row;
    selection_task<entry> task;
  };
  static constexpr cuda::std::size_t notes_start = aligned_for_scratch(base::bytes_with(step_bytes<sort_problem>));

 public:
  using base::threads;
  static constexpr cuda::std::size_t shared_bytes = notes_start + sizeof(notes);
  static constexpr int blocks = base::blocks_for(shared_bytes);

  template <class Results>
  COOP_DEVICE void finish(const reader& keys, const topk_row& given, const split_rows<entry>& split,
                          const Results& results, bool is_sorted) const {
    const auto& [row, task] = notes_;
    block.sync();
    if (block.rank() == 0) {
      const split_row<entry>* state = split.state_of(given);
      notes_ = {given, state == nullptr ? selection_task<entry>::of(given) : state->outcome()};
    }
    block.sync();
    const auto chosen = [&] { return split.chosen == nullptr ? list : split.chosen_of(row.index) + task.settled; };
    const int count = task.wanted == 0 ? 0 : choose(shortlist(keys), chosen);
    if (split.chosen != nullptr) {
      COOP_NO_UNROLL
      for (int64_t place = count + block.rank(); place < split.most_wanted - task.settled; place += threads)
        chosen()[place] = reader::none();
      return;
    }
    if (is_sorted) sort(keys, count);
    COOP_NO_UNROLL
    for (int slot = block.rank(); slot < count; slot += threads) results.write_or_pad(row, slot, keys, list[slot]);
    results.pad_from(block, row, count, keys.order);
  }

 private:
  /// The list, filled with entries among which are the wanted ones. If those do not fit, it is all of the task's.
  [[nodiscard]] COOP_DEVICE source shortlist(const reader& keys) const {
    const auto all = [&] { return source{keys, notes_.task.list, notes_.row.items.begin, notes_.task.count}; };
    if (notes_.task.count <= capacity) {
      all().template for_each<false, 2 * source::batch>(block,
                                                        [&](const entry& one, int64_t index) { list[index] = one; });
      block.sync();
      return {keys, list, 0, notes_.task.count};
    }
    const sample_plan plan = base::odds(false).plan(notes_.task.count, notes_.task.wanted, capacity, capacity);
    if (plan.mean_open > capacity) return all();
    const entry bar = nth.bar_for(base::draw(all(), plan, seed_for(notes_.row.index, -1)), plan.last_rank);
    base::rewind();
    bool is_full = false;
    sift<base::policy.load_modifier>(block, all(), bar, 0, 1, [&](const entry& one) {
      const word place = hardware::fetch_add(&cursor, 1U);
      if (place < capacity) list[place] = one;
      is_full = is_full || place >= capacity;
    });
    if (block.any(is_full) || cursor < static_cast<word>(notes_.task.wanted)) return all();
    return {keys, list, 0, cursor};
  }

  /// Puts the wanted entries in `target()`, which may be their own list. Only a broken comparator yields fewer.
  template <class Target>
  [[nodiscard]] COOP_DEVICE int choose(const source& entries, Target target) const {
    const entry bar = nth.bar_for(entries, notes_.task.wanted);
    base::rewind();
    const auto wanted = static_cast<word>(notes_.task.wanted);
    entry* chosen = target();
    entries.template for_each<true>(block, [&](const entry& one, int64_t /*index*/) {
      if (entries.reader.before()(bar, one)) return;
      const word place = hardware::fetch_add(&cursor, 1U);
      if (place < wanted) chosen[place] = one;
    });
    block.sync();
    return static_cast<int>(min_of<word>(cursor, wanted));
  }

  COOP_DEVICE void sort(const reader& keys, int count) const {
    if (count <= base::selector::few) return nth.order_few(keys, list, count);
    const int first = block.rank() * base::sorted_items;
    sort_problem sorted{block,
                        make_items<base::sorted_items>([&](int item) { return list[min_of(first + item, count - 1)]; }),
                        {},
                        keys.before(),
                        count};
    block.sync();
    delegate<Arch>(sorted, reinterpret_cast<cuda::std::byte*>(list));
    COOP_UNROLL
    for (int item = 0; item < base::sorted_items; ++item) list[first + item] = sorted.keys[item];
    block.sync();
  }

  notes& notes_ = *reinterpret_cast<notes*>(hardware::dynamic_shared() + notes_start);
};

template <class Kind>
using own_row_finisher = row_finisher<Kind, kernel_architecture<Kind>()>;

template <class Kind, class Layout, class Results>
__global__ void __launch_bounds__(own_row_finisher<Kind>::threads, own_row_finisher<Kind>::blocks)
    finish_rows(topk_rows<Layout> rows, row_choice choice, typename Kind::reader keys,
                split_rows<typename Kind::entry> split, Results results, bool is_sorted) {
  follow_chain();
  rows.template for_each<true>(
      block_team<own_row_finisher<Kind>::threads>{hardware::thread_index().x}, choice,
      [&](const topk_row& row) { own_row_finisher<Kind>{}.finish(keys, row, split, results, is_sorted); });
}

}  // namespace coop::detail
