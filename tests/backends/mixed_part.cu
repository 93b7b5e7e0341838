// One of several objects that make the very same call, each built for another architecture.
#include <span>

#include <coop/merge_sort.cuh>

void PART_NAME(std::span<unsigned> keys) { coop::merge_sort_keys(coop::device{}, keys, keys); }
