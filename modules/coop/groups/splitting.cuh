// From a parent's standing and a mapping to the standing in the new group.
#pragma once

#include <coop/groups/mappings.cuh>
#include <coop/groups/synchronisers.cuh>

namespace coop::detail {

/// Of `lanes`, those whose label equals this one's.
template <class Label>
COOP_DEVICE hardware::lane_mask lanes_with(hardware::lane_mask lanes, const Label& label) {
  if constexpr (cuda::std::is_same_v<Label, bool>) {
    const hardware::lane_mask set = hardware::lanes_where(lanes, label);
    return label ? set : lanes & ~set;
  } else {
    const auto parts = to_words(label);
    hardware::lane_mask alike = lanes;
    COOP_UNROLL
    for (int index = 0; index < words_in<Label>; ++index) alike &= hardware::lanes_alike(lanes, parts[index]);
    return alike;
  }
}

/// Of `lanes`, those that a mapping puts in this thread's group. For a non-member, none.
template <group_mapping Mapping>
COOP_DEVICE hardware::lane_mask mapped_lanes(const Mapping& mapping, hardware::lane_mask lanes, unsigned thread) {
  const masked_team<dynamic_size, false, unknown_block_size> team{thread, lanes};
  if constexpr (requires { mapping.second; }) {
    lanes = mapped_lanes(mapping.first, lanes, thread);
    return lanes == 0 ? 0 : mapped_lanes(mapping.second, lanes, thread);
  } else if constexpr (Mapping::makes_runs) {
    const auto run = mapping.template cut<unsigned>(team.rank(), team.members(), [](unsigned /*size*/) { return 1U; });
    lanes = lanes_with(lanes, run.is_member ? run.groups_before : ~0U);
    return run.is_member ? lanes : 0;
  } else {
    return lanes_with(lanes, mapping.label(team.rank()));
  }
}

/// Lanes that are not neighbours find their group, and its siblings, by vote.
template <class Team, class ParentTeam, class Mapping>
COOP_DEVICE standing<Team> split_by_vote(const ParentTeam& parent, const Mapping& mapping) {
  const hardware::lane_mask all = [&] {
    if constexpr (team_in_warp<ParentTeam>) {
      return parent.mask();
    } else {
      return part_of(parent).mask();
    }
  }();
  const Team team{parent.thread, mapped_lanes(mapping, all, parent.thread)};
  const bool is_member = team.lanes != 0;
  const hardware::lane_mask leaders = hardware::lanes_where(all, is_member && team.rank() == 0);
  const hardware::lane_mask below_leader = (team.lanes - 1) & ~team.lanes;
  return {team, is_member, hardware::count_ones(leaders & below_leader), hardware::count_ones(leaders)};
}

/// The team of `size` neighbouring threads, of which this one is at `rank`.
template <class Team, class Index>
COOP_DEVICE Team team_at(unsigned thread, Index rank, Index size) {
  if constexpr (team_across_blocks<Team>) {
    using position = position_in<Team>;
    return {thread, static_cast<position>(rank / Team::block_size), static_cast<position>(size / Team::block_size)};
  } else if constexpr (Team::kind == team_kind::masked_lanes) {
    return {thread, lane_run(static_cast<int>((thread - rank) % warp_size), static_cast<int>(size))};
  } else if constexpr (requires { Team::barrier; }) {
    // Where the team tiles the block, the thread alone tells the rank, in fewer instructions.
    const bool tiles = Team::size != dynamic_size && Team::alignment % Team::grain == 0;
    return {thread, static_cast<int>(tiles ? thread % Team::grain : rank), static_cast<int>(size), {}};
  } else {
    return {thread};
  }
}

/// Gives a new team what it needs to sync. All members of the parent take part.
template <class Sync, class Team, class ParentTeam>
COOP_DEVICE void equip(standing<Team>& own, const ParentTeam& parent) {
  if constexpr (claims_barrier<Team> && team_across_blocks<ParentTeam>) {
    own.team.barrier.claim(part_of(parent), own.team, own.is_member);
  } else if constexpr (claims_barrier<Team>) {
    own.team.barrier.claim(parent, own.team, own.is_member);
  } else if constexpr (first_name_in<Sync> != 0) {
    static_assert(ParentTeam::kind == team_kind::block,
                  "coop: named_barrier_sync needs the whole block as the parent, or the groups of different parents "
                  "would share a name. Join the mappings with |");
    if (first_name_in<Sync> + own.sibling_count > barrier_names) {
      hardware::trap("coop: named_barrier_sync needs a barrier for each sibling, and the last is 15");
    }
    own.team.barrier.index = static_cast<int>(own.sibling_rank);
  } else if constexpr (requires { Team::barrier; }) {
    own.team.barrier.index = static_cast<int>(own.team.thread / Team::size);
  } else if constexpr (team_across_blocks<Team>) {
    own.team.prepare(parent);
  }
}

template <layout Layout, class Team, class Sync, int UnitThreads, class Parent, class Mapping>
COOP_DEVICE standing<Team> split(const Parent& parent_group, const Mapping& mapping) {
  const auto& parent = parent_group.own_standing().team;
  if (!parent_group.is_member()) return {Team{}, false, 0, 0};
  if constexpr (!Layout.contiguous) {
    static_assert(Parent::layout.in_one_warp() && UnitThreads == 1,
                  "coop: binary_partition and labeled_partition split the threads of one warp. Make the parent a warp, "
                  "or part of one");
    return split_by_vote<Team>(parent, mapping);
  } else {
    using index = cuda::std::make_unsigned_t<position_in<typename Parent::team_type>>;
    const auto rank = static_cast<index>(parent.rank());
    const auto run =
        mapping.cut(static_cast<index>(rank / UnitThreads), static_cast<index>(parent.members()) / UnitThreads,
                    [](index /*size*/) { return index{1}; });
    const bool is_member = Layout.takes_all || run.is_member;
    standing<Team> own{
        team_at<Team, index>(parent.thread, is_member ? (run.rank * UnitThreads) + (rank % UnitThreads) : 0,
                             is_member ? run.size * UnitThreads : 1),
        is_member, static_cast<cuda::std::int64_t>(run.groups_before), static_cast<cuda::std::int64_t>(run.groups)};
    equip<Sync>(own, parent);
    return own;
  }
}

}  // namespace coop::detail
