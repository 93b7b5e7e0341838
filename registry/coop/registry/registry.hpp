// The registry, an ordered list of providers, and the resolution of a problem to the first of them that serves it.
#pragma once

#include <coop/registry/provider.hpp>

namespace coop {

template <class... Providers>
struct registry {
  static_assert((detail::names_family<Providers> && ...), "coop: a provider needs the member type family");
  static_assert((detail::names_teams<Providers> && ...),
                "coop: a provider needs the member static constexpr coop::team_kind teams");
  static_assert((detail::names_architectures<Providers> && ...),
                "coop: a provider needs the member static constexpr coop::architecture_range architectures");

  /// This registry with more providers in front, so that they are asked first.
  template <class... First>
  using with = registry<First..., Providers...>;
};

/// The most shared memory that a kernel can declare statically.
inline constexpr cuda::std::size_t static_shared_bytes = cuda::std::size_t{48} * 1024;

namespace detail {

template <class T>
inline constexpr bool is_registry = false;
template <class... Providers>
inline constexpr bool is_registry<registry<Providers...>> = true;

/// The aligned bytes that fall to one grain of a team when its block shares `block_bytes` equally.
template <any_team Team>
COOP_HOST_DEVICE constexpr cuda::std::size_t team_share(cuda::std::size_t block_bytes) {
  if constexpr (!kernel_team<Team>) {
    return unlimited_scratch;
  } else if constexpr (!has_scratch<Team>) {
    return 0;
  } else {
    return block_bytes / scratch_alignment * Team::grain / Team::block_size * scratch_alignment;
  }
}

struct no_provider {};

template <class Problem, architecture Arch, cuda::std::size_t ScratchLimit>
COOP_HOST_DEVICE constexpr auto first_serving(registry<> /*providers*/) {
  return cuda::std::type_identity<no_provider>{};
}

template <class Problem, architecture Arch, cuda::std::size_t ScratchLimit, class First, class... Rest>
COOP_HOST_DEVICE constexpr auto first_serving(registry<First, Rest...> /*providers*/) {
  if constexpr (offer_of<First, Problem>().judge(Arch, ScratchLimit) == verdict::serves) {
    return cuda::std::type_identity<First>{};
  } else {
    return first_serving<Problem, Arch, ScratchLimit>(registry<Rest...>{});
  }
}

template <class Problem, architecture Arch, cuda::std::size_t ScratchLimit>
using first_serving_t =
    typename decltype(first_serving<Problem, Arch, ScratchLimit>(typename Problem::registry{}))::type;

template <class Problem, architecture Arch, cuda::std::size_t ScratchLimit>
struct resolution {
  using type = first_serving_t<Problem, Arch, ScratchLimit>;

  static constexpr bool found = !cuda::std::is_same_v<type, no_provider>;
  static constexpr bool lacks_only_scratch =
      !found && !cuda::std::is_same_v<first_serving_t<Problem, Arch, unlimited_scratch>, no_provider>;
  static_assert(!lacks_only_scratch,
                "coop: this call needs more shared memory than it has (48 KiB a block without a temp_storage). Pass a "
                "coop::temp_storage_for<Problem>, from coop::dynamic_shared if it is that large, or hold fewer items");
  static_assert(found || lacks_only_scratch,
                "coop: no provider serves this problem on this architecture. The instantiation names both; print "
                "coop::explain<Problem>(architecture) to see why each provider declined");
};

}  // namespace detail

/// The scratch that one team of this problem may use when the caller passes none.
template <problem Problem>
inline constexpr cuda::std::size_t automatic_scratch_limit =
    detail::team_share<typename Problem::team_type>(static_shared_bytes);

/// The provider that runs `Problem` on `Arch`. Where there is none, a compile error says why.
template <problem Problem, architecture Arch, cuda::std::size_t ScratchLimit = automatic_scratch_limit<Problem>>
using provider_for = typename detail::resolution<Problem, Arch, ScratchLimit>::type;

namespace detail {

/// The largest scratch of any provider that wins on some architecture, so the same in every compiler pass.
template <class Problem, class... Providers>
COOP_HOST_DEVICE constexpr cuda::std::size_t team_scratch_bytes(registry<Providers...> /*providers*/,
                                                                cuda::std::size_t limit) {
  const offer offers[] = {offer_of<Providers, Problem>()..., offer{verdict::other_family, {}, 0}};
  const auto winners_bytes = [&](architecture arch) -> cuda::std::size_t {
    for (const offer& candidate : offers) {
      if (candidate.judge(arch, limit) == verdict::serves) return candidate.scratch_bytes;
    }
    return 0;
  };
  // The winner can change only where some provider's range starts or has just ended.
  cuda::std::size_t most = 0;
  for (const offer& candidate : offers) {
    const architecture edges[] = {candidate.architectures.first,
                                  architecture{static_cast<int>(candidate.architectures.last) + 1}};
    for (const architecture edge : edges) most = winners_bytes(edge) > most ? winners_bytes(edge) : most;
  }
  return most;
}

/// The least bytes of a block of which `team_share` is `grain_bytes`.
template <kernel_team Team>
COOP_HOST_DEVICE constexpr cuda::std::size_t block_bytes_for(cuda::std::size_t grain_bytes) {
  const cuda::std::size_t units = (grain_bytes + scratch_alignment - 1) / scratch_alignment;
  return ((units * Team::block_size) + Team::grain - 1) / Team::grain * scratch_alignment;
}

}  // namespace detail

/// The scratch that all teams of a block need together for this problem, when each may have `TeamLimit` bytes.
template <problem Problem, cuda::std::size_t TeamLimit = unlimited_scratch>
  requires kernel_team<typename Problem::team_type>
inline constexpr cuda::std::size_t block_scratch_bytes = detail::block_bytes_for<typename Problem::team_type>(
    detail::team_scratch_bytes<Problem>(typename Problem::registry{}, TeamLimit));

}  // namespace coop
