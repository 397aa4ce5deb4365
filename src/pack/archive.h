/* Moving flat arrays into a prepared part and out of it. One function describes a part for both directions,
 * so the two cannot disagree, and it states the range of every number, since a pack may be anyone's file.
 *
 * After a failure every call does nothing, so a run of them needs one check. */
#ifndef KKH_PACK_ARCHIVE_H
#define KKH_PACK_ARCHIVE_H

#include "base/bytes.h"

enum {
    KKH_ARCHIVE_BREAKS = 64
};

typedef struct kkh_archive {
    kkh_writer *out; /* NULL when reading */
    kkh_reader in;
    bool failed; /* a number was out of its range, the bytes ran out, or memory did */
    bool out_of_memory;
    /* Places in `out` between unlike data, where a compressor should start its statistics afresh. */
    uint32_t break_count;
    size_t breaks[KKH_ARCHIVE_BREAKS];
} kkh_archive;

/* Reads or writes all of `object`. Writing leaves it as it is. */
typedef void kkh_archiver(kkh_archive *archive, void *object);

/* When writing, `items`. When reading, zeroed room for `count` of them in `arena`. NULL after a failure. */
void *kkh_archive_array(kkh_archive *archive, kkh_arena *arena, const void *items, size_t count, size_t size);

void kkh_archive_count(kkh_archive *archive, uint32_t *count, uint32_t most);

/* Integers from `least` to `most` that lie `stride` apart. They pack best if each is near the one before. */
void kkh_archive_column(kkh_archive *archive, int32_t *values, size_t count, size_t stride, int32_t least,
                        int32_t most);
/* The same for numbers below `limit`. */
void kkh_archive_ids(kkh_archive *archive, uint32_t *ids, size_t count, size_t stride, uint32_t limit);
/* Numbers below `limit` that follow no course. */
void kkh_archive_shorts(kkh_archive *archive, uint16_t *values, size_t count, uint32_t limit);

/* The corners of triangles that are in fans or strips. */
void kkh_archive_indices(kkh_archive *archive, uint32_t *indices, size_t count, uint32_t vertex_count);

void kkh_archive_floats(kkh_archive *archive, float *values, size_t count, float least, float most);

/* For data in which any value is sound. */
void kkh_archive_bytes(kkh_archive *archive, void *bytes, size_t size);
/* The same, where each byte is near the one before. */
void kkh_archive_smooth_bytes(kkh_archive *archive, void *bytes, size_t size);
/* The same, where most equal those of `like`, or are near them. */
void kkh_archive_differences(kkh_archive *archive, void *bytes, const void *like, size_t size);

/* Says that what follows is unlike what came before. The calls above do so themselves. */
void kkh_archive_break(kkh_archive *archive);

static inline void kkh_archive_require(kkh_archive *archive, bool condition)
{
    archive->failed = archive->failed || !condition;
}

#endif
