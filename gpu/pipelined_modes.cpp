// The modes that are a Pipeline and nothing more.
#include "gpu/modes.hpp"
#include "gpu/pipeline.hpp"

namespace breakeven::gpu {
namespace {

SeriesPointer in_one_piece(Site& site, Kernel kernel, const Pointers& host) {
  return std::make_unique<Pipeline>(site, kernel, host,
                                    Routing{.cuts = {site.all_items(), site.problem().items}});
}

SeriesPointer in_chunks(Site& site, Kernel kernel, const Pointers& host, const Tuning& tuning,
                        Mapped mapped) {
  const Routing routing{cut(site.problem(), site.all_items(), tuning.chunk_items), tuning.streams, mapped};
  return std::make_unique<Pipeline>(site, kernel, host, routing);
}

}  // namespace

void require_cuts(const Problem& problem) {
  if (!problem.uncuttable.empty())
    throw Unavailable("the work cannot be cut into chunks: " + problem.uncuttable);
  if (problem.items <= problem.granule) throw Unavailable("too few items to cut into chunks");
}

SeriesPointer pageable(Site& site, Kernel kernel) {
  return in_one_piece(site, kernel, site.workspace().buffers());
}

SeriesPointer pinned(Site& site, Kernel kernel) {
  return in_one_piece(site, kernel, site.pinned());
}

SeriesPointer streams(Site& site, Kernel kernel, const Tuning& tuning) {
  require_cuts(site.problem());
  return in_chunks(site, kernel, site.pinned(), tuning, Mapped::none);
}

SeriesPointer streams_pageable(Site& site, Kernel kernel, const Tuning& tuning) {
  require_cuts(site.problem());
  return in_chunks(site, kernel, site.workspace().buffers(), tuning, Mapped::none);
}

SeriesPointer zero_copy(Site& site, Kernel kernel, const Tuning& tuning) {
  if (!site.problem().uncuttable.empty()) {
    throw Unavailable("the kernel would read all its data over the bus again and again: " +
                      site.problem().uncuttable);
  }
  return in_chunks(site, kernel, site.pinned(), tuning, Mapped::all);
}

}  // namespace breakeven::gpu
