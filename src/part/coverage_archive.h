/* A piece of cloth's coverage in a pack's prepared parts. */
#ifndef KKH_PART_COVERAGE_ARCHIVE_H
#define KKH_PART_COVERAGE_ARCHIVE_H

#include "pack/archive.h"
#include "part/coverage.h"

/* For a part of `vertex_count` vertices, on a pack with `id_count`. What is read lies in `arena`.
 * If `hides` is not NULL, the coverage must have that set, and shares it. */
void kkh_coverage_archive(kkh_archive *archive, kkh_arena *arena, uint32_t id_count, uint32_t vertex_count,
                          const uint64_t *hides, const kkh_coverage **coverage);

#endif
