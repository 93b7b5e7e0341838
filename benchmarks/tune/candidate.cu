// The sort under the candidate TUNE_INDEX.
#include "candidates.hpp"

namespace {

using namespace bench::tune;

struct selector {
  constexpr policy operator()(coop::architecture arch) const { return policy_at(TUNE_INDEX, arch); }
};

const entry entered = entries[TUNE_INDEX] = sort_with_coop<tuned_workload, coop::tune_t<selector>>;

}  // namespace
