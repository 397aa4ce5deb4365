#include "pack/trailer.h"

#include "pack/container.h"

#include <stdlib.h>
#include <string.h>

typedef struct kkh_recorded_part {
    const char *name;
    uint32_t rank;
    uint32_t size;
    kkh_bytes stored;
} recorded_part;

static kkh_bytes deflate_part(kkh_arena *arena, const kkh_archive *archive)
{
    const kkh_writer *plain = archive->out;
    const size_t room = plain->size + plain->size / 8 + (size_t)16 * (KKH_ARCHIVE_BREAKS + 4);
    uint8_t *stored = KKH_NEW_RAW(arena, uint8_t, room);
    z_stream stream = {0};
    kkh_zlib_use_arena(&stream, arena);
    stream.next_in = plain->data;
    stream.next_out = stored;
    stream.avail_out = (uInt)room;
    bool sound = stored && deflateInit2(&stream, 5, Z_DEFLATED, -MAX_WBITS, 9, Z_FILTERED) == Z_OK;
    for (uint32_t run = 0; sound && run <= archive->break_count; run++) {
        const bool is_last = run == archive->break_count;
        stream.avail_in = (uInt)((is_last ? plain->size : archive->breaks[run]) - stream.total_in);
        sound = deflate(&stream, is_last ? Z_FINISH : Z_BLOCK) == (is_last ? Z_STREAM_END : Z_OK);
    }
    const size_t size = room - stream.avail_out;
    (void)deflateEnd(&stream);
    const kkh_bytes kept = {sound ? kkh_arena_copy(arena, stored, size, 1) : NULL, size};
    kkh_arena_free(arena, stored);
    return kept;
}

void kkh_prepared_record(const kkh_pack *pack, const char *name, uint32_t rank, kkh_archiver *archiver,
                         void *object)
{
    kkh_recorder *recorder = pack && pack->prepared ? pack->prepared->recorder : NULL;
    if (!recorder)
        return;
    for (uint32_t at = 0; at < recorder->count; at++)
        if (strcmp(recorder->parts[at].name, name) == 0)
            return;
    kkh_writer plain = {0};
    kkh_archive archive = {.out = &plain};
    archiver(&archive, object);
    recorder->arena.failed = recorder->arena.failed || plain.arena.failed;
    if (!archive.failed && !recorder->arena.failed && plain.size <= KKH_MAX_PREPARED_BYTES &&
        recorder->count < KKH_MAX_PREPARED_PARTS) {
        const recorded_part part = {kkh_arena_string(&recorder->arena, name), rank, (uint32_t)plain.size,
                                    deflate_part(&recorder->arena, &archive)};
        recorded_part *parts =
            kkh_arena_grow(&recorder->arena, recorder->parts, recorder->count + 1, sizeof *parts);
        if (parts)
            recorder->parts = parts;
        if (parts && part.name && part.stored.data)
            parts[recorder->count++] = part;
    }
    kkh_arena_release(&plain.arena);
}

static int compare_parts(const void *first, const void *second)
{
    const recorded_part *a = first;
    const recorded_part *b = second;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : strcmp(a->name, b->name);
}

static uint32_t count_that_fit(const kkh_recorder *recorder, size_t used, size_t most_bytes)
{
    used += (size_t)2 * KKH_DIGEST_DIGITS + sizeof(uint32_t) + sizeof(kkh_trailer_footer);
    uint32_t count = 0;
    for (; count < recorder->count; count++) {
        const recorded_part *part = &recorder->parts[count];
        used += part->stored.size + sizeof(uint16_t) + strlen(part->name) + 3 * sizeof(uint32_t);
        if (used > most_bytes)
            break;
    }
    return count;
}

static void write_trailer(const recorded_part *parts, uint32_t count, const kkh_pack *pack, kkh_writer *file)
{
    kkh_trailer_footer footer = {.start = (uint32_t)file->size};
    for (const recorded_part *part = parts; part < parts + count; part++)
        kkh_write_bytes(file, part->stored.data, part->stored.size);
    const size_t directory = file->size;
    kkh_write_bytes(file, kkh_generator_version, KKH_DIGEST_DIGITS);
    kkh_write_bytes(file, kkh_cooked_id(pack), KKH_DIGEST_DIGITS);
    kkh_write_u32(file, count);
    for (const recorded_part *part = parts; part < parts + count; part++) {
        kkh_write_name(file, part->name);
        kkh_write_u32(file, (uint32_t)part->stored.size);
        kkh_write_u32(file, part->size);
        kkh_write_u32(file, kkh_checksum(part->stored.data, part->stored.size));
    }
    if (file->arena.failed)
        return;
    footer.directory_size = (uint32_t)(file->size - directory);
    footer.directory_checksum = kkh_checksum(file->data + directory, footer.directory_size);
    footer.checksum = kkh_checksum(&footer, offsetof(kkh_trailer_footer, checksum));
    memcpy(footer.magic, KKH_TRAILER_MAGIC, sizeof footer.magic);
    kkh_write_bytes(file, &footer, sizeof footer);
}

kkh_status kkh_recorder_finish(kkh_recorder *recorder, const kkh_pack *pack, size_t most_bytes,
                               kkh_writer *file, kkh_error *error)
{
    if (recorder->count > 0)
        qsort(recorder->parts, recorder->count, sizeof *recorder->parts, compare_parts);
    const uint32_t count = count_that_fit(recorder, file->size, most_bytes);
    if (count > 0)
        write_trailer(recorder->parts, count, pack, file);
    const bool failed = recorder->arena.failed || file->arena.failed;
    kkh_arena_release(&recorder->arena);
    *recorder = (kkh_recorder){0};
    return failed ? kkh_fail_memory(error) : KKH_OK;
}
