/* Inflating a deflate stream (RFC 1951) that is whole in memory and whose size is known. With no window to
 * keep and no state to resume, that is half as quick again as zlib on a pack's data. */
#ifndef KKH_BASE_INFLATE_H
#define KKH_BASE_INFLATE_H

#include "base/bytes.h"

enum {
    KKH_INFLATE_SLACK =
        16 /* bytes after the output that may be written, since its end is not checked for each */
};

/* Reads a raw stream, and leaves the reader after it. False if it is damaged, or does not hold exactly `size`
 * bytes. */
bool kkh_inflate(kkh_reader *stream, uint8_t *bytes, size_t size);

#endif
