// How the items of a host call divide into segments.
#pragma once

#include <coop/front/host_call.hpp>
#include <coop/registry/families/segmented_sort.hpp>

namespace coop {
namespace detail {

/// Offsets in an array lose their type, and those of an iterator keep it.
template <class Iterator>
auto offsets_from(const Iterator& first) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return stored_integers::at(first);
  } else {
    static_assert(std::is_integral_v<typename std::iterator_traits<Iterator>::value_type>,
                  "coop: offsets must be integers");
    return first;
  }
}

template <class Begins, class Ends>
auto segments_between(const Begins& begins, const Ends& ends, std::size_t count) {
  return segment_layout<decltype(offsets_from(begins)), decltype(offsets_from(ends))>{
      offsets_from(begins), offsets_from(ends), static_cast<std::int64_t>(count), INT64_MAX};
}

/// Checks a layout against its call's items, and bounds its segments by them.
template <class Begins, class Ends>
segment_layout<Begins, Ends> checked_layout(host_call& call, segment_layout<Begins, Ends> layout) {
  const auto items = static_cast<std::int64_t>(call.count());
  if (layout.is_rows) {
    const bool has_items = layout.count != 0 && layout.longest != 0;
    if (has_items && (layout.longest > items || layout.count - 1 > (items - layout.longest) / layout.stride)) {
      call.refuse("the rows reach beyond the " + std::to_string(items) + " keys");
    }
    call.has_work_if(has_items);
    return layout;
  }
  if constexpr (std::is_same_v<Begins, stored_integers>) call.reads_integers("offsets", layout.begins, layout.count);
  if constexpr (std::is_same_v<Ends, stored_integers>) call.reads_integers("offsets", layout.ends, layout.count);
  call.has_work_if(layout.count != 0);
  layout.longest = items;
  return layout;
}

}  // namespace detail

/// Segment `i` reaches from `offsets[i]` to before `offsets[i + 1]`.
template <device_range Offsets>
auto segments(Offsets&& offsets) {
  const auto size = static_cast<std::size_t>(std::size(offsets));
  const auto first = detail::input_of(offsets);
  return detail::segments_between(first, size == 0 ? first : first + 1, size == 0 ? 0 : size - 1);
}

/// Segment `i` reaches from `begins[i]` to before `ends[i]`. They may come in any order, but must not overlap.
template <device_range Begins, device_range Ends>
auto segments(Begins&& begins, Ends&& ends) {
  const auto count = static_cast<std::size_t>(std::size(begins));
  if (count != static_cast<std::size_t>(std::size(ends)))
    throw error{"coop: segments: begins and ends differ in number"};
  return detail::segments_between(detail::input_of(begins), detail::input_of(ends), count);
}

/// Row `i` has `width` items from `i * stride` on.
inline segment_layout<> rows(std::int64_t count, std::int64_t width, std::int64_t stride) {
  if (count < 0 || width < 0) throw error{"coop: rows: the count or the width is negative"};
  if (stride < width) throw error{"coop: rows: the stride is less than the width"};
  return {{}, {}, count, width, true, stride};
}

inline segment_layout<> rows(std::int64_t count, std::int64_t width) { return rows(count, width, width); }

}  // namespace coop
