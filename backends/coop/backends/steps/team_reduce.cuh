// Combining a team's values in rank order.
#pragma once

#include <coop/backends/steps/relay.cuh>

namespace coop::detail {

/// The `known_operator` that takes the least of each of several unsigned numbers apart.
template <class Number, int Count>
struct least_of_each {
  static constexpr operation kind = operation::least;
  static constexpr bool exact = true;
  static constexpr bool by_word = sizeof(Number) == sizeof(word);
  static constexpr bool is_signed = false;
  using numbers = pack<Number, Count>;

  COOP_DEVICE static numbers identity() {
    return move_words(numbers{}, [](word zero) { return ~zero; });
  }

  COOP_DEVICE numbers operator()(numbers left, const numbers& right) const {
    COOP_UNROLL
    for (int index = 0; index < Count; ++index) left[index] = min_of(left[index], right[index]);
    return left;
  }
};

template <class Operator, class T>
concept wide_sum = exact_operator<Operator> && Operator::kind == operation::sum && sizeof(T) == 2 * sizeof(word);

/// Whether a warp can reduce in a few instructions, where the architecture has them.
template <class Operator, class T>
concept reduces_by_instruction = exact_operator<Operator> && (Operator::by_word || wide_sum<Operator, T>);

template <architecture Arch, class Operator, class T>
COOP_DEVICE T reduce_by_instruction(hardware::lane_mask mask, const T& value) {
  if constexpr (Operator::by_word) {
    constexpr bool compares = Operator::kind == operation::least || Operator::kind == operation::greatest;
    using number = cuda::std::conditional_t<compares && Operator::is_signed, int, word>;
    return move_words(value, [&](word part) {
      return static_cast<word>(hardware::reduce_lanes<Arch, Operator::kind>(mask, static_cast<number>(part)));
    });
  } else {
    // The low word goes in halves, whose sums have room for their carries.
    const auto parts = to_words(value);
    const auto sum = [&](word part) -> cuda::std::uint64_t {
      return hardware::reduce_lanes<Arch, operation::sum>(mask, part);
    };
    const auto high = sum(parts[1]) << 32U;
    const auto middle = sum(parts[0] >> 16U) << 16U;
    return static_cast<T>(high + middle + sum(parts[0] & 0xFFFFU));
  }
}

template <architecture Arch, bool Broadcast, bool Partial, team_in_warp Team, class T, class Operator>
COOP_DEVICE T reduce_in_warp(const Team& team, T value, const Operator& combine, int valid_ranks) {
  constexpr bool is_masked = Team::kind == team_kind::masked_lanes;
  // Siblings take turns at the instruction, but shuffle all at once.
  if constexpr (hardware::has_warp_reduction<Arch> && reduces_by_instruction<Operator, T> &&
                (Team::size == warp_size || is_masked)) {
    return reduce_by_instruction<Arch, Operator>(team.mask(), value);
  } else if constexpr (!is_masked && !Partial && commuting_operator<Operator>) {
    COOP_UNROLL
    for (int bit = 1; bit < Team::size; bit *= 2) value = combine(value, team.shuffle_xor(value, bit));
    return value;
  } else {
    COOP_UNROLL
    for (int step = 0; step < most_doublings<Team>; ++step) {
      const int distance = 1 << step;
      if (distance >= team.members()) break;
      const auto above = team.template shuffle_from<false>(value, distance);
      if (team.rank() < (Partial ? valid_ranks : team.members()) - distance) value = combine(value, above.value);
    }
    return Broadcast ? team.shuffle(value, 0) : value;
  }
}

/// Raking costs most warps only a store, but takes one more trip through scratch to tell them the total.
template <kernel_team Team, class T, class Operator, bool Broadcast>
inline constexpr bool reduces_by_raking = rakes<Team, T> && !(Broadcast && reduces_by_instruction<Operator, T>);

template <kernel_team Team, class T, class Operator, bool Broadcast = true>
COOP_HOST_DEVICE constexpr cuda::std::size_t team_reduce_bytes() {
  if constexpr (team_in_warp<Team> || is_one_part<Team>) {
    return 0;
  } else if constexpr (reduces_by_raking<Team, T, Operator, Broadcast>) {
    return rake<Team, T>::bytes;
  } else if constexpr (team_across_blocks<Team>) {
    return relay<Team, T>::bytes + team_reduce_bytes<block_team<Team::block_size>, T, Operator, false>();
  } else {
    return relay<Team, T>::bytes;
  }
}

/// The values of the first `valid_ranks` members, at least one, combined: on rank 0, and on all if `Broadcast`.
/// The team must sync before it uses the scratch for anything else.
template <architecture Arch, bool Broadcast, bool Partial, kernel_team Team, class T, class Operator>
COOP_DEVICE T team_reduce(const Team& team, T value, const Operator& combine, int valid_ranks,
                          cuda::std::byte* scratch);

/// The same for the items `at(index)` of each member's stretch.
template <architecture Arch, bool Broadcast, class T, kernel_team Team, class Stretch, class At, class Operator>
COOP_DEVICE T reduce_stretches(const Team& team, const Stretch& own, At at, const Operator& combine,
                               cuda::std::byte* scratch) {
  return team_reduce<Arch, Broadcast, Stretch::partial>(team, own.template fold<T>(at, combine), combine,
                                                        own.valid_ranks(), scratch);
}

/// Where a warp's reduction is this cheap, every warp that needs the total makes it itself. The scratch ends up free.
template <architecture Arch, bool Broadcast, kernel_team Team, class T, class Operator>
COOP_DEVICE T reduce_warps_twice(const Team& team, T value, const Operator& combine, cuda::std::byte* scratch) {
  const auto warp = lanes_of<warp_size>(team);
  const relay<Team, T> cells{team, scratch};
  value = reduce_in_warp<Arch, false, false>(warp, value, combine, warp_size);
  if (warp.rank() == 0) cells.own() = value;
  team.sync();
  const bool reads = (Broadcast ? warp.rank() : team.rank()) < Team::size / warp_size;
  value = reads ? cells.of(warp.rank()) : Operator::identity();
  team.sync();
  return reduce_in_warp<Arch, Broadcast, false>(warp, value, combine, warp_size);
}

template <architecture Arch, bool Broadcast, bool Partial, kernel_team Team, class T, class Operator>
COOP_DEVICE T reduce_by_raking(const Team& team, T value, const Operator& combine, int valid_ranks,
                               cuda::std::byte* scratch) {
  const rake<Team, T> raked{team, scratch};
  raked.cells.write(team.rank(), value);
  team.sync();
  if (is_among_first<warp_size>(team)) {
    const auto cells = raked.cells.read_blocked();
    value = reduce_stretches<Arch, false, T>(
        raked.lanes, stretch_of<cells.size(), Partial>(raked.lanes, valid_ranks),
        [&](int index) { return cells[index]; }, combine, nullptr);
    if (Broadcast && team.rank() == 0) *raked.total = value;
  }
  team.sync();
  return Broadcast ? *raked.total : value;
}

template <architecture Arch, bool Broadcast, bool Partial, kernel_team Team, class T, class Operator>
COOP_DEVICE T reduce_by_parts(const Team& team, T value, const Operator& combine, int valid_ranks,
                              cuda::std::byte* scratch) {
  const auto part = part_of(team);
  const relay<Team, T> cells{team, scratch};
  value = team_reduce<Arch, false, Partial>(part, value, combine, max_of(cells.ranks_in_part(valid_ranks), 1),
                                            cells.part_scratch());
  if (part.rank() == 0) cells.own() = value;
  team.sync();
  if (cells.own_part() == 0) {
    const auto own = cells.share(valid_ranks);
    value = reduce_stretches<Arch, Broadcast, T>(
        part, own, [&](int index) { return cells.of(own.position(index)); }, combine, cells.part_scratch());
    if constexpr (Broadcast) {
      part.sync();
      cells.for_all([&](T& cell) { cell = value; });
    }
  }
  if constexpr (Broadcast) return cells.collect();
  team.sync();
  return value;
}

template <architecture Arch, bool Broadcast, bool Partial, kernel_team Team, class T, class Operator>
COOP_DEVICE T team_reduce(const Team& team, T value, const Operator& combine, int valid_ranks,
                          cuda::std::byte* scratch) {
  if constexpr (Partial && exact_operator<Operator>) {
    return team_reduce<Arch, Broadcast, false>(team, team.rank() < valid_ranks ? value : Operator::identity(), combine,
                                               static_cast<int>(team.members()), scratch);
  } else if constexpr (team_in_warp<Team>) {
    return reduce_in_warp<Arch, Broadcast, Partial>(team, value, combine, valid_ranks);
  } else if constexpr (is_one_part<Team>) {
    return reduce_in_warp<Arch, Broadcast, Partial>(part_of(team), value, combine, valid_ranks);
  } else if constexpr (reduces_by_raking<Team, T, Operator, Broadcast>) {
    return reduce_by_raking<Arch, Broadcast, Partial>(team, value, combine, valid_ranks, scratch);
  } else if constexpr (is_whole_warps<Team> && reduces_by_instruction<Operator, T>) {
    return reduce_warps_twice<Arch, Broadcast>(team, value, combine, scratch);
  } else {
    return reduce_by_parts<Arch, Broadcast, Partial>(team, value, combine, valid_ranks, scratch);
  }
}

}  // namespace coop::detail
