// Scanning a team's values in rank order.
#pragma once

#include <coop/backends/steps/relay.cuh>
#include <coop/registry/families/reduce_scan.hpp>

namespace coop::detail {

template <class T>
struct scanned {
  T value;  ///< The seed and the values before this member's, and its own if inclusive. For none, 0 in an exact sum.
  T total;  ///< Only if the traits ask for it.
};

template <class Seed>
inline constexpr bool is_seeded = !cuda::std::is_same_v<Seed, no_seed>;

template <class Operator>
concept exact_sum = exact_operator<Operator> && Operator::kind == operation::sum;

/// Puts `carry` in front of a scan that had no seed.
template <scan_traits Traits, class T, class Operator>
COOP_DEVICE void put_in_front(const T& carry, scanned<T>& scan, bool is_first, const Operator& combine) {
  scan.value = !Traits.inclusive && is_first ? carry : combine(carry, scan.value);
}

template <scan_traits Traits, team_in_warp Team, class T, class Operator, class Seed>
COOP_DEVICE scanned<T> scan_in_warp(const Team& team, const T& value, const Operator& combine, const Seed& seed,
                                    int valid_ranks) {
  const bool is_valid = !Traits.partial || team.rank() < valid_ranks;
  T through = value;
  COOP_UNROLL
  for (int step = 0; step < most_doublings<Team>; ++step) {
    const int distance = 1 << step;
    if (distance >= team.members()) break;
    const auto below = team.template shuffle_from<true>(through, distance);
    if constexpr (exact_sum<Operator> && sizeof(T) == sizeof(int)) {
      auto sum = static_cast<int>(through);
      hardware::add_if(below.exists, sum, static_cast<int>(below.value));
      through = static_cast<T>(sum);
    } else if (team.rank() >= distance && is_valid) {
      // Unlike the shuffle's own flag, that test is ready before the value is.
      through = combine(below.value, through);
    }
  }

  scanned<T> scan{through, through};
  if constexpr (!Traits.inclusive && exact_sum<Operator>) {
    scan.value = static_cast<T>(Operator::wrapping(through) - Operator::wrapping(value));
  } else if constexpr (!Traits.inclusive && most_lanes<Team> > 1) {
    scan.value = team.template shuffle_from<true>(through, 1).value;
  }
  constexpr bool calls_back = requires { seed.callback; };
  if constexpr (Traits.total || calls_back) scan.total = team.shuffle(through, valid_ranks - 1);

  if constexpr (calls_back) {
    const T carry = team.shuffle(team.rank() == 0 ? static_cast<T>((*seed.callback)(T(scan.total))) : value, 0);
    if (is_valid) put_in_front<Traits>(carry, scan, team.rank() == 0, combine);
  } else if constexpr (is_seeded<Seed>) {
    if (is_valid) put_in_front<Traits>(seed.value, scan, team.rank() == 0, combine);
  }
  return scan;
}

template <class T, bool Total>
using scan_cell = thread_data<T, Total ? 2 : 1>;

template <kernel_team Team, class T, bool Total>
COOP_HOST_DEVICE constexpr cuda::std::size_t team_scan_bytes() {
  if constexpr (team_in_warp<Team> || is_one_part<Team>) {
    return 0;
  } else if constexpr (rakes<Team, T>) {
    return rake<Team, T>::bytes;
  } else if constexpr (team_across_blocks<Team>) {
    return relay<Team, scan_cell<T, Total>>::bytes + team_scan_bytes<block_team<Team::block_size>, T, Total>();
  } else {
    return relay<Team, scan_cell<T, Total>>::bytes;
  }
}

/// Scans the values of the first `valid_ranks` members, at least one. The team must sync before it uses the scratch for
/// anything else.
template <scan_traits Traits, kernel_team Team, class T, class Operator, class Seed>
COOP_DEVICE scanned<T> team_scan(const Team& team, const T& value, const Operator& combine, const Seed& seed,
                                 int valid_ranks, cuda::std::byte* scratch);

/// Scans the items `at(index)` of each member's stretch in place, and returns their total if the traits ask for it.
template <scan_traits Traits, class T, kernel_team Team, class Stretch, class At, class Operator, class Seed>
COOP_DEVICE T scan_stretches(const Team& team, const Stretch& own, At at, const Operator& combine, const Seed& seed,
                             cuda::std::byte* scratch) {
  constexpr scan_traits of_ranks{Traits.inclusive && Stretch::is_single, Stretch::partial, Traits.total};
  const scanned<T> scan =
      team_scan<of_ranks>(team, own.template fold<T>(at, combine), combine, seed, own.valid_ranks(), scratch);
  const bool has_carry = is_seeded<Seed> || exact_sum<Operator> || team.rank() > 0;
  T carry = scan.value;
  own.for_each(0, [&](int index) {
    T& item = at(index);
    const T through = Stretch::is_single ? carry : index > 0 || has_carry ? combine(carry, item) : item;
    item = Traits.inclusive ? through : carry;
    carry = through;
  });
  return scan.total;
}

template <scan_traits Traits, kernel_team Team, class T, class Operator, class Seed>
COOP_DEVICE scanned<T> scan_by_raking(const Team& team, const T& value, const Operator& combine, const Seed& seed,
                                      int valid_ranks, cuda::std::byte* scratch) {
  const rake<Team, T> raked{team, scratch};
  raked.cells.write(team.rank(), value);
  team.sync();
  if (is_among_first<warp_size>(team)) {
    auto cells = raked.cells.read_blocked();
    const T total = scan_stretches<Traits, T>(
        raked.lanes, stretch_of<cells.size(), Traits.partial>(raked.lanes, valid_ranks),
        [&](int index) -> T& { return cells[index]; }, combine, seed, nullptr);
    raked.cells.write_blocked(cells);
    if (Traits.total && team.rank() == 0) *raked.total = total;
  }
  team.sync();
  const T result = raked.cells.read(team.rank());
  return {result, Traits.total ? *raked.total : result};
}

template <scan_traits Traits, kernel_team Team, class T, class Operator, class Seed>
COOP_DEVICE scanned<T> scan_by_parts(const Team& team, const T& value, const Operator& combine, const Seed& seed,
                                     int valid_ranks, cuda::std::byte* scratch) {
  using cell = scan_cell<T, Traits.total>;
  constexpr int total_slot = cell::size() - 1;
  const auto part = part_of(team);
  const relay<Team, cell> cells{team, scratch};
  const int own_ranks = cells.ranks_in_part(valid_ranks);
  scanned<T> scan = team_scan<scan_traits{Traits.inclusive, Traits.partial}>(
      part, value, combine, no_seed{}, max_of(own_ranks, 1), cells.part_scratch());
  if (part.rank() == own_ranks - 1) {
    cells.own()[0] = Traits.inclusive ? scan.value : part.rank() == 0 ? value : combine(scan.value, value);
  }
  team.sync();
  if (cells.own_part() == 0) {
    const auto own = cells.share(valid_ranks);
    const T total = scan_stretches<scan_traits{.total = Traits.total}, T>(
        part, own, [&](int index) -> T& { return cells.of(own.position(index))[0]; }, combine, seed,
        cells.part_scratch());
    if constexpr (Traits.total) cells.for_all([&](cell& each) { each[total_slot] = total; });
  }
  const cell received = cells.collect();
  const bool has_carry = is_seeded<Seed> || cells.own_part() > 0;
  if (has_carry && part.rank() < own_ranks) put_in_front<Traits>(received[0], scan, part.rank() == 0, combine);
  scan.total = received[total_slot];
  return scan;
}

template <scan_traits Traits, kernel_team Team, class T, class Operator, class Seed>
COOP_DEVICE scanned<T> team_scan(const Team& team, const T& value, const Operator& combine, const Seed& seed,
                                 int valid_ranks, cuda::std::byte* scratch) {
  if constexpr (team_in_warp<Team>) {
    return scan_in_warp<Traits>(team, value, combine, seed, valid_ranks);
  } else if constexpr (is_one_part<Team>) {
    return scan_in_warp<Traits>(part_of(team), value, combine, seed, valid_ranks);
  } else if constexpr (rakes<Team, T>) {
    return scan_by_raking<Traits>(team, value, combine, seed, valid_ranks, scratch);
  } else {
    return scan_by_parts<Traits>(team, value, combine, seed, valid_ranks, scratch);
  }
}

}  // namespace coop::detail
