// The best k of a group's keys: of one tile, or of tile after tile.
#pragma once

#include <coop/topk/in_groups.cuh>
#include <coop/topk/stream.cuh>
