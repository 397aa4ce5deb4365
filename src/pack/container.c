#include "pack/container.h"

#include "base/zlib_arena.h"
#include "pack/pack.h"

#include <string.h>

enum {
    TAG_SIZE = 4,
    ID_SIZE = 64,
    ZLIB_HEADER_SIZE = 2,
    MAX_DEFLATE_RATIO = 1032,
    MAX_OTHER_CHUNK = 16 << 20 /* any but the targets */
};

static const char magic[] = "KKHPACK1";
static const char deflated_tag[] = "DEFL";
static const char checksum_tag[] = "CSUM";

const char *kkh_chunk_tag(kkh_chunk chunk)
{
    static const char *const tags[] = {"META", "VPOS", "VTUV", "FACE", "TGTZ",
                                       "WGHT", "TGTB", "POSE", "LODS"};
    return tags[chunk];
}

void kkh_explain_chunk(const kkh_arena *arena, kkh_chunk chunk, const char *cause, kkh_error *error)
{
    if (arena->failed)
        (void)kkh_fail_memory(error);
    else
        kkh_set_error(error, KKH_ERROR_FORMAT, "the %s chunk is damaged: %s", kkh_chunk_tag(chunk), cause);
}

static const char *read_text(kkh_reader *reader, size_t *length)
{
    *length = kkh_read_u16(reader);
    const char *text = (const char *)kkh_read_bytes(reader, *length, 1);
    return text && !memchr(text, 0, *length) ? text : NULL;
}

const char *kkh_read_name(kkh_reader *reader, kkh_arena *arena)
{
    size_t length = 0;
    const char *text = read_text(reader, &length);
    return text ? kkh_arena_text(arena, text, length) : NULL;
}

const char *kkh_read_name_into(kkh_reader *reader, char **room)
{
    size_t length = 0;
    const char *text = read_text(reader, &length);
    if (!text)
        return NULL;
    char *name = memcpy(*room, text, length);
    name[length] = 0;
    *room += length + 1;
    return name;
}

void kkh_write_name(kkh_writer *writer, const char *name)
{
    kkh_write_u16(writer, (uint16_t)strlen(name));
    kkh_write_text(writer, name);
}

/* A deflated payload is a u32 size and a zlib stream. */
static uint32_t inflated_size(kkh_bytes payload)
{
    return kkh_read_u32(&(kkh_reader){.bytes = payload});
}

static const char misinflated[] = "it does not inflate to its stated size";

/* Replaces the payload by what it holds, in `room`. In a file with a checksum, zlib's own is passed over. */
static bool inflate_chunk(kkh_arena *arena, kkh_bytes *payload, bool is_checked, uint8_t *room)
{
    const size_t size = inflated_size(*payload),
                 start = sizeof(uint32_t) + (is_checked ? ZLIB_HEADER_SIZE : 0);
    if (payload->size < start)
        return false;
    const kkh_bytes stream = {payload->data + start, payload->size - start};
    *payload = (kkh_bytes){room, size};
    return kkh_zlib_inflate(arena, stream, is_checked ? -MAX_WBITS : MAX_WBITS, room, size);
}

kkh_status kkh_inflate_levels(kkh_arena *arena, kkh_bytes *payload, kkh_error *error)
{
    uint8_t *room = KKH_NEW_RAW(arena, uint8_t, inflated_size(*payload));
    return room && inflate_chunk(arena, payload, false, room)
               ? KKH_OK
               : kkh_fail_chunk(arena, KKH_CHUNK_LEVELS, misinflated, error);
}

