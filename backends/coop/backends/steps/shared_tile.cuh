// A team's tile in its scratch, addressed by position.
#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

/// Names one layout of a provider's scratch, by all that it depends on.
template <class Provider, class Team, cuda::std::size_t... Numbers>
struct scratch_key;

/// Where the scratch continues after a part that takes `grain_bytes` for each grain.
template <kernel_team Team>
COOP_DEVICE cuda::std::byte* scratch_after(const Team& team, cuda::std::byte* scratch, cuda::std::size_t grain_bytes) {
  const int grains = team_across_blocks<Team> ? 1 : static_cast<int>(team.members() / Team::grain);
  return scratch + (static_cast<int>(grain_bytes) * grains);
}

/// A tile with `Gap` empty cells after every `Period`, against bank conflicts. Each block holds its own threads'
/// blocked share.
template <class T, kernel_team Team, int Items, int Period, int Gap>
class padded_tile {
  static_assert(alignof(T) <= scratch_alignment, "coop: an item may be aligned to at most 16 bytes");
  using cell = pack<T, 1>;
  static constexpr int grain_items = Team::grain * Items;

 public:
  /// The most items that one access can move, starting from a multiple of that.
  static constexpr int width = vector_width<T>(Gap == 0 ? Items : power_of_two_factor(Items, Gap));

  /// The bytes of a tile that may also be read, but not written, `overrun` positions past its end.
  COOP_HOST_DEVICE static constexpr cuda::std::size_t bytes(int overrun = 0) {
    return aligned_for_scratch(sizeof(cell) * (grain_items + (ceil_div(grain_items, Period) * Gap) + overrun));
  }

  COOP_DEVICE padded_tile(const Team& team, cuda::std::byte* scratch)
      : team_{team}, cells_{reinterpret_cast<cell*>(scratch)} {}

  [[nodiscard]] COOP_DEVICE const T& at(int position) const { return (*find(position))[0]; }
  [[nodiscard]] COOP_DEVICE T read(int position) const { return cell{*find(position)}[0]; }
  COOP_DEVICE void write(int position, const T& value) const { *find(position) = cell{{value}}; }

  [[nodiscard]] COOP_DEVICE thread_data<T, Items> read(const thread_data<int, Items>& positions) const {
    return make_items<Items>([&](int index) { return read(positions[index]); });
  }

  COOP_DEVICE void write_blocked(const thread_data<T, Items>& data) const {
    COOP_UNROLL
    for (int first = 0; first < Items; first += width) blocked(first) = pack_from<width>(data, first);
  }

  [[nodiscard]] COOP_DEVICE thread_data<T, Items> read_blocked() const {
    const auto packs = make_items<Items / width>([&](int index) { return blocked(index * width); });
    return make_items<Items>([&](int index) { return packs[index / width][index % width]; });
  }

  /// The vector at index `own + offset`, in a tile of such vectors.
  template <int Width>
  [[nodiscard]] COOP_DEVICE pack<T, Width>& vector_at(int own, int offset) const {
    // Where the offset is a constant, this leaves one address for all of a thread's accesses.
    const bool splits = !team_across_blocks<Team> && Team::size != dynamic_size && offset * Width % Period == 0;
    cell* first =
        splits ? find(own * Width) + (offset * Width / Period * (Period + Gap)) : find((own + offset) * Width);
    return *reinterpret_cast<pack<T, Width>*>(first);
  }

  [[nodiscard]] COOP_DEVICE cell& striped(int index) const {
    return vector_at<1>(static_cast<int>(team_.rank()), index * static_cast<int>(team_.members()));
  }

 private:
  COOP_DEVICE static unsigned slot(unsigned position) { return position + (position / Period * Gap); }

  [[nodiscard]] COOP_DEVICE cell* find(unsigned position) const {
    if constexpr (team_across_blocks<Team>) {
      const unsigned block = min_of(position / grain_items, static_cast<unsigned>(team_.blocks) - 1);
      return team_.of_block(cells_, static_cast<int>(block)) + slot(position - (block * grain_items));
    } else {
      return cells_ + slot(position);
    }
  }

  [[nodiscard]] COOP_DEVICE pack<T, width>& blocked(int index) const {
    const int rank = team_across_blocks<Team> ? static_cast<int>(team_.thread) : static_cast<int>(team_.rank());
    cell* first = Items % Period == 0   ? cells_ + (rank * static_cast<int>(slot(Items))) + slot(index)
                  : Period % Items == 0 ? cells_ + slot(rank * Items) + index
                                        : cells_ + slot((rank * Items) + index);
    return *reinterpret_cast<pack<T, width>*>(first);
  }

  Team team_;
  cell* cells_;
};

/// Threads' shares lie an odd number of items apart, which suits accesses of one item, to any position.
template <class T, kernel_team Team, int Items>
using shared_tile = padded_tile<T, Team, Items, Items, 1 - (Items % 2)>;

/// Threads' shares move in vectors, and where those would collide, each line of banks ends in a gap of one vector.
template <class T, kernel_team Team, int Items, int Vector = vector_width<T>(0)>
using vector_tile =
    padded_tile<T, Team, Items, 8 * Vector, sizeof(T[Vector]) == 16 && Items % (2 * Vector) == 0 ? Vector : 0>;

/// The positions of a thread's own items.
template <int Items, kernel_team Team>
COOP_DEVICE thread_data<int, Items> blocked_positions(const Team& team) {
  return make_items<Items>([&](int index) { return (static_cast<int>(team.rank()) * Items) + index; });
}

}  // namespace coop::detail
