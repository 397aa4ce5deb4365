#include "base/bytes.h"

#include <stdio.h>
#include <string.h>

struct kkh_buffer {
    kkh_arena arena;
    kkh_bytes bytes;
};

const uint8_t *kkh_read_bytes(kkh_reader *reader, size_t count, size_t size)
{
    if (reader->overrun || !reader->bytes.data || count > (reader->bytes.size - reader->at) / size) {
        reader->overrun = true;
        return NULL;
    }
    const uint8_t *start = reader->bytes.data + reader->at;
    reader->at += count * size;
    return start;
}

static void read_value(kkh_reader *reader, void *value, size_t size)
{
    const uint8_t *start = kkh_read_bytes(reader, size, 1);
    if (start)
        memcpy(value, start, size);
}

uint8_t kkh_read_u8(kkh_reader *reader)
{
    uint8_t value = 0;
    read_value(reader, &value, sizeof value);
    return value;
}

uint16_t kkh_read_u16(kkh_reader *reader)
{
    uint16_t value = 0;
    read_value(reader, &value, sizeof value);
    return value;
}

uint32_t kkh_read_u32(kkh_reader *reader)
{
    uint32_t value = 0;
    read_value(reader, &value, sizeof value);
    return value;
}

float kkh_read_f32(kkh_reader *reader)
{
    float value = 0.0f;
    read_value(reader, &value, sizeof value);
    return value;
}

void kkh_read_padding(kkh_reader *reader)
{
    (void)kkh_read_bytes(reader, (4 - reader->at % 4) % 4, 1);
}

uint8_t *kkh_write_space(kkh_writer *writer, size_t size)
{
    if (writer->arena.failed || size > SIZE_MAX / 2 - writer->size) {
        writer->arena.failed = true;
        return NULL;
    }
    const size_t needed = writer->size + size + 1; /* with a terminator */
    uint8_t *data = kkh_arena_grow(&writer->arena, writer->data, needed < 256 ? 256 : needed, 1);
    if (!data)
        return NULL;
    writer->data = data;
    writer->size += size;
    data[writer->size] = 0;
    return data + writer->size - size;
}

void kkh_write_bytes(kkh_writer *writer, const void *data, size_t size)
{
    uint8_t *space = kkh_write_space(writer, size);
    if (space && size > 0)
        memcpy(space, data, size);
}

void kkh_write_text(kkh_writer *writer, const char *text)
{
    kkh_write_bytes(writer, text, strlen(text));
}

void kkh_write_format(kkh_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *space = (char *)kkh_write_space(writer, (size_t)length);
    if (!space)
        return;
    va_start(arguments, format);
    (void)vsnprintf(space, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void kkh_write_u8(kkh_writer *writer, uint8_t value)
{
    kkh_write_bytes(writer, &value, sizeof value);
}

void kkh_write_u16(kkh_writer *writer, uint16_t value)
{
    kkh_write_bytes(writer, &value, sizeof value);
}

void kkh_write_u32(kkh_writer *writer, uint32_t value)
{
    kkh_write_bytes(writer, &value, sizeof value);
}

void kkh_write_f32(kkh_writer *writer, float value)
{
    kkh_write_bytes(writer, &value, sizeof value);
}

void kkh_write_padding(kkh_writer *writer, uint8_t filler)
{
    const uint8_t fillers[3] = {filler, filler, filler};
    kkh_write_bytes(writer, fillers, (4 - writer->size % 4) % 4);
}

kkh_buffer *kkh_writer_finish(kkh_writer *writer, kkh_error *error)
{
    kkh_buffer *buffer = kkh_write_space(writer, 0) ? KKH_NEW(&writer->arena, kkh_buffer, 1) : NULL;
    if (buffer) {
        *buffer = (kkh_buffer){writer->arena, {writer->data, writer->size}};
    } else {
        kkh_arena_release(&writer->arena);
        (void)kkh_fail_memory(error);
    }
    *writer = (kkh_writer){.arena = kkh_arena_make(&writer->arena.allocator)};
    return buffer;
}

const void *kkh_buffer_data(const kkh_buffer *buffer)
{
    return buffer ? buffer->bytes.data : NULL;
}

size_t kkh_buffer_size(const kkh_buffer *buffer)
{
    return buffer ? buffer->bytes.size : 0;
}

void kkh_buffer_destroy(kkh_buffer *buffer)
{
    if (buffer)
        kkh_arena_release(&buffer->arena);
}
