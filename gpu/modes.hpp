// The GPU's series. docs/method.md says what each one's clock covers.
// Each throws Unavailable, with the reason, if it does not apply to the problem or does not fit.
#pragma once

#include "common/series.hpp"
#include "gpu/site.hpp"

namespace breakeven::gpu {

using SeriesPointer = std::unique_ptr<Series>;

SeriesPointer kernel_only(Site& site, Kernel kernel);
SeriesPointer resident(Site& site, Kernel kernel);
SeriesPointer pageable(Site& site, Kernel kernel);
SeriesPointer pinned(Site& site, Kernel kernel);

// These take `chunk_items` and `streams` from the tuning.
SeriesPointer streams(Site& site, Kernel kernel, const Tuning& tuning);
SeriesPointer streams_pageable(Site& site, Kernel kernel, const Tuning& tuning);
SeriesPointer zero_copy(Site& site, Kernel kernel, const Tuning& tuning);
SeriesPointer registered(Site& site, Kernel kernel, const Tuning& tuning);

/// Takes `chunk_items`, `mapped` and `together`, and with that `streams`.
SeriesPointer staged(Site& site, Kernel kernel, Workers& team, const Tuning& tuning);

/// Computes the CPU's share in whole host buffers.
using HostShare = std::function<void(const Pointers&)>;

/// The GPU takes the first `gpu_share` of the items, as `streams` does but with `mapped`, and the CPU the
/// rest.
SeriesPointer hybrid(Site& site, Kernel kernel, const std::function<HostShare(Range)>& host_share_for,
                     const Tuning& tuning);

/// Throws Unavailable unless the problem has at least two chunks' worth of items.
void require_cuts(const Problem& problem);

}  // namespace breakeven::gpu
