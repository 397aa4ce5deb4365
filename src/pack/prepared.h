/* Prepared parts: what a bake would have to work out on first use, cooked into a trailer of the pack's file.
 * They only save time. One that is absent, stale or damaged is worked out as usual, to the same bits.
 * docs/formats.md has the format. */
#ifndef KKH_PACK_PREPARED_H
#define KKH_PACK_PREPARED_H

#include "pack/archive.h"
#include "pack/pack.h"

enum {
    KKH_MAX_PREPARED_PARTS = 16384,
    KKH_MAX_PREPARED_BYTES = 8 << 20, /* of one, inflated */
    KKH_PREPARED_NAME_SIZE = 192
};

/* 64 hexadecimal digits that the build makes from the sources and assets of all that may be prepared. */
extern const char kkh_generator_version[];

typedef struct kkh_prepared_part {
    uint32_t offset; /* in the trailer */
    uint32_t stored_size;
    uint32_t size;
    uint32_t checksum;
} kkh_prepared_part;

/* Collects parts as they are worked out, on one thread. Start it as all zero. */
typedef struct kkh_recorder {
    kkh_arena arena;
    uint32_t count;
    struct kkh_recorded_part *parts;
} kkh_recorder;

typedef struct kkh_prepared {
    uint32_t count;
    const kkh_pack_name *names;
    const kkh_prepared_part *parts;
    /* The parts are in memory, or else stay in the pack's file until they are needed. */
    const uint8_t *trailer;
    const char *path;
    uint32_t start;         /* of the trailer in that file */
    kkh_recorder *recorder; /* only while a pack is cooked */
} kkh_prepared;

/* Each sets pack->prepared if the file ends in parts that suit this pack and this library. They fail only for
 * want of memory. */
kkh_status kkh_prepared_open_memory(kkh_pack *pack, kkh_bytes file, kkh_error *error);
kkh_status kkh_prepared_open_file(kkh_pack *pack, const char *path, kkh_error *error);

/* As kkh_file_read, but it leaves out any trailer. */
kkh_status kkh_read_without_trailer(const char *path, kkh_arena *arena, kkh_bytes *bytes, kkh_error *error);

/* Fills `object` from the part of this name, and sets `found`. If that is false, `object` may hold anything.
 * `pack` may be NULL. It fails only for want of memory. */
kkh_status kkh_prepared_read(const kkh_pack *pack, const char *name, kkh_archiver *archiver, void *object,
                             bool *found, kkh_error *error);

/* Offers what was just worked out to the cooker, if this is its pack. When not all parts fit, those of the
 * highest `rank` are left out. */
void kkh_prepared_record(const kkh_pack *pack, const char *name, uint32_t rank, kkh_archiver *archiver,
                         void *object);

/* Appends a trailer to a pack's file, which then has at most `most_bytes`. Releases the recorder. */
kkh_status kkh_recorder_finish(kkh_recorder *recorder, const kkh_pack *pack, size_t most_bytes,
                               kkh_writer *file, kkh_error *error);

#endif
