// coop's entry, named BENCH_NAME. As plain C++ it calls libcoop.a.
#include <coop/topk.cuh>

#include "contest.hpp"

namespace {

using namespace bench::topk;

void select(const topk_call& call, auto scratch) {
  with_key_type(call.key, [&]<class Key>(Key /*tag*/) {
    const auto with = [&](auto... order) {
      coop::topk_pairs(coop::device{}, coop::counted{static_cast<const Key*>(call.keys), call.items()}, coop::indices,
                       coop::counted{static_cast<Key*>(call.keys_out), call.results()},
                       coop::counted{call.indices_out, call.results()}, call.k,
                       call.is_ragged
                           ? coop::segments(coop::counted{call.begins, call.rows}, coop::counted{call.ends, call.rows})
                           : coop::rows(call.rows, call.width),
                       scratch, order...);
    };
    call.is_sorted ? with() : with(coop::unordered);
  });
}

std::size_t scratch_bytes(const topk_call& call) {
  std::size_t bytes = 0;
  select(call, coop::scratch_size(bytes));
  return bytes;
}

const bool entered =
    (entrants().push_back(
         {.name = BENCH_NAME,
          .takes = [](const shape& /*given*/) { return true; },
          .timed = [](const topk_call& call) { select(call, coop::scratch(call.scratch, call.bytes)); },
          .scratch_bytes = scratch_bytes}),
     true);

}  // namespace
