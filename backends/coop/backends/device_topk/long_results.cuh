// Results that are too long for a block: their entries are merged in scratch, and written by the whole GPU.
#pragma once

#include <coop/backends/device_sort/range_work.cuh>
#include <coop/backends/device_topk/list_block.cuh>
#include <coop/backends/device_topk/rows.cuh>

namespace coop::detail {

/// The policy of the merge, whose tiles are those that a finishing block sorts.
template <class Entry, class Policies>
struct merging_entries {
  constexpr merge_sort_policy operator()(architecture arch) const {
    const auto own = Policies::on(arch);
    auto policy = default_merge_sort_policy<Entry>(arch);
    policy.threads_per_block = own.threads_per_block;
    policy.items_per_thread = sorted_entries<Entry>(own);
    return policy;
  }
};

/// Sorts each of `rows` rows of `width` entries in place.
template <class Kind, architecture Arch, class Team>
void enqueue_entry_sorts(kernel_chain& chain, const Team& team, const typename Kind::reader& keys,
                         typename Kind::entry* chosen, int64_t rows, int64_t width) {
  using entry = typename Kind::entry;
  using policies =
      typename selected_policies<merging_entries<entry, typename Kind::policies>, typename Team::architectures>::type;
  using kind =
      sort_kind<Team, entry, no_value, typename Kind::reader::entry_order, false, policies, typename Kind::registry>;
  const sort_places<kind> places{{chosen, nullptr}, {chosen, nullptr}, {chain.take<entry>(rows * width), nullptr}};
  const range_list ranges{{{width}, rows, width}, width};
  const finishing<kind, Arch> last{chain, place::input, rows * width, rows, width};
  enqueue_clearing<kind>(chain, last.counters);
  enqueue_merging<kind>({team, ranges, range_bounds::of(ranges.rows), places, keys.before(), last.sink, last.counters},
                        chain);
  last.enqueue(chain, places, keys.before());
}

/// Writes one slot of the outputs.
template <class Reader, class Layout, class Results>
struct slot_writer {
  topk_rows<Layout> rows;
  Reader keys;
  const typename Reader::entry* chosen;
  int64_t width;
  Results results;

  COOP_DEVICE void operator()(int64_t position) const {
    const topk_row row = rows.at(rows.layout.count == 1 ? 0 : position / results.row_slots);
    const int64_t slot = position - (row.index * results.row_slots);
    if (row.is_faulty) return;
    results.write_or_pad(row, slot, keys, slot < width ? chosen[(row.index * width) + slot] : Reader::none());
  }
};

}  // namespace coop::detail
