/* Reading and writing little-endian bytes. Both sides remember a failure, so a run needs one check. */
#ifndef KKH_BASE_BYTES_H
#define KKH_BASE_BYTES_H

#include "base/arena.h"
#include "base/error.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "libkkhuman needs a little-endian machine"
#endif

typedef struct kkh_bytes {
    const uint8_t *data;
    size_t size;
} kkh_bytes;

typedef struct kkh_reader {
    kkh_bytes bytes;
    size_t at;
    bool overrun; /* a read went past the end; it and all later ones gave 0 or NULL */
} kkh_reader;

/* The next count x size bytes, which may be unaligned, or NULL if there are fewer. */
const uint8_t *kkh_read_bytes(kkh_reader *reader, size_t count, size_t size);
uint8_t kkh_read_u8(kkh_reader *reader);
uint16_t kkh_read_u16(kkh_reader *reader);
uint32_t kkh_read_u32(kkh_reader *reader);
float kkh_read_f32(kkh_reader *reader);
void kkh_read_padding(kkh_reader *reader); /* to a multiple of 4 */

/* Start one as {.arena = kkh_arena_make(allocator)}; end it with _finish or kkh_arena_release. */
typedef struct kkh_writer {
    kkh_arena arena; /* arena.failed says that something was lost */
    uint8_t *data;
    size_t size;
} kkh_writer;

/* Appends `size` bytes for the caller to fill, or returns NULL. */
uint8_t *kkh_write_space(kkh_writer *writer, size_t size);
void kkh_write_bytes(kkh_writer *writer, const void *data, size_t size);
void kkh_write_text(kkh_writer *writer, const char *text);
void kkh_write_format(kkh_writer *writer, const char *format, ...) KKH_PRINTF(2, 3);
void kkh_write_u8(kkh_writer *writer, uint8_t value);
void kkh_write_u16(kkh_writer *writer, uint16_t value);
void kkh_write_u32(kkh_writer *writer, uint32_t value);
void kkh_write_f32(kkh_writer *writer, float value);
void kkh_write_padding(kkh_writer *writer, uint8_t filler); /* to a multiple of 4 */

/* Hands the bytes over as a buffer. If any write failed, frees them and returns NULL. */
kkh_buffer *kkh_writer_finish(kkh_writer *writer, kkh_error *error);

#endif
