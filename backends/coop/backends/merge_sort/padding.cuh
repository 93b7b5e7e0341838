// Making a partial tile full, for a comparator that knows no greatest key.
//
// Copies of the greatest valid record fill the tail, and mostly end up there again. Where a different record that
// equals them in order lands there instead, it takes the place of a copy afterwards.
#pragma once

#include <coop/backends/steps/team_reduce.cuh>
#include <coop/backends/steps/team_scan.cuh>

namespace coop::detail {

template <kernel_team Team, class Record, int Items>
class padding {
  using records_type = thread_data<Record, Items>;

  struct counts {
    int displaced;
    int intruders;  ///< Copies before the tail.
  };

  template <class Less>
  struct greater_of {
    const Less& less;
    COOP_DEVICE Record operator()(const Record& left, const Record& right) const {
      return less(left, right) ? right : left;
    }
  };

 public:
  /// No more records can be displaced than there are valid ones, or copies.
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(aligned_for_scratch(sizeof(Record) * Team::size * Items / 2),
             max_of(team_reduce_bytes<Team, Record, greater_of<bool>>(),
                    team_in_warp<Team> ? 0 : relay<Team, scan_cell<counts, true>>::bytes));

  COOP_DEVICE padding(const Team& team, int valid_items, cuda::std::byte* scratch)
      : team_{team}, own_{stretch_of<Items, true>(team, valid_items)}, scratch_{scratch} {}

  /// Pads the records, of which at least one is valid.
  template <architecture Arch, class Less>
  COOP_DEVICE void add(records_type& records, const Less& less) {
    pad_ = reduce_stretches<Arch, true, Record>(
        team_, own_, [&](int index) { return records[index]; }, greater_of<Less>{less}, scratch_);
    if constexpr (!team_in_warp<Team>) team_.sync();
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if (!own_.has(index)) records[index] = pad_;
    }
  }

  /// Brings any displaced records back before the tail. A block's scratch need not be free yet.
  COOP_DEVICE void remove(records_type& records) const {
    bool has_displaced = false;
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) has_displaced = is_displaced(records[index], index) || has_displaced;
    if (team_.any(has_displaced)) bring_back(records);
  }

 private:
  [[nodiscard]] COOP_DEVICE bool is_pad(const Record& record) const {
    word difference = 0;
    COOP_UNROLL
    for (int index = 0; index < words_in<Record>; ++index) difference |= record[index] ^ pad_[index];
    return difference == 0;
  }

  [[nodiscard]] COOP_DEVICE bool is_displaced(const Record& record, int index) const {
    return !is_pad(record) && !own_.has(index);
  }

  [[nodiscard]] COOP_DEVICE bool is_intruder(const Record& record, int index) const {
    return is_pad(record) && own_.has(index);
  }

  /// This is rare, so it rotates the records through loops that stay rolled and cost the common road no registers.
  template <class Visit>
  COOP_DEVICE static void for_each(records_type& records, Visit visit) {
    COOP_NO_UNROLL
    for (int index = 0; index < Items; ++index) {
      Record record = records[0];
      visit(record, index);
      records = make_items<Items>([&](int to) { return to + 1 < Items ? records[to + 1] : record; });
    }
  }

  /// Raking would be faster, but takes more registers than the whole sort.
  [[nodiscard]] COOP_DEVICE scanned<counts> scan_counts(const counts& own) const {
    constexpr scan_traits traits{.inclusive = true, .total = true};
    const auto sum = [](counts left, counts right) {
      return counts{left.displaced + right.displaced, left.intruders + right.intruders};
    };
    if constexpr (team_in_warp<Team>) {
      return scan_in_warp<traits>(team_, own, sum, no_seed{}, Team::size);
    } else {
      const auto scan = scan_by_parts<traits>(team_, own, sum, no_seed{}, Team::size, scratch_);
      team_.sync();
      return scan;
    }
  }

  COOP_DEVICE void bring_back(records_type& records) const {
    counts own{};
    for_each(records, [&](const Record& record, int index) {
      own.displaced += is_displaced(record, index) ? 1 : 0;
      own.intruders += is_intruder(record, index) ? 1 : 0;
    });
    const scanned<counts> scan = scan_counts(own);
    counts next = scan.value;

    // The counts step outside the `if`: ptxas 13.0 gets the address wrong after a conditional decrement.
    auto* displaced = reinterpret_cast<Record*>(scratch_);
    for_each(records, [&](const Record& record, int index) {
      const bool leaves = is_displaced(record, index);
      next.displaced -= leaves ? 1 : 0;
      if (leaves) displaced[next.displaced] = record;
    });
    team_.sync();
    for_each(records, [&](Record& record, int index) {
      const bool intrudes = is_intruder(record, index);
      next.intruders -= intrudes ? 1 : 0;
      if (intrudes && next.intruders < scan.total.displaced) record = displaced[next.intruders];
    });
    team_.sync();
  }

  Team team_;
  stretch<true, cuda::std::integral_constant<int, Items>> own_;
  cuda::std::byte* scratch_;
  Record pad_{};
};

}  // namespace coop::detail
