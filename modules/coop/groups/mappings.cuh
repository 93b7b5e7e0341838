// The mappings that split a group. Each has `narrowed<Parent, UnitThreads>()`, the layout of what it makes.
//
// One that makes runs has `cut(rank, size, weigh)`, in units. `weigh(size)` is how many groups later mappings will make
// of a run of that size, so that siblings can be ranked without a word between them. The others have `label(rank)`.
#pragma once

#include <coop/groups/group_base.cuh>
#include <coop/options.hpp>

namespace coop {
namespace detail {

/// Which run a unit falls in.
template <class Index>
struct run_cut {
  bool is_member;
  Index rank;
  Index size;
  Index groups_before;
  Index groups;
};

struct mapping_base {};

}  // namespace detail

template <class Mapping>
concept group_mapping = cuda::std::is_base_of_v<detail::mapping_base, Mapping>;

enum class coverage : unsigned char { exhaustive, non_exhaustive };
using non_exhaustive_t = cuda::std::integral_constant<coverage, coverage::non_exhaustive>;
/// For `group_by`: the units that are left over are not members.
COOP_CONSTANT non_exhaustive_t non_exhaustive{};

/// Runs of equal size: `group_by<8>{}`, `group_by{n}`, `group_by<5, non_exhaustive>{}` or `group_by{n,
/// non_exhaustive}`.
template <int Size, coverage Coverage = coverage::exhaustive>
class group_by : public detail::mapping_base {
  static_assert(Size > 0 || Size == dynamic_size, "coop: the size in group_by must be positive");
  static constexpr bool is_static = Size != dynamic_size;

 public:
  static constexpr bool makes_runs = true;

  COOP_HOST_DEVICE constexpr group_by()
    requires is_static
      : size_{Size} {}

  template <cuda::std::integral Count>
    requires(!is_static)
  COOP_HOST_DEVICE constexpr explicit group_by(Count size,
                                               cuda::std::integral_constant<coverage, Coverage> /*tag*/ = {})
      : size_{detail::narrowed_count<int>(size)} {}

  template <detail::layout Parent, int UnitThreads>
  COOP_HOST_DEVICE static constexpr detail::layout narrowed() {
    constexpr int threads = (is_static ? Size : 1) * UnitThreads;
    constexpr bool divides = is_static && Parent.grain % threads == 0;
    static_assert(Coverage == coverage::non_exhaustive || !is_static || Parent.size == dynamic_size || divides,
                  "coop: the size in group_by must divide the parent group's size. With group_by<N, "
                  "coop::non_exhaustive>, the rest are not members");
    return Parent.runs(is_static ? threads : dynamic_size, is_static ? threads : INT32_MAX, threads, threads,
                       divides || Coverage == coverage::exhaustive);
  }

  template <class Index, class Weigh>
  [[nodiscard]] COOP_DEVICE detail::run_cut<Index> cut(Index rank, Index size, Weigh weigh) const {
    const auto run = static_cast<Index>(is_static ? Size : size_);
    if (!is_static && size_ <= 0) hardware::trap("coop: the size in group_by must be positive, and fit an int");
    if (Coverage == coverage::exhaustive && size % run != 0) {
      hardware::trap("coop: the size in group_by must divide the parent group's size, unless it is non_exhaustive");
    }
    const Index weight = weigh(run);
    return {rank / run < size / run, rank % run, run, rank / run * weight, size / run * weight};
  }

 private:
  int size_;
};

template <cuda::std::integral Count>
group_by(Count) -> group_by<dynamic_size>;
template <cuda::std::integral Count>
group_by(Count, non_exhaustive_t) -> group_by<dynamic_size, coverage::non_exhaustive>;

/// Runs of the listed sizes, which add up to the parent's: `group_as<1, 3>{}` or `group_as{a, b, c}`.
template <int... Sizes>
class group_as : public detail::mapping_base {
  static constexpr bool is_static = ((Sizes != dynamic_size) && ...);
  static_assert(sizeof...(Sizes) > 0 && (!is_static || ((Sizes > 0) && ...)),
                "coop: the sizes in group_as must be positive");

 public:
  static constexpr bool makes_runs = true;

  COOP_HOST_DEVICE constexpr group_as()
    requires is_static
      : sizes_{Sizes...} {}

  template <cuda::std::integral... Counts>
    requires(sizeof...(Counts) == sizeof...(Sizes) && ((Sizes == dynamic_size) && ...))
  COOP_HOST_DEVICE constexpr explicit group_as(Counts... sizes) : sizes_{detail::narrowed_count<int>(sizes)...} {}

  template <detail::layout Parent, int UnitThreads>
  COOP_HOST_DEVICE static constexpr detail::layout narrowed() {
    static_assert(!is_static || Parent.size == dynamic_size || (Sizes + ...) * UnitThreads == Parent.size,
                  "coop: the sizes in group_as must add up to the parent group's size. To leave some out, write "
                  "coop::take<N>{} | before it");
    if (!is_static) return Parent.runs(dynamic_size, INT32_MAX, UnitThreads, UnitThreads, true);
    int grain = 0;
    int most = 0;
    ((grain = detail::gcd(grain, Sizes * UnitThreads), most = detail::max_of(most, Sizes * UnitThreads)), ...);
    return Parent.runs(grain == most ? most : dynamic_size, most, grain, grain, true);
  }

