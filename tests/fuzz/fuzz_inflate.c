/* The input is a u16 size and a raw deflate stream. Whatever zlib reads must come out the same. */
#include "base/inflate.h"
#include "base/zlib_arena.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_reader reader = {.bytes = {data, size}};
    const uint16_t stated = kkh_read_u16(&reader);
    uint8_t *ours = KKH_NEW_RAW(&arena, uint8_t, (size_t)stated + KKH_INFLATE_SLACK);
    uint8_t *theirs = KKH_NEW_RAW(&arena, uint8_t, stated);
    z_stream stream = {.next_out = theirs, .avail_out = stated};
    if (!reader.overrun && !arena.failed && inflateInit2(&stream, -MAX_WBITS) == Z_OK) {
        stream.next_in = data + reader.at;
        stream.avail_in = (uInt)(size - reader.at);
        const bool was_read = kkh_inflate(&reader, ours, stated);
        if (inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0 &&
            !(was_read && memcmp(ours, theirs, stated) == 0))
            abort();
        (void)inflateEnd(&stream);
    }
    kkh_arena_release(&arena);
    return 0;
}
