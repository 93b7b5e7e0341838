// The groups of threads inside a kernel, except the grid, which is in <coop/grid.cuh>.
#pragma once

#include <coop/groups/group.cuh>
#include <coop/groups/levels.cuh>
#include <coop/groups/view.cuh>
