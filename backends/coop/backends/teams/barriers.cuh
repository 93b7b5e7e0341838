// The barriers of a `run_team`.
#pragma once

#include <coop/backends/teams/across_warps.cuh>

namespace coop::detail {

/// A block has this many named barriers, of which the first is `__syncthreads`.
inline constexpr int barrier_names = 16;

/// One of the `Count` named barriers from `First` on. It serves whole warps.
template <int First, int Count>
struct named_barrier {
  int index;

  template <bool Aligned, class Team>
  COOP_DEVICE void sync(const Team& team) const {
    with_name([&](auto name) { hardware::sync_named<decltype(name)::value, Aligned>(team.members()); });
  }

  template <class Team>
  [[nodiscard]] COOP_DEVICE int count(const Team& team, bool flag) const {
    int flags = 0;
    with_name([&](auto name) { flags = hardware::count_at_named<decltype(name)::value>(team.members(), flag); });
    return flags;
  }

 private:
  template <int Low = 0, int High = Count, class Use>
  COOP_DEVICE void with_name(Use use) const {
    constexpr int middle = (Low + High) / 2;
    if constexpr (Low == middle) {
      use(cuda::std::integral_constant<int, First + Low>{});
    } else if (index < middle) {
      with_name<Low, middle>(use);
    } else {
      with_name<middle, High>(use);
    }
  }
};

/// A counting barrier in shared memory, for any run of threads. A run within one warp needs none, and uses its mask.
///
/// Any other run holds the last lane of its first warp. That lane is its keeper: it alone claims the slots of that
/// warp, so claims need no lock.
template <int BlockSize>
class claimed_barrier {
 public:
  /// All of `parent` call it, whether or not they are members of a `team`.
  template <class Parent, class Team>
  COOP_DEVICE void claim(const Parent& parent, const Team& team, bool is_member) {
    const unsigned first = team.thread - team.rank();
    const bool spans_warps = is_member && (first % warp_size) + team.members() > warp_size;
    auto* shelves = reinterpret_cast<shelf*>(hardware::static_shared<shelf, sizeof(shelf) * warps>());
    shelf& own = shelves[spans_warps ? first / warp_size : 0];
    // Groups that the parent's threads have left are free after this.
    parent.sync();
    if (spans_warps && is_keeper(team)) own.open_next(team.members());
    parent.sync();
    if (!spans_warps) return;
    slot_ = &own.slots[own.newest];
    // The keeper's next claim must not overwrite `newest` under a slower member.
    slot_->barrier.wait(slot_->barrier.arrive());
  }

  /// Every member calls it once, and the last frees the slot. None waits, since the others may be waiting for it.
  COOP_DEVICE void release() const {
    if (slot_ == nullptr) return;
    hardware::fence_in_block();
    if (hardware::fetch_add(&slot_->holders, -1) != 1) return;
    hardware::fence_in_block();
    slot_->barrier.close();
    hardware::fence_in_block();
    hardware::store_atomically(&slot_->mark, cuda::std::uint64_t{0});
  }

  template <bool Aligned, class Team>
  COOP_DEVICE void sync(const Team& team) const {
    if (slot_ == nullptr) {
      part_of(team).sync();
    } else {
      slot_->barrier.wait(slot_->barrier.arrive());
    }
  }

  template <class Team>
  [[nodiscard]] COOP_DEVICE int count(const Team& team, bool flag) const {
    const auto lanes = part_of(team);
    const int own = hardware::count_ones(hardware::lanes_where(lanes.mask(), flag));
    if (slot_ == nullptr) {
      lanes.sync();
      return own;
    }
    // Taking the flags back afterwards spares the barrier that a reset would need.
    const bool adds = own != 0 && lanes.rank() == 0;
    if (adds) hardware::fetch_add(&slot_->flags, own);
    team.sync();
    const int flags = slot_->flags;
    team.sync();
    if (adds) hardware::fetch_add(&slot_->flags, -own);
    return flags;
  }

 private:
  static constexpr int warps = (BlockSize + warp_size - 1) / warp_size;

  struct slot {
    hardware::counting_barrier barrier;
    cuda::std::uint64_t mark;
    int flags;
    int holders;
  };

  struct shelf {
    static constexpr int layers = 6;
    /// Nothing clears shared memory at a launch, so a slot counts as free unless it holds this arbitrary number.
    static constexpr cuda::std::uint64_t taken = 0xC00BA221E27A4E9DU;

    slot slots[layers];
    int newest;

    COOP_DEVICE void open_next(int threads) {
      int layer = 0;
      COOP_NO_UNROLL
      while (hardware::load_atomically(&slots[layer].mark) == taken) {
        if (++layer == layers) hardware::trap("coop: more than 6 living groups with a barrier start in the same warp");
      }
      hardware::fence_in_block();
      slots[layer].barrier.open(threads);
      slots[layer].mark = taken;
      slots[layer].flags = 0;
      slots[layer].holders = threads;
      newest = layer;
    }
  };

  template <class Team>
  COOP_DEVICE static bool is_keeper(const Team& team) {
    return team.thread == ((team.thread - team.rank()) | (warp_size - 1));
  }

  slot* slot_ = nullptr;
};

}  // namespace coop::detail
