// The teams of whole blocks. Each block has scratch of its own, which the others reach through `of_block`.
#pragma once

#include <coop/backends/teams/across_warps.cuh>

namespace coop {

/// How the blocks of a cluster reach each other. `grid_reach` has the same members.
template <int BlockSize>
struct cluster_reach {
  static constexpr team_kind kind = team_kind::cluster;
  static constexpr int block_size = BlockSize;
  /// Whether an area is zeros before its first use.
  static constexpr bool starts_cleared = false;

  /// This block's area for `Owner`, for as long as the object lives. The whole block makes it.
  template <class Owner, cuda::std::size_t Bytes>
  struct area {
    cuda::std::byte* own = hardware::static_shared<Owner, Bytes>();
    COOP_DEVICE explicit area(unsigned /*thread*/) {}
  };

  /// What corresponds to `own` in the block that is `distance` ranks on.
  COOP_DEVICE static void* at_distance(void* own, int distance, unsigned /*area_bytes*/) {
    return hardware::in_cluster_block(own, hardware::rank_in_cluster() + distance);
  }

  template <bool Aligned>
  COOP_DEVICE static void sync_all() {
    hardware::sync_cluster<Aligned>();
  }
};

/// A run of the blocks of a cluster or a grid, which is all of them if `Whole`.
template <class Reach, int Size, bool Whole>
struct blocks_team {
  using reach = Reach;
  static constexpr team_kind kind = Reach::kind;
  static constexpr int size = Size;
  static constexpr int grain = Reach::block_size;
  static constexpr int alignment = 0;
  static constexpr int block_size = Reach::block_size;
  using position = cuda::std::conditional_t<kind == team_kind::grid, cuda::std::int64_t, int>;

  unsigned thread;
  position own_block;
  position blocks;
  unsigned scratch_bytes = 0;  ///< Of each block, in the area that `of_block` is used on.

  [[nodiscard]] COOP_DEVICE position rank() const { return (own_block * block_size) + static_cast<int>(thread); }
  [[nodiscard]] COOP_DEVICE position members() const { return Size == dynamic_size ? blocks * block_size : Size; }

  COOP_DEVICE void sync() const { meet<true>(); }
  COOP_DEVICE void sync_unaligned() const { meet<false>(); }

  /// What corresponds to `own`, in this block's scratch, in that of the team's block `block`.
  template <class T>
  [[nodiscard]] COOP_DEVICE T* of_block(T* own, int block) const {
    return in_area(own, block, scratch_bytes);
  }

  /// Whether any member's flag is set. It is a `sync()` too.
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const {
    const typename Reach::template area<votes, sizeof(int)> area{thread};
    auto* vote = reinterpret_cast<int*>(area.own);
    flag = hardware::any_in_block(flag);
    if (thread == 0) *vote = flag ? 1 : 0;
    sync();
    for (int block = static_cast<int>(thread); block < blocks; block += block_size) {
      flag = flag || *in_area(vote, block, sizeof(int)) != 0;
    }
    flag = hardware::any_in_block(flag);
    sync();
    return flag;
  }

  /// All blocks of `parent` call this before the team first syncs. It does no harm to teams that are in use.
  template <class Parent>
  COOP_DEVICE void prepare(const Parent& parent) const {
    if constexpr (!Whole && !Reach::starts_cleared) {
      const mailbox_area area{thread};
      if (thread == 0) hardware::store_atomically(reinterpret_cast<int*>(area.own), 0);
      parent.sync();
    }
  }

 private:
  struct votes;
  using mailbox_area = typename Reach::template area<Reach, sizeof(int)>;

  template <class T>
  [[nodiscard]] COOP_DEVICE T* in_area(T* own, int block, unsigned area_bytes) const {
    return static_cast<T*>(Reach::at_distance(own, block - static_cast<int>(own_block), area_bytes));
  }

  template <bool Aligned>
  COOP_DEVICE void meet() const {
    if constexpr (Whole) {
      Reach::template sync_all<Aligned>();
    } else {
      meet_by_mail();
    }
  }

  /// Each block posts how far away its first block is, and that one clears the posts once it has seen them all. A
  /// block waits in one team at a time, so one mailbox serves all its teams.
  COOP_DEVICE void meet_by_mail() const {
    const mailbox_area area{thread};
    auto* own = reinterpret_cast<int*>(area.own);
    const auto await = [](const int* mailbox, int post) {
      hardware::wait_until([=] { return hardware::load_atomically(mailbox) == post; });
      hardware::fence();
    };
    const auto post = [](int* mailbox, int value) {
      hardware::fence();
      hardware::store_atomically(mailbox, value);
    };
    const auto for_others = [&](auto visit) {
      for (int block = static_cast<int>(thread) + 1; block < blocks; block += block_size) {
        visit(in_area(own, block, sizeof(int)), block);
      }
    };

    hardware::sync_block_unaligned();
    if (own_block == 0) {
      for_others(await);
      hardware::sync_block_unaligned();
      for_others([&](int* mailbox, int /*block*/) { post(mailbox, 0); });
    } else if (thread == 0) {
      post(own, static_cast<int>(own_block));
      await(own, 0);
    }
    hardware::sync_block_unaligned();
  }
};

template <team_across_blocks Team>
COOP_DEVICE block_team<Team::block_size> part_of(const Team& team) {
  return {team.thread};
}

template <team_across_blocks Team>
COOP_DEVICE int part_holding(const Team& /*team*/, int rank) {
  return static_cast<int>(static_cast<unsigned>(rank) / Team::block_size);
}

}  // namespace coop
