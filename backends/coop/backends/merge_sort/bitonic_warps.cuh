// The bitonic merge sort, continued across the warps of a block.
//
// Each warp's records form a row in shared memory. All the stages of a merge that compare different warps then stay
// within one column, so a thread runs them on a column in its registers. The stages within a warp follow by shuffle.
#pragma once

#include <coop/backends/merge_sort/bitonic_lanes.cuh>
#include <coop/backends/merge_sort/bitonic_masked.cuh>

namespace coop::detail {

/// One warp's row. Items `i` and `Items - 1 - i` of all lanes fill a line of 64 cells, the second ones backwards,
/// which makes reversing the row a swap of the lines' halves and keeps every access free of bank conflicts.
template <class Record, int Items>
class warp_row {
  static constexpr int half = Items / 2;
  static constexpr int width = power_of_two_factor<int>(half, scratch_alignment / sizeof(Record));
  static constexpr int line_cells = 2 * warp_size;
  using cell = pack<Record, width>;

 public:
  static constexpr int size = warp_size * Items;

  COOP_DEVICE explicit warp_row(Record* records)
      : cells_{reinterpret_cast<cell*>(records)}, middles_{records + (line_cells * half)} {}

  COOP_DEVICE void write(int lane, const thread_data<Record, Items>& records, bool reversed) const {
    const int lower_cell = reversed ? lane + warp_size : lane;
    COOP_UNROLL
    for (int line = 0; line < half / width; ++line) {
      cell lower;
      cell upper;
      COOP_UNROLL
      for (int part = 0; part < width; ++part) {
        lower[part] = records[(line * width) + part];
        upper[part] = records[Items - 1 - (line * width) - part];
      }
      cells_[(line * line_cells) + lower_cell] = lower;
      cells_[(line * line_cells) + (line_cells - 1 - lower_cell)] = upper;
    }
    if constexpr (Items % 2 == 1) middles_[reversed ? warp_size - 1 - lane : lane] = records[half];
  }

  /// Reads the records as `merge_lanes` holds them after its first trade.
  COOP_DEVICE void read_paired(int lane, thread_data<Record, Items>& records) const {
    constexpr int half_warp = warp_size / 2;
    const bool odd = (lane & 1) != 0;
    const int lower_cell = odd ? line_cells - 1 - (lane >> 1) : lane >> 1;
    COOP_UNROLL
    for (int line = 0; line < half / width; ++line) {
      const cell lower = cells_[(line * line_cells) + lower_cell];
      const cell upper = cells_[(line * line_cells) + (lower_cell ^ half_warp)];
      COOP_UNROLL
      for (int part = 0; part < width; ++part) {
        records[(line * width) + part] = lower[part];
        records[Items - 1 - (line * width) - part] = upper[part];
      }
    }
    if constexpr (Items % 2 == 1) records[half] = middles_[Items == 1 ? lane : (lane >> 1) + (odd ? half_warp : 0)];
  }

 private:
  cell* cells_;
  Record* middles_;
};

/// Sorts each column of `Rows` rows, whose second half counts backwards. `rank` is among `Rows` warps' threads.
template <int Rows, int Items, class Record, class Exchanger>
COOP_DEVICE void merge_columns(Record* rows, int rank, const Exchanger& exchange) {
  constexpr int width =
      Items % Rows == 0 ? power_of_two_factor<int>(Items / Rows, scratch_alignment / sizeof(Record)) : 1;
  constexpr int row_cells = warp_size * Items / width;
  constexpr int threads = Rows * warp_size;
  using cell = pack<Record, width>;

  COOP_UNROLL
  for (int first = 0; first < row_cells; first += threads) {
    if (first + threads > row_cells && first + rank >= row_cells) break;
    cell* column = reinterpret_cast<cell*>(rows) + first + rank;
    auto cells =
        make_items<Rows>([&](int row) { return column[(row < Rows / 2 ? row : row ^ ((Rows / 2) - 1)) * row_cells]; });
    COOP_UNROLL
    for (int part = 0; part < width; ++part) {
      auto records = make_items<Rows>([&](int row) { return cells[row][part]; });
      exchange.template run<bitonic_network>(records);
      COOP_UNROLL
      for (int row = 0; row < Rows; ++row) cells[row][part] = records[row];
    }
    COOP_UNROLL
    for (int row = 0; row < Rows; ++row) column[row * row_cells] = cells[row];
  }
}

template <kernel_team Team>
inline constexpr bool spans_warps = team_across_warps<Team> && (Team::size == dynamic_size || Team::size > warp_size);

/// The team of one run: aligned lanes, or else the whole team. Masked lanes are always one run.
template <int RunThreads, kernel_team Team>
using run_team_of = cuda::std::conditional_t<(RunThreads > warp_size || Team::kind == team_kind::masked_lanes), Team,
                                             lanes_team<min_of(RunThreads, warp_size), Team::block_size>>;

template <int RunThreads, kernel_team Team>
COOP_DEVICE run_team_of<RunThreads, Team> run_of(const Team& team) {
  if constexpr (cuda::std::is_same_v<run_team_of<RunThreads, Team>, Team>) {
    return team;
  } else {
    return lanes_of<RunThreads>(team);
  }
}

template <int RunThreads, kernel_team Team, class Record, int Items>
inline constexpr cuda::std::size_t bitonic_sort_bytes = RunThreads > warp_size ? sizeof(Record) * Team::grain* Items
                                                                               : 0;

/// Sorts each run of `RunThreads` threads, a power of two, into blocked order. Not stable. A team that gave it
/// scratch must sync before using that again. If `Padded`, the one run ends in records that no other exceeds, from
/// position `valid_items` on; their order is not needed, so warps that hold only those rest.
template <int RunThreads, bool Padded = false, kernel_team Team, class Record, int Items, class Exchanger>
COOP_DEVICE void bitonic_sort(const Team& team, thread_data<Record, Items>& records, const Exchanger& exchange,
                              cuda::std::byte* scratch, int valid_items = 0) {
  const auto lanes = run_of<min_of(RunThreads, warp_size)>(team);
  // The vote shows the compiler that a warp rests as one.
  const bool rests = Padded && spans_warps<Team> && lanes.any((team.rank() - lanes.rank()) * Items >= valid_items);
  if constexpr (Team::kind == team_kind::masked_lanes) {
    sort_masked_lanes(team, records, exchange);
  } else if constexpr (RunThreads <= warp_size) {
    if (!rests) sort_lanes(lanes, records, exchange);
  } else {
    bitonic_sort<RunThreads / 2, Padded>(team, records, exchange, scratch, valid_items);
    if (Padded && valid_items <= RunThreads / 2 * Items) return;

    constexpr int run_warps = RunThreads / warp_size;
    const unsigned rank = team.rank();
    auto* rows = reinterpret_cast<Record*>(scratch);
    const warp_row<Record, Items> row{rows + (rank / warp_size * row.size)};

    lanes.sync();
    row.write(lanes.rank(), records, (rank & (RunThreads / 2)) != 0);
    team.sync();
    merge_columns<run_warps, Items>(rows + (rank / RunThreads * run_warps * row.size), rank % RunThreads, exchange);
    team.sync();
    row.read_paired(lanes.rank(), records);
    if (!rests) merge_lanes<lane_merges<warp_size, Items>::levels, true>(lanes, records, exchange);
  }
}

}  // namespace coop::detail