static kkh_status inflate_chunks(kkh_arena *arena, const bool *deflated, kkh_chunks *chunks, kkh_error *error)
{
    size_t total = 0;
    for (kkh_chunk chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++) {
        const bool targets = chunk == KKH_CHUNK_PLAIN_TARGETS || chunk == KKH_CHUNK_DENSE_TARGETS;
        if (!targets && chunks->of[chunk].size > MAX_OTHER_CHUNK)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the %s chunk is over the limit of %d bytes",
                            kkh_chunk_tag(chunk), MAX_OTHER_CHUNK);
        const size_t limit = chunk == KKH_CHUNK_PLAIN_TARGETS ? KKH_MAX_PACK_BYTES : MAX_OTHER_CHUNK;
        const size_t size = deflated[chunk] ? inflated_size(chunks->of[chunk]) : 0;
        if (size > limit)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                            "the %s chunk would inflate past the limit of %zu bytes", kkh_chunk_tag(chunk),
                            limit);
        if (size / MAX_DEFLATE_RATIO > chunks->of[chunk].size)
            return kkh_fail_chunk(arena, chunk, misinflated, error);
        total += chunk == KKH_CHUNK_LEVELS ? 0 : size;
    }
    chunks->levels_are_deflated = deflated[KKH_CHUNK_LEVELS];
    uint8_t *room = kkh_arena_whole_pages(arena, total);
    if (!room)
        return kkh_fail_memory(error);
    for (kkh_chunk chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++) {
        if (!deflated[chunk] || chunk == KKH_CHUNK_LEVELS)
            continue;
        if (!inflate_chunk(arena, &chunks->of[chunk], chunks->id.hex[0] != 0, room))
            return kkh_fail_chunk(arena, chunk, misinflated, error);
        room += chunks->of[chunk].size;
    }
    return KKH_OK;
}

static uint32_t checksum_of(const uint8_t *data, size_t size)
{
    return (uint32_t)crc32(0, data, (uInt)size);
}

static kkh_status check_sum(kkh_bytes file, kkh_bytes payload, kkh_digest *id, kkh_error *error)
{
    kkh_reader reader = {.bytes = payload};
    const uint8_t *hex = kkh_read_bytes(&reader, ID_SIZE, 1);
    const uint32_t stated = kkh_read_u32(&reader);
    if (hex)
        memcpy(id->hex, hex, ID_SIZE);
    if (!hex || reader.overrun || strspn(id->hex, "0123456789abcdef") != ID_SIZE ||
        checksum_of(file.data, (size_t)(hex - file.data) + ID_SIZE) != stated)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the pack is corrupt: its checksum does not match");
    return KKH_OK;
}

static kkh_status read_header(kkh_reader *reader, uint32_t *chunk_count, kkh_error *error)
{
    if (reader->bytes.size > KKH_MAX_PACK_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a pack may have at most %d bytes", KKH_MAX_PACK_BYTES);
    const uint8_t *start = kkh_read_bytes(reader, sizeof magic - 1, 1);
    if (!start || memcmp(start, magic, sizeof magic - 2) != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "not a pack: it does not start with %s", magic);
    const uint32_t version = kkh_read_u32(reader);
    *chunk_count = kkh_read_u32(reader);
    if (reader->overrun)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the pack is truncated: it ends inside its header");
    if (version != 1 || memcmp(start, magic, sizeof magic - 1) != 0)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "the pack is %.8s version %u, and this library reads version 1: use a newer library",
                        (const char *)start, version);
    return KKH_OK;
}

