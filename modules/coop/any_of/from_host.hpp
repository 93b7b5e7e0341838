// any_of, all_of and none_of on the whole GPU. Each enqueues a search of `items` that writes its answer to the first
// `bool` of `result`. A predicate may follow, and without one the items are `bool`.
#pragma once

#include <coop/front/host_call.hpp>
#include <coop/registry/families/any_of.hpp>

namespace coop {
namespace detail {

struct question {
  const char* name;
  bool wanted;
  bool inverted;
};

template <class Architectures, class Items, class Result, class Predicate, class... Options>
  requires(!option<Predicate>)
void search_on_device(question asked, const device& gpu, Items& items, Result& result, Predicate predicate,
                      const Options&... options) {
  static_assert(option_set<Options...>::template are_among<option_kind::scratch, option_kind::use>(),
                "coop: any_of, all_of and none_of from the host take only scratch, scratch_size and use");
  static_assert(std::is_same_v<decltype(detail::first_of(result)), bool*>,
                "coop: the result must be a writable array of bool, such as coop::counted(pointer, 1)");
  static_assert(!std::is_pointer_v<Predicate>,
                "coop: the GPU cannot call a function pointer from the host. Give a function object or a lambda");
  static_assert(!std::is_same_v<Predicate, is_set> || std::is_same_v<element_of<Items>, bool>,
                "coop: items that are not bool need a predicate, after the result");
  host_call call{asked.name, gpu, static_cast<std::size_t>(std::size(items))};
  call.reads("items", items);
  call.answers_in("result", result);
  device_any_of_problem<device_team<Architectures>, decltype(input_of(items)), Predicate, registry_in<Options...>>
      problem{{call.stream()},
              input_of(items),
              static_cast<std::int64_t>(std::size(items)),
              predicate,
              asked.wanted,
              asked.inverted,
              detail::first_of(result)};
  call.solve(problem, options...);
}

template <class Architectures, class Items, class Result, option... Options>
void search_on_device(question asked, const device& gpu, Items& items, Result& result, const Options&... options) {
  search_on_device<Architectures>(asked, gpu, items, result, is_set{}, options...);
}

}  // namespace detail

template <device_range Items, device_range Result, class... Rest,
          class Architectures = hardware::compiled_architectures>
void any_of(const device& gpu, Items&& items, Result&& result, const Rest&... rest) {
  detail::search_on_device<Architectures>({.name = "any_of", .wanted = true, .inverted = false}, gpu, items, result,
                                          rest...);
}

template <device_range Items, device_range Result, class... Rest,
          class Architectures = hardware::compiled_architectures>
void all_of(const device& gpu, Items&& items, Result&& result, const Rest&... rest) {
  detail::search_on_device<Architectures>({.name = "all_of", .wanted = false, .inverted = true}, gpu, items, result,
                                          rest...);
}

template <device_range Items, device_range Result, class... Rest,
          class Architectures = hardware::compiled_architectures>
void none_of(const device& gpu, Items&& items, Result&& result, const Rest&... rest) {
  detail::search_on_device<Architectures>({.name = "none_of", .wanted = true, .inverted = true}, gpu, items, result,
                                          rest...);
}

}  // namespace coop
