#include "pack/archive.h"

#include "pack/archive_numbers.h"

#include <string.h>

enum {
    LEAST_RUN = 1000, /* bytes between breaks; fewer would not pay for a table of their own */
    WINDOW = 40,      /* of recent indices */
    MOST_VALUE = 1 << 28
};

void kkh_archive_break(kkh_archive *archive)
{
    if (!archive->out)
        return;
    const size_t last = archive->break_count > 0 ? archive->breaks[archive->break_count - 1] : 0;
    if (archive->out->size - last >= LEAST_RUN && archive->break_count < KKH_ARCHIVE_BREAKS)
        archive->breaks[archive->break_count++] = archive->out->size;
}

void *kkh_archive_array(kkh_archive *archive, kkh_arena *arena, const void *items, size_t count, size_t size)
{
    if (archive->out)
        return archive->failed ? NULL : (void *)items;
    /* Every item takes a byte or more, so a few bytes cannot claim much memory. */
    kkh_archive_require(archive, count <= archive->in.bytes.size - archive->in.at);
    if (archive->failed)
        return NULL;
    void *room = kkh_arena_zeroed(arena, count, size);
    archive->failed = archive->out_of_memory = !room;
    return room;
}

void kkh_archive_count(kkh_archive *archive, uint32_t *count, uint32_t most)
{
    if (archive->out) {
        kkh_archive_require(archive, *count <= most);
        kkh_write_number(archive->out, *count);
        return;
    }
    const uint32_t read = kkh_read_number(&archive->in);
    kkh_archive_require(archive, read <= most && !archive->in.overrun);
    *count = archive->failed ? 0 : read;
}

static void write_column(kkh_archive *archive, const int32_t *values, size_t count, size_t stride)
{
    uint64_t plain = 0, stepped = 0;
    for (size_t at = 1; at < count; at++) {
        plain += kkh_bits_in(kkh_zigzag((uint32_t)values[at * stride]));
        stepped +=
            kkh_bits_in(kkh_zigzag((uint32_t)values[at * stride] - (uint32_t)values[(at - 1) * stride]));
    }
    kkh_archive_break(archive);
    kkh_write_number(archive->out, stepped < plain);
    for (size_t at = 0; at < count; at++) {
        const uint32_t before = stepped < plain && at > 0 ? (uint32_t)values[(at - 1) * stride] : 0;
        kkh_write_number(archive->out, kkh_zigzag((uint32_t)values[at * stride] - before));
    }
}

void kkh_archive_column(kkh_archive *archive, int32_t *values, size_t count, size_t stride, int32_t least,
                        int32_t most)
{
    if (archive->failed)
        return;
    bool outside = count > 0 && most < least;
    const uint32_t span = (uint32_t)most - (uint32_t)least;
    if (archive->out) {
        for (size_t at = 0; at < count; at++)
            outside |= (uint32_t)values[at * stride] - (uint32_t)least > span;
        write_column(archive, values, count, stride);
    } else {
        kkh_reader in = archive->in; /* a copy, which can stay in registers */
        const uint32_t carried = kkh_read_number(&in) != 0 ? UINT32_MAX : 0;
        uint32_t value = 0;
        for (size_t at = 0; at < count; at++) {
            value = (value & carried) + kkh_unzigzag(kkh_read_number(&in));
            outside |= value - (uint32_t)least > span;
            values[at * stride] = (int32_t)value;
        }
        archive->in = in;
    }
    kkh_archive_require(archive, !outside && !archive->in.overrun);
}

void kkh_archive_ids(kkh_archive *archive, uint32_t *ids, size_t count, size_t stride, uint32_t limit)
{
    kkh_archive_require(archive, limit <= MOST_VALUE);
    kkh_archive_column(archive, (int32_t *)ids, count, stride, 0, (int32_t)(limit % (MOST_VALUE + 1)) - 1);
}

/* An index is one of the last few, or else near where one of two cursors points: one follows the vertices
 * that are new, and the other those that come round again. */
