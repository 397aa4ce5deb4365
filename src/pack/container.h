/* The .kkhpack container: tagged chunks behind a header. docs/formats.md has the format. */
#ifndef KKH_PACK_CONTAINER_H
#define KKH_PACK_CONTAINER_H

#include "base/bytes.h"
#include "base/sha256.h"

typedef enum kkh_chunk {
    KKH_CHUNK_META,
    KKH_CHUNK_POSITIONS,
    KKH_CHUNK_UVS,
    KKH_CHUNK_FACES,
    KKH_CHUNK_PLAIN_TARGETS, /* kk-engine's */
    KKH_CHUNK_WEIGHTS,
    KKH_CHUNK_DENSE_TARGETS, /* this and the rest are not in kk-engine's packs */
    KKH_CHUNK_POSE_UNITS,
    KKH_CHUNK_LEVELS,
    KKH_CHUNK_COUNT
} kkh_chunk;

/* Payloads, inflated. An absent chunk has NULL data. */
typedef struct kkh_chunks {
    kkh_bytes of[KKH_CHUNK_COUNT];
    bool levels_are_deflated; /* those are left so, since full detail never reads them */
    kkh_digest id;            /* "" if the file states none */
} kkh_chunks;

const char *kkh_chunk_tag(kkh_chunk chunk);

/* The chunks point into `file` or `arena`. */
kkh_status kkh_container_read(kkh_arena *arena, kkh_bytes file, kkh_chunks *chunks, kkh_error *error);

/* Replaces the payload that kkh_container_read left deflated by what it holds, in `arena`. */
kkh_status kkh_inflate_levels(kkh_arena *arena, kkh_bytes *payload, kkh_error *error);

/* With `compatible` it writes kk-engine's six chunks, and otherwise all but its targets. */
kkh_buffer *kkh_container_write(const kkh_chunks *chunks, bool compatible, kkh_error *error);

/* A u16 length and that many bytes, copied. NULL if it is cut short, holds a zero, or memory ran out. */
const char *kkh_read_name(kkh_reader *reader, kkh_arena *arena);
/* The same, copied to `*room`, which it moves on. */
const char *kkh_read_name_into(kkh_reader *reader, char **room);
void kkh_write_name(kkh_writer *writer, const char *name);

/* Out of memory if the arena says so, and otherwise "the TAG chunk is damaged: CAUSE". */
void kkh_explain_chunk(const kkh_arena *arena, kkh_chunk chunk, const char *cause, kkh_error *error);

static inline kkh_status kkh_fail_chunk(const kkh_arena *arena, kkh_chunk chunk, const char *cause,
                                        kkh_error *error)
{
    kkh_explain_chunk(arena, chunk, cause, error);
    return arena->failed ? KKH_ERROR_MEMORY : KKH_ERROR_FORMAT;
}

#endif
