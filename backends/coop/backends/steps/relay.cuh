// What a reduce and a scan have in common. In both, each part of a team leaves one value in a cell, the first part
// works through the cells, and the parts read their cells again.
#pragma once

#include <coop/backends/steps/shared_tile.cuh>
#include <coop/registry/operators.hpp>

namespace coop::detail {

template <class Operator>
concept exact_operator = known_operator<Operator> && Operator::exact;

/// Whether the operands' order leaves the result's bits alone. Among floats, min and max tell -0 from +0 by it.
template <class Operator>
concept commuting_operator = known_operator<Operator> && (Operator::exact || Operator::kind == operation::sum ||
                                                          Operator::kind == operation::product);

/// A thread's stretch of a sequence of `valid` items, in which each rank has `length`. `Length` is `int`, or an
/// `integral_constant` for items in registers.
template <bool Partial, class Length>
class stretch {
 public:
  COOP_DEVICE stretch(int rank, Length length, int valid) : length_{length}, valid_{valid}, first_{rank * length} {}

  static constexpr bool partial = Partial;
  static constexpr bool is_single = cuda::std::is_same_v<Length, cuda::std::integral_constant<int, 1>>;

  [[nodiscard]] COOP_DEVICE int valid_ranks() const { return static_cast<int>(ceil_div<unsigned>(valid_, length_)); }
  [[nodiscard]] COOP_DEVICE int position(int index) const { return first_ + index; }
  [[nodiscard]] COOP_DEVICE bool has(int index) const { return !Partial || index < valid_ - first_; }

  template <class Visit>
  COOP_DEVICE void for_each(int from, Visit visit) const {
    if constexpr (cuda::std::is_same_v<Length, int>) {
      for (int index = from; index < length_ && has(index); ++index) visit(index);
    } else {
      COOP_UNROLL
      for (int index = from; index < Length::value; ++index) {
        if (has(index)) visit(index);
      }
    }
  }

  /// The valid items `at(0)`, `at(1)` and so on, combined.
  template <class T, class At, class Operator>
  [[nodiscard]] COOP_DEVICE T fold(At at, const Operator& combine) const {
    if constexpr (!Partial && !cuda::std::is_same_v<Length, int>) {
      return fold_halves<T, 0, Length::value>(at, combine);
    } else {
      T total = has(0) ? T(at(0)) : zeroed<T>();
      for_each(1, [&](int index) { total = combine(total, at(index)); });
      return total;
    }
  }

 private:
  /// Halves do not wait for each other. Short chains suit the instructions that take three operands.
  template <class T, int Begin, int End, class At, class Operator>
  COOP_DEVICE static T fold_halves(At at, const Operator& combine) {
    if constexpr (End - Begin == 1) {
      return T(at(Begin));
    } else if constexpr (End - Begin <= 5) {
      return combine(fold_halves<T, Begin, End - 1>(at, combine), at(End - 1));
    } else {
      constexpr int middle = Begin + (((End - Begin) / 2) | 1);
      return combine(fold_halves<T, Begin, middle>(at, combine), fold_halves<T, middle, End>(at, combine));
    }
  }

  Length length_;
  int valid_;
  int first_;
};

template <int Items, bool Partial, kernel_team Team>
COOP_DEVICE stretch<Partial, cuda::std::integral_constant<int, Items>> stretch_of(const Team& team, int valid_items) {
  return {static_cast<int>(team.rank()), {}, valid_items};
}

/// Whether the team is its only part.
template <kernel_team Team>
inline constexpr bool is_one_part = team_across_warps<Team> && widest_lanes<Team> == Team::size;

template <kernel_team Team>
inline constexpr bool is_whole_warps =
    team_across_warps<Team> && Team::size > warp_size&& widest_lanes<Team> == warp_size;

/// Raking gives every thread a cell, so that only the first warp shuffles. Its lanes hold their cells in registers.
template <kernel_team Team, class T>
inline constexpr bool rakes = is_whole_warps<Team> && sizeof(T) <= 16 && sizeof(T) * (Team::size / warp_size) <= 128;

template <kernel_team Team, class T>
struct rake {
  using warp = lanes_team<warp_size, Team::block_size>;
  static constexpr int length = Team::size / warp_size;
  using tile = vector_tile<T, warp, length>;
  static constexpr cuda::std::size_t bytes = tile::bytes() + aligned_for_scratch(sizeof(T));

  warp lanes;
  tile cells;
  T* total;

  COOP_DEVICE rake(const Team& team, cuda::std::byte* scratch)
      : lanes{team.thread}, cells{lanes, scratch}, total{reinterpret_cast<T*>(scratch + tile::bytes())} {}
};

/// One `Cell` for each part of a team.
template <kernel_team Team, class Cell>
class relay {
  static_assert(alignof(Cell) <= scratch_alignment, "coop: an item may be aligned to at most 16 bytes");
  static constexpr int parts_of_grain =
      team_across_blocks<Team> ? 1
                               : min_of(Team::grain, ceil_div(Team::grain + warp_size - widest_lanes<Team>, warp_size));

 public:
  static constexpr cuda::std::size_t bytes = aligned_for_scratch(sizeof(Cell) * parts_of_grain);

  COOP_DEVICE relay(const Team& team, cuda::std::byte* scratch) : team_{team}, scratch_{scratch} {}

  /// Scratch for the part's own steps, which only a block needs.
  [[nodiscard]] COOP_DEVICE cuda::std::byte* part_scratch() const { return scratch_ + bytes; }

  [[nodiscard]] COOP_DEVICE int own_part() const { return part_holding(team_, static_cast<int>(team_.rank())); }

  /// How many of this part's members are among the team's first `ranks`. It may be negative.
  [[nodiscard]] COOP_DEVICE int ranks_in_part(int ranks) const {
    const auto part = part_of(team_);
    return min_of(ranks - (static_cast<int>(team_.rank()) - part.rank()), part.members());
  }

  [[nodiscard]] COOP_DEVICE Cell& own() const { return cells()[team_across_blocks<Team> ? 0 : own_part()]; }

  [[nodiscard]] COOP_DEVICE Cell& of(int part) const {
    if constexpr (team_across_blocks<Team>) {
      return *team_.of_block(cells(), part);
    } else {
      return cells()[part];
    }
  }

  /// In the first part: this thread's share of the cells of the parts that hold the first `ranks`.
  [[nodiscard]] COOP_DEVICE auto share(int ranks) const {
    const auto part = part_of(team_);
    const int parts = part_holding(team_, ranks - 1) + 1;
    if constexpr (team_across_warps<Team> && Team::alignment % warp_size == 0) {
      return stretch_of<1, true>(part, parts);
    } else {
      return stretch<true, int>{part.rank(), ceil_div(parts, part.members()), parts};
    }
  }

  /// In the first part: visits every cell once.
  template <class Visit>
  COOP_DEVICE void for_all(Visit visit) const {
    const auto all = share(static_cast<int>(team_.members()));
    all.for_each(0, [&](int index) { visit(of(all.position(index))); });
  }

  /// Waits for the first part, and takes what it left for this one.
  [[nodiscard]] COOP_DEVICE Cell collect() const {
    team_.sync();
    const Cell cell = own();
    part_of(team_).sync();
    return cell;
  }

 private:
  [[nodiscard]] COOP_DEVICE Cell* cells() const { return reinterpret_cast<Cell*>(scratch_); }

  Team team_;
  cuda::std::byte* scratch_;
};

}  // namespace coop::detail
