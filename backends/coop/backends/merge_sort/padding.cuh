// Making a partial tile full, for a comparator that knows no greatest key.
//
// Copies of the greatest valid record fill the tail, and mostly end up there again. Where a different record that
// equals them in order lands there instead, it takes the place of a copy afterwards.
#pragma once

#include <coop/backends/steps/gather.cuh>
#include <coop/backends/steps/team_scan.cuh>

namespace coop::detail {

template <kernel_team Team, class Record, int Items>
class padding {
  using records_type = thread_data<Record, Items>;

 public:
  /// No more records can be displaced than there are valid ones, or copies.
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(aligned_for_scratch(sizeof(Record) * Team::size * Items / 2), from_rank_bytes<Team, Record>);

  /// Pads the records, of which at least one is valid.
  template <class Less>
  COOP_DEVICE padding(const Team& team, records_type& records, int valid_items, const Less& less,
                      cuda::std::byte* scratch)
      : team_{team}, own_valid_{valid_items - (team.rank() * Items)}, scratch_{scratch} {
    const auto greater_of = [&](const Record& left, const Record& right) { return less(left, right) ? right : left; };
    // The order must never see an invalid record.
    pad_ = from_rank(team, records[0], 0, scratch);
    if constexpr (Team::kind == team_kind::block) team.sync();
    fill(records);

    Record greatest = records[0];
    COOP_UNROLL
    for (int index = 1; index < Items; ++index) greatest = greater_of(greatest, records[index]);
    pad_ = team_scan(team, greatest, greater_of, scratch).total;
    fill(records);
  }

  /// Brings any displaced records back before the tail. A block's scratch need not be free yet.
  COOP_DEVICE void remove(records_type& records) const {
    bool has_displaced = false;
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) has_displaced = is_displaced(records[index], index) || has_displaced;
    if (team_.any(has_displaced)) bring_back(records);
  }

 private:
  struct counts {
    int displaced;
    int intruders;  ///< Copies before the tail.
  };

  COOP_DEVICE void fill(records_type& records) const {
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if (index >= own_valid_) records[index] = pad_;
    }
  }

  [[nodiscard]] COOP_DEVICE bool is_pad(const Record& record) const {
    word difference = 0;
    COOP_UNROLL
    for (int index = 0; index < words_in<Record>; ++index) difference |= record[index] ^ pad_[index];
    return difference == 0;
  }

  [[nodiscard]] COOP_DEVICE bool is_displaced(const Record& record, int index) const {
    return !is_pad(record) && index >= own_valid_;
  }

  [[nodiscard]] COOP_DEVICE bool is_intruder(const Record& record, int index) const {
    return is_pad(record) && index < own_valid_;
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

  COOP_DEVICE void bring_back(records_type& records) const {
    counts own{};
    for_each(records, [&](const Record& record, int index) {
      own.displaced += is_displaced(record, index) ? 1 : 0;
      own.intruders += is_intruder(record, index) ? 1 : 0;
    });
    const auto add = [](counts left, counts right) {
      return counts{left.displaced + right.displaced, left.intruders + right.intruders};
    };
    const auto scan = team_scan(team_, own, add, scratch_);
    counts next = scan.inclusive;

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
  int own_valid_;
  cuda::std::byte* scratch_;
  Record pad_{};
};

}  // namespace coop::detail
