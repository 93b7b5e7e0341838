// The search in libcoop.a.
#include <coop/backends/any_of/precompiled.hpp>
#include <coop/backends/builtin.hpp>

namespace coop::detail {

using built_search = device_any_of_problem<device_team<hardware::compiled_architectures>, const bool*, is_set, builtin>;

std::size_t flag_search_bytes(const flag_search& search) {
  return solution_for(restated_search<built_search>(search)).scratch_bytes;
}

void run_flag_search(const flag_search& search, std::byte* scratch) {
  auto problem = restated_search<built_search>(search);
  solution_for(problem).run(problem, scratch);
}

}  // namespace coop::detail
