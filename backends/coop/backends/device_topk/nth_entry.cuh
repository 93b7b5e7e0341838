// One block finds the n-th entry of a source of any length, exactly.
//
// Each level counts the entries of a window into buckets, and keeps the bucket with the n-th. Numbers are bucketed by
// their range, and other entries by splitters. The last few are ordered by comparing all their pairs.
#pragma once

#include <coop/backends/device_topk/entries.cuh>
#include <coop/backends/steps/count_before.cuh>

namespace coop::detail {

template <class Reader, int Threads, architecture Arch>
class nth_entry {
  using team = block_team<Threads>;
  using entry = typename Reader::entry;
  using source = entry_source<Reader>;
  using number = cuda::std::conditional_t<coded_entries<Reader>, entry, word>;
  using least = builtin_operator<operation::least, number>;
  using extremes = least_of_each<number, 2>;

 public:
  static constexpr int few = min_of(Threads - 1, 128);

 private:
  /// The entries after `low`, if there is one, and up to `high`.
  struct window {
    entry low;
    entry high;
    bool has_low;
    int64_t before;
    int64_t inside;
  };

  struct alignas(scratch_alignment) notes {
    entry gathered[few];
    word counts[Threads];
    word tickets;
    word size;
    int bucket;
    int64_t before;
    int64_t inside;
  };

  static constexpr bool reduces_pairs = sizeof(number) <= 8;
  static constexpr cuda::std::size_t reduce_bytes =
      reduces_pairs ? team_reduce_bytes<team, pack<number, 2>, extremes>() : team_reduce_bytes<team, number, least>();

 public:
  static constexpr cuda::std::size_t bytes =
      sizeof(notes) + max_of(reduce_bytes, team_scan_bytes<team, int64_t, false>());

  COOP_DEVICE nth_entry(const team& block, cuda::std::byte* scratch)
      : block_{block}, notes_{*reinterpret_cast<notes*>(scratch)}, rest_{scratch + sizeof(notes)} {}

  /// A bar that exactly `wanted` entries reach, which is at least one. If all do, it is `none()`.
  [[nodiscard]] COOP_DEVICE entry bar_for(const source& entries, int64_t wanted) const {
    window open{Reader::none(), Reader::none(), false, 0, entries.count};
    COOP_NO_UNROLL
    while (open.before + open.inside > wanted) {
      const int64_t inside = open.inside;
      const bool is_last = inside <= few;
      const int gathered = is_last || !coded_entries<Reader> ? gather(entries, open) : 0;
      if (is_last) return wanted - open.before <= gathered ? notes_.gathered[wanted - open.before - 1] : open.high;
      if constexpr (coded_entries<Reader>) {
        narrow_by_range(entries, open, wanted);
      } else {
        narrow_by_splitters(entries, open, wanted, gathered);
      }
      // Only a broken comparator fails to narrow it.
      if (open.inside >= inside) break;
    }
    return open.high;
  }

  /// Sorts up to `few` entries in shared memory. The block syncs afterwards.
  COOP_DEVICE void order_few(const Reader& reader, entry* list, int count) const {
    const bool has_one = block_.rank() < count;
    const entry own = has_one ? list[block_.rank()] : Reader::none();
    int place = 0;
    if (has_one) {
      for (int other = 0; other < count; ++other) place += reader.before()(list[other], own) ? 1 : 0;
    }
    block_.sync();
    if (has_one) list[place] = own;
    block_.sync();
  }

 private:
  template <class Visit>
  COOP_DEVICE void for_each_in(const source& entries, const window& open, Visit visit) const {
    const auto& before = entries.reader.before();
    entries.for_each(block_, [&](const entry& one, int64_t /*index*/) {
      if (!before(open.high, one) && (!open.has_low || before(open.low, one))) visit(one);
    });
  }