static void write_indices(kkh_archive *archive, const uint32_t *indices, size_t count)
{
    uint32_t cursors[2] = {0, 0};
    kkh_archive_break(archive);
    for (size_t at = 0; at < count; at++) {
        uint32_t back = 1;
        while (back <= WINDOW && back <= at && indices[at - back] != indices[at])
            back++;
        if (back <= WINDOW && back <= at) {
            kkh_write_number(archive->out, back - 1);
            continue;
        }
        const uint32_t codes[2] = {kkh_zigzag(indices[at] - cursors[0]),
                                   kkh_zigzag(indices[at] - cursors[1])};
        const uint32_t cursor = codes[0] != 0 && (indices[at] < cursors[0] || codes[1] < codes[0]);
        kkh_write_number(archive->out, WINDOW + 2 * codes[cursor] + cursor);
        cursors[cursor] = indices[at] + 1;
    }
}

void kkh_archive_indices(kkh_archive *archive, uint32_t *indices, size_t count, uint32_t vertex_count)
{
    kkh_archive_require(archive, count % 3 == 0 && vertex_count <= MOST_VALUE);
    if (archive->failed)
        return;
    if (archive->out) {
        write_indices(archive, indices, count);
        return;
    }
    kkh_reader in = archive->in;
    uint32_t cursors[2] = {0, 0};
    bool outside = false;
    for (size_t at = 0; at < count; at++) {
        const uint32_t code = kkh_read_number(&in);
        if (code < WINDOW) {
            indices[at] = code < at ? indices[at - code - 1] : KKH_NONE;
        } else {
            indices[at] = cursors[code % 2] + kkh_unzigzag((code - WINDOW) / 2);
            cursors[code % 2] = indices[at] + 1;
        }
        outside |= indices[at] >= vertex_count;
    }
    archive->in = in;
    kkh_archive_require(archive, !outside && !in.overrun);
}

void kkh_archive_bytes(kkh_archive *archive, void *bytes, size_t size)
{
    if (archive->failed || size == 0)
        return;
    if (archive->out) {
        kkh_archive_break(archive);
        kkh_write_bytes(archive->out, bytes, size);
        return;
    }
    const uint8_t *stored = kkh_read_bytes(&archive->in, size, 1);
    kkh_archive_require(archive, stored != NULL);
    if (stored)
        memcpy(bytes, stored, size);
}

void kkh_archive_shorts(kkh_archive *archive, uint16_t *values, size_t count, uint32_t limit)
{
    kkh_archive_bytes(archive, values, count * sizeof *values);
    unsigned outside = 0;
    for (size_t at = 0, end = archive->failed ? 0 : count; at < end; at++)
        outside |= values[at] >= limit;
    kkh_archive_require(archive, !outside);
}

void kkh_archive_floats(kkh_archive *archive, float *values, size_t count, float least, float most)
{
    kkh_archive_bytes(archive, values, count * sizeof *values);
    for (size_t at = 0; at < count && !archive->failed; at++)
        kkh_archive_require(archive, values[at] >= least && values[at] <= most);
}

void kkh_archive_smooth_bytes(kkh_archive *archive, void *bytes, size_t size)
{
    uint8_t *values = bytes;
    if (archive->failed || size == 0)
        return;
    if (archive->out) {
        kkh_archive_break(archive);
        for (size_t at = 0; at < size; at++)
            kkh_write_u8(archive->out, (uint8_t)(values[at] - (at > 0 ? values[at - 1] : 0)));
        return;
    }
    kkh_archive_bytes(archive, bytes, size);
    for (size_t at = 1; at < size; at++)
        values[at] = (uint8_t)(values[at] + values[at - 1]);
}

void kkh_archive_differences(kkh_archive *archive, void *bytes, const void *like, size_t size)
{
    uint8_t *values = bytes;
    const uint8_t *others = like;
    if (archive->failed || size == 0)
        return;
    if (archive->out) {
        kkh_archive_break(archive);
        for (size_t at = 0; at < size; at++)
            kkh_write_u8(archive->out, (uint8_t)(values[at] - others[at]));
        return;
    }
    kkh_archive_bytes(archive, bytes, size);
    for (size_t at = 0; at < size; at++)
        values[at] = (uint8_t)(values[at] + others[at]);
}