  template <class Index, class Weigh>
  [[nodiscard]] COOP_DEVICE detail::run_cut<Index> cut(Index rank, Index size, Weigh weigh) const {
    detail::run_cut<Index> own{true, 0, 1, 0, 0};
    cuda::std::uint64_t first = 0;
    COOP_UNROLL
    for (int index = 0; index < int{sizeof...(Sizes)}; ++index) {
      if (sizes_[index] <= 0) hardware::trap("coop: the sizes in group_as must be positive, and fit an int");
      const auto run = static_cast<Index>(sizes_[index]);
      if (rank >= first) own = {true, static_cast<Index>(rank - first), run, own.groups, own.groups};
      own.groups += weigh(run);
      first += run;
    }
    if (first != size) hardware::trap("coop: the sizes in group_as must add up to the parent group's size");
    return own;
  }

 private:
  int sizes_[sizeof...(Sizes)];
};

namespace detail {
template <class Count>
inline constexpr int dynamic_size_for = dynamic_size;
}  // namespace detail

template <cuda::std::integral First, cuda::std::integral... Rest>
group_as(First, Rest...) -> group_as<dynamic_size, detail::dynamic_size_for<Rest>...>;

/// The first units: `take<5>{}` or `take{n}`. The others are not members.
template <int Size>
class take : public detail::mapping_base {
  static_assert(Size > 0 || Size == dynamic_size, "coop: the size in take must be positive");
  static constexpr bool is_static = Size != dynamic_size;

 public:
  static constexpr bool makes_runs = true;

  COOP_HOST_DEVICE constexpr take()
    requires is_static
      : size_{Size} {}

  template <cuda::std::integral Count>
    requires(!is_static)
  COOP_HOST_DEVICE constexpr explicit take(Count size) : size_{detail::narrowed_count<int>(size)} {}

  template <detail::layout Parent, int UnitThreads>
  COOP_HOST_DEVICE static constexpr detail::layout narrowed() {
    constexpr int threads = (is_static ? Size : 1) * UnitThreads;
    static_assert(threads <= Parent.most, "coop: the size in take exceeds the parent group's size");
    return Parent.runs(is_static ? threads : dynamic_size, is_static ? threads : INT32_MAX, threads, 0,
                       is_static && threads == Parent.size);
  }

  template <class Index, class Weigh>
  [[nodiscard]] COOP_DEVICE detail::run_cut<Index> cut(Index rank, Index size, Weigh weigh) const {
    const auto run = static_cast<Index>(is_static ? Size : size_);
    if (size_ < 0 || run > size)
      hardware::trap("coop: the size in take is negative or exceeds the parent group's size");
    return {rank < run, rank, run, 0, run == 0 ? 0 : weigh(run)};
  }

 private:
  int size_;
};

template <cuda::std::integral Count>
take(Count) -> take<dynamic_size>;

namespace detail {

/// Splits the lanes of a warp by a value, or by what a function makes of each one's rank.
template <class Source>
class partition : public mapping_base {
 public:
  static constexpr bool makes_runs = false;

  COOP_HOST_DEVICE constexpr explicit partition(Source source) : source_{source} {}

  template <layout Parent, int UnitThreads>
  COOP_HOST_DEVICE static constexpr layout narrowed() {
    layout part = Parent.runs(dynamic_size, warp_size, 1, 1, true);
    part.contiguous = false;
    return part;
  }

 protected:
  [[nodiscard]] COOP_DEVICE auto value_at(int rank) const {
    if constexpr (requires { source_(rank); }) {
      return source_(rank);
    } else {
      return source_;
    }
  }

 private:
  Source source_;
};

}  // namespace detail

/// The lanes for which a flag is set, and the others. It takes the flag, or a predicate on the rank.
template <class Predicate>
class binary_partition : public detail::partition<Predicate> {
 public:
  COOP_HOST_DEVICE constexpr explicit binary_partition(Predicate predicate) : detail::partition<Predicate>{predicate} {}

  [[nodiscard]] COOP_DEVICE bool label(int rank) const { return static_cast<bool>(this->value_at(rank)); }
};

/// The lanes that have the same label: an integer, an enum or a pointer, or a function from the rank to one.
template <class Label>
class labeled_partition : public detail::partition<Label> {
 public:
  COOP_HOST_DEVICE constexpr explicit labeled_partition(Label source) : detail::partition<Label>{source} {}

  [[nodiscard]] COOP_DEVICE auto label(int rank) const {
    using type = decltype(this->value_at(rank));
    static_assert(cuda::std::is_integral_v<type> || cuda::std::is_enum_v<type> || cuda::std::is_pointer_v<type>,
                  "coop: a label must be an integer, an enum or a pointer");
    return this->value_at(rank);
  }
};

/// `first`, and then `second` on each group that it made.
template <group_mapping First, group_mapping Second>
struct composed_mapping : detail::mapping_base {
  static constexpr bool makes_runs = First::makes_runs && Second::makes_runs;

  First first;
  Second second;

  template <detail::layout Parent, int UnitThreads>
  COOP_HOST_DEVICE static constexpr detail::layout narrowed() {
    return Second::template narrowed<First::template narrowed<Parent, UnitThreads>(), UnitThreads>();
  }

  template <class Index, class Weigh>
  [[nodiscard]] COOP_DEVICE detail::run_cut<Index> cut(Index rank, Index size, Weigh weigh) const {
    const auto outer = first.cut(rank, size, [&](Index run) { return second.cut(Index{0}, run, weigh).groups; });
    if (!outer.is_member) return outer;
    const auto inner = second.cut(outer.rank, outer.size, weigh);
    return {inner.is_member, inner.rank, inner.size, outer.groups_before + inner.groups_before, outer.groups};
  }
};

template <group_mapping First, group_mapping Second>
COOP_HOST_DEVICE constexpr composed_mapping<First, Second> operator|(const First& first, const Second& second) {
  return {{}, first, second};
}

}  // namespace coop