kkh_status kkh_container_read(kkh_arena *arena, kkh_bytes file, kkh_chunks *chunks, kkh_error *error)
{
    *chunks = (kkh_chunks){0};
    kkh_reader reader = {.bytes = file};
    uint32_t count = 0;
    KKH_TRY(read_header(&reader, &count, error));

    bool deflated[KKH_CHUNK_COUNT] = {false};
    for (uint32_t index = 0; index < count && !chunks->id.hex[0]; index++) {
        const uint8_t *tag = kkh_read_bytes(&reader, TAG_SIZE, 1);
        kkh_bytes payload = {.size = kkh_read_u32(&reader)};
        payload.data = kkh_read_bytes(&reader, payload.size, 1);
        kkh_read_padding(&reader);
        if (!tag || !payload.data || reader.overrun)
            return kkh_fail(error, KKH_ERROR_FORMAT,
                            "the pack is truncated: chunk %u of %u runs past its end", index + 1, count);
        if (memcmp(tag, checksum_tag, TAG_SIZE) == 0)
            KKH_TRY(check_sum(file, payload, &chunks->id, error));
        const bool wrapped = memcmp(tag, deflated_tag, TAG_SIZE) == 0 && payload.size >= TAG_SIZE;
        if (wrapped) {
            tag = payload.data;
            payload = (kkh_bytes){payload.data + TAG_SIZE, payload.size - TAG_SIZE};
        }
        for (kkh_chunk chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++) {
            if (memcmp(tag, kkh_chunk_tag(chunk), TAG_SIZE) == 0) {
                chunks->of[chunk] = payload;
                deflated[chunk] = wrapped || chunk == KKH_CHUNK_PLAIN_TARGETS;
            }
        }
    }
    if (chunks->of[KKH_CHUNK_DENSE_TARGETS].data && !chunks->id.hex[0])
        return kkh_fail(error, KKH_ERROR_FORMAT, "the pack is corrupt: its checksum is missing");
    return inflate_chunks(arena, deflated, chunks, error);
}

static void write_deflated(kkh_writer *out, kkh_bytes payload)
{
    kkh_write_u32(out, (uint32_t)payload.size);
    const uLong room = compressBound((uLong)payload.size);
    uLong used = room;
    uint8_t *space = kkh_write_space(out, room);
    if (space && compress2(space, &used, payload.data, (uLong)payload.size, Z_DEFAULT_COMPRESSION) == Z_OK)
        out->size -= room - used;
    else
        out->arena.failed = true;
}

static void patch_u32(kkh_writer *out, size_t at, size_t value)
{
    const uint32_t narrow = (uint32_t)value;
    if (!out->arena.failed)
        memcpy(out->data + at, &narrow, sizeof narrow);
}

static void write_chunk(kkh_writer *out, kkh_chunk chunk, kkh_bytes payload, bool wrapped)
{
    kkh_write_text(out, wrapped ? deflated_tag : kkh_chunk_tag(chunk));
    kkh_write_u32(out, 0);
    const size_t start = out->size;
    if (wrapped)
        kkh_write_text(out, kkh_chunk_tag(chunk));
    if (wrapped || chunk == KKH_CHUNK_PLAIN_TARGETS)
        write_deflated(out, payload);
    else
        kkh_write_bytes(out, payload.data, payload.size);
    patch_u32(out, start - sizeof(uint32_t), out->size - start);
    kkh_write_padding(out, 0);
}

kkh_buffer *kkh_container_write(const kkh_chunks *chunks, bool compatible, kkh_error *error)
{
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    kkh_write_text(&out, magic);
    kkh_write_u32(&out, 1);
    const size_t count_at = out.size;
    kkh_write_u32(&out, 0);
    size_t count = 0;
    for (kkh_chunk chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++) {
        if (!chunks->of[chunk].data ||
            (compatible ? chunk >= KKH_CHUNK_DENSE_TARGETS : chunk == KKH_CHUNK_PLAIN_TARGETS))
            continue;
        const bool shrinks_well =
            chunk == KKH_CHUNK_META || (chunk >= KKH_CHUNK_FACES && chunk != KKH_CHUNK_DENSE_TARGETS);
        write_chunk(&out, chunk, chunks->of[chunk], shrinks_well && !compatible);
        count++;
    }
    patch_u32(&out, count_at, count + (compatible ? 0 : 1));
    if (!compatible) {
        kkh_write_text(&out, checksum_tag);
        kkh_write_u32(&out, ID_SIZE + sizeof(uint32_t));
        kkh_write_bytes(&out, chunks->id.hex, ID_SIZE);
        kkh_write_u32(&out, checksum_of(out.data, out.size));
    }
    return kkh_writer_finish(&out, error);
}
