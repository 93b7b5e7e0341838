// Why a problem resolves to the provider that it does, or to none.
#pragma once

#include <string>
#include <string_view>

#include <coop/registry/registry.hpp>

namespace coop {
namespace detail {

template <class T>
constexpr std::string_view signature_naming() {
  return __PRETTY_FUNCTION__;
}

template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view marker = "T = ";
  std::string_view name = signature_naming<T>();
  name.remove_prefix(name.find(marker) + marker.size());
  name.remove_suffix(1);
  return name.substr(0, name.find(';'));
}

template <class Provider>
std::string describe(verdict outcome, const offer& offered, std::size_t scratch_limit) {
  const auto name = [](architecture arch) { return "sm_" + std::to_string(static_cast<int>(arch)); };
  switch (outcome) {
    case verdict::serves:
      return "serves it, but stands later in the registry";
    case verdict::other_architecture:
      return "serves only " + name(offered.architectures.first) +
             (offered.architectures.last == architecture_range{}.last ? " and later"
                                                                      : " to " + name(offered.architectures.last));
    case verdict::needs_more_scratch:
      return "needs " + std::to_string(offered.scratch_bytes) + " bytes of scratch for each group, and " +
             std::to_string(scratch_limit) + " are at hand";
    case verdict::declines_problem:
      if constexpr (requires { Provider::needs; }) {
        return std::string{"needs "} + Provider::needs;
      } else {
        return "its `serves` is false for this problem";
      }
    default:
      return "serves other kinds of group";
  }
}

template <class Problem, class... Providers>
std::string describe_all(registry<Providers...> /*providers*/, architecture arch, std::size_t scratch_limit) {
  std::string lines;
  bool resolved = false;
  [[maybe_unused]] const auto add_line = [&]<class Provider>(std::type_identity<Provider>) {
    constexpr offer offered = offer_of<Provider, Problem>();
    const verdict outcome = offered.judge(arch, scratch_limit);
    if (outcome == verdict::other_family) return;
    const bool chosen = outcome == verdict::serves && !resolved;
    resolved = resolved || chosen;
    lines.append("  ").append(type_name<Provider>()).append(": ");
    lines.append(chosen ? "chosen" : describe<Provider>(outcome, offered, scratch_limit)).append("\n");
  };
  (add_line(std::type_identity<Providers>{}), ...);
  return resolved ? lines : lines + "  no provider serves it\n";
}

}  // namespace detail

/// The problem's name, then a line for each provider of its family: that it was chosen, or why not.
template <problem Problem>
[[nodiscard]] std::string explain(architecture arch, std::size_t scratch_limit = automatic_scratch_limit<Problem>) {
  return std::string{detail::type_name<Problem>()} + " on sm_" + std::to_string(static_cast<int>(arch)) + ":\n" +
         detail::describe_all<Problem>(typename Problem::registry{}, arch, scratch_limit);
}

}  // namespace coop
