// coop's entries in the family BENCH_FAMILY, through the header or, as plain C++, the library.
#include "coop_call.hpp"

namespace {

using namespace bench::device_sort;

const bool entered = for_workloads([]<class Workload>(Workload /*tag*/) {
  if constexpr (Workload::sort == family::BENCH_FAMILY) enter(Workload::index, BENCH_NAME, sort_with_coop<Workload>);
});

}  // namespace
