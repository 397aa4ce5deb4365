/* A piece of cloth's coverage in a pack's prepared parts. */
#ifndef KKH_PART_COVERAGE_ARCHIVE_H
#define KKH_PART_COVERAGE_ARCHIVE_H

#include "pack/archive.h"
#include "part/coverage.h"

/* For a part of `vertex_count` vertices, on a pack with `id_count`. What is read lies in `arena`.
 * `whole` is NULL, or the coverage of the part that this one was thinned from, whose `hides` it must have. */
void kkh_coverage_archive(kkh_archive *archive, kkh_arena *arena, uint32_t id_count, uint32_t vertex_count,
                          const kkh_coverage *whole, const kkh_coverage **coverage);

#endif