  /// Puts the window's entries in order or, of more than a few, some that are evenly spread.
  [[nodiscard]] COOP_DEVICE int gather(const source& entries, const window& open) const {
    const auto step = static_cast<word>(coded_entries<Reader> ? 1 : ceil_div<int64_t>(open.inside, few));
    block_.sync();
    if (block_.rank() == 0) notes_.tickets = notes_.size = 0;
    block_.sync();
    for_each_in(entries, open, [&](const entry& one) {
      if (step != 1 && hardware::fetch_add(&notes_.tickets, 1U) % step != 0) return;
      const word place = hardware::fetch_add(&notes_.size, 1U);
      if (place < few) notes_.gathered[place] = one;
    });
    block_.sync();
    const auto count = static_cast<int>(min_of<word>(notes_.size, few));
    order_few(entries.reader, notes_.gathered, count);
    return count;
  }

  COOP_DEVICE void narrow_by_range(const source& entries, window& open, int64_t wanted) const {
    auto both = extremes::identity();
    for_each_in(entries, open, [&](entry one) { both = extremes{}(both, {{one, ~one}}); });
    if constexpr (reduces_pairs) {
      both = team_reduce<Arch, true, false>(block_, both, extremes{}, Threads, rest_);
    } else {
      // nvcc would shuffle a pair of 128-bit integers through local memory.
      COOP_UNROLL
      for (entry& each : both.parts) {
        each = team_reduce<Arch, true, false>(block_, each, least{}, Threads, rest_);
        block_.sync();
      }
    }
    const entry first = both[0];
    const entry span = ~both[1] - first;
    const int shift = max_of<int>(cuda::std::bit_width(span) - cuda::std::countr_zero(unsigned{Threads}), 0);
    const int bucket =
        keep_bucket(entries, open, wanted, [&](entry one) { return static_cast<int>((one - first) >> shift); });
    const entry start = static_cast<entry>(bucket) << shift;
    open.has_low = first + start != 0;
    open.low = first + start - 1;
    open.high = first + min_of(start + ((entry{1} << shift) - 1), span);
  }

  COOP_DEVICE void narrow_by_splitters(const source& entries, window& open, int64_t wanted, int splitters) const {
    const int bucket = keep_bucket(entries, open, wanted, [&](const entry& one) {
      int passed = 0;
      COOP_NO_UNROLL
      for (int step = cuda::std::bit_floor(unsigned{few}); step > 0; step /= 2) {
        if (passed + step <= splitters && entries.reader.before()(notes_.gathered[passed + step - 1], one))
          passed += step;
      }
      return passed;
    });
    if (bucket > 0) open.low = notes_.gathered[bucket - 1];
    if (bucket < splitters) open.high = notes_.gathered[bucket];
    open.has_low = open.has_low || bucket > 0;
  }

  /// Finds the bucket with the `wanted`-th entry, and sets the window's counts to that bucket's.
  template <class BucketOf>
  [[nodiscard]] COOP_DEVICE int keep_bucket(const source& entries, window& open, int64_t wanted,
                                            BucketOf bucket_of) const {
    constexpr int64_t most_counted = ~word{0};
    int64_t own = 0;
    COOP_NO_UNROLL
    for (int64_t first = 0; first < entries.count; first += most_counted) {
      notes_.counts[block_.rank()] = 0;
      block_.sync();
      if (block_.rank() == 0) notes_.bucket = 0, notes_.before = 0, notes_.inside = 0;
      for_each_in(entries.slice(first, most_counted), open,
                  [&](const entry& one) { hardware::fetch_add(&notes_.counts[bucket_of(one)], 1U); });
      block_.sync();
      own += notes_.counts[block_.rank()];
    }
    const int64_t before =
        open.before +
        team_scan<scan_traits{}>(block_, own, builtin_operator<operation::sum, int64_t>{}, no_seed{}, Threads, rest_)
            .value;
    if (before < wanted && wanted <= before + own)
      notes_.bucket = block_.rank(), notes_.before = before, notes_.inside = own;
    block_.sync();
    open.before = notes_.before;
    open.inside = notes_.inside;
    return notes_.bucket;
  }

  team block_;
  notes& notes_;
  cuda::std::byte* rest_;
};

}  // namespace coop::detail
