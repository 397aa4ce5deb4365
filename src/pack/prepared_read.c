#include "pack/trailer.h"

#include "base/system.h"
#include "pack/container.h"

#include <string.h>

static bool is_sound(const kkh_trailer_footer *footer, uint64_t file_size)
{
    return memcmp(footer->magic, KKH_TRAILER_MAGIC, sizeof footer->magic) == 0 &&
           footer->checksum == kkh_checksum(footer, offsetof(kkh_trailer_footer, checksum)) &&
           footer->directory_size <= KKH_MAX_DIRECTORY_BYTES && file_size <= KKH_MAX_PACK_BYTES &&
           (uint64_t)footer->start + footer->directory_size + sizeof *footer <= file_size;
}

static bool read_range(const char *path, uint64_t offset, void *bytes, size_t size)
{
    FILE *file = kkh_file_kind_of(path) == KKH_FILE_REGULAR ? kkh_system_open(path) : NULL;
    if (!file)
        return false;
    const bool read = fseek(file, (long)offset, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size;
    (void)fclose(file);
    return read;
}

static bool read_footer(const char *path, kkh_trailer_footer *footer, uint64_t *file_size)
{
    return path && kkh_system_examine(path, file_size) == KKH_FILE_REGULAR && *file_size > sizeof *footer &&
           *file_size <= KKH_MAX_PACK_BYTES &&
           read_range(path, *file_size - sizeof *footer, footer, sizeof *footer) &&
           is_sound(footer, *file_size);
}

kkh_status kkh_read_without_trailer(const char *path, kkh_arena *arena, kkh_bytes *bytes, kkh_error *error)
{
    kkh_trailer_footer footer;
    uint64_t file_size = 0;
    if (read_footer(path, &footer, &file_size)) {
        uint8_t *front = kkh_arena_whole_pages(arena, footer.start);
        if (!front)
            return kkh_fail_memory(error);
        *bytes = (kkh_bytes){front, footer.start};
        if (read_range(path, 0, front, footer.start))
            return KKH_OK;
    }
    return kkh_file_read(path, KKH_MAX_PACK_BYTES, arena, bytes, error);
}

static bool read_digest(kkh_reader *reader, const char *expected)
{
    const uint8_t *digits = kkh_read_bytes(reader, KKH_DIGEST_DIGITS, 1);
    return digits && memcmp(digits, expected, KKH_DIGEST_DIGITS) == 0;
}

/* NULL if it is damaged or stale, or memory ran out. The parts have `room` bytes in all. */
static kkh_prepared *read_directory(kkh_pack *pack, const kkh_trailer_footer *footer,
                                    const uint8_t *directory, size_t room)
{
    kkh_reader reader = {.bytes = {directory, footer->directory_size}};
    if (kkh_checksum(directory, footer->directory_size) != footer->directory_checksum ||
        !read_digest(&reader, kkh_generator_version) || !read_digest(&reader, kkh_cooked_id(pack)))
        return NULL;
    const uint32_t count = kkh_read_u32(&reader);
    if (count > KKH_MAX_PREPARED_PARTS)
        return NULL;
    kkh_prepared *prepared = KKH_NEW(&pack->arena, kkh_prepared, 1);
    kkh_pack_name *names = KKH_NEW(&pack->arena, kkh_pack_name, count);
    kkh_prepared_part *parts = KKH_NEW(&pack->arena, kkh_prepared_part, count);
    char *text = KKH_NEW_RAW(&pack->arena, char, footer->directory_size);
    if (!prepared || !names || !parts || !text)
        return NULL;
    uint32_t offset = 0;
    for (uint32_t at = 0; at < count; at++) {
        names[at] = (kkh_pack_name){kkh_read_name_into(&reader, &text), at};
        parts[at].offset = offset;
        parts[at].stored_size = kkh_read_u32(&reader);
        parts[at].size = kkh_read_u32(&reader);
        parts[at].checksum = kkh_read_u32(&reader);
        if (!names[at].name || reader.overrun || parts[at].stored_size > room - offset ||
            parts[at].stored_size > KKH_MAX_PREPARED_BYTES || parts[at].size > KKH_MAX_PREPARED_BYTES)
            return NULL;
        offset += parts[at].stored_size;
    }
    *prepared = (kkh_prepared){.count = count, .names = names, .parts = parts, .start = footer->start};
    return kkh_names_sort(names, count) ? NULL : prepared;
}

kkh_status kkh_prepared_open_memory(kkh_pack *pack, kkh_bytes file, kkh_error *error)
{
    kkh_trailer_footer footer;
    if (file.size <= sizeof footer)
        return KKH_OK;
    memcpy(&footer, file.data + file.size - sizeof footer, sizeof footer);
    if (!is_sound(&footer, file.size))
        return KKH_OK;
    const size_t end = file.size - sizeof footer - footer.directory_size;
    kkh_prepared *prepared = read_directory(pack, &footer, file.data + end, end - footer.start);
    if (prepared)
        prepared->trailer = kkh_arena_copy(&pack->arena, file.data + footer.start, end - footer.start, 1);
    pack->prepared = prepared;
    return pack->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_prepared_open_file(kkh_pack *pack, const char *path, kkh_error *error)
{
    kkh_trailer_footer footer;
    uint64_t file_size = 0;
    char resolved[KKH_MAX_PATH]; /* since the game may change its working folder */
    if (!read_footer(path, &footer, &file_size) || !kkh_system_resolve(path, resolved))
        return KKH_OK;
    const size_t end = (size_t)file_size - sizeof footer - footer.directory_size;
    uint8_t *directory = KKH_NEW_RAW(&pack->arena, uint8_t, footer.directory_size);
    kkh_prepared *prepared = directory && read_range(path, end, directory, footer.directory_size)
                                 ? read_directory(pack, &footer, directory, end - footer.start)
                                 : NULL;
    kkh_arena_free(&pack->arena, directory);
    if (prepared)
        prepared->path = kkh_arena_string(&pack->arena, resolved);
    pack->prepared = prepared;
    return pack->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

/* The checksum also tells if the file has been replaced since it was opened. */
static const uint8_t *fetch(kkh_arena *scratch, const kkh_prepared *prepared, const kkh_prepared_part *part)
{
    uint8_t *read = prepared->trailer ? NULL : KKH_NEW_RAW(scratch, uint8_t, part->stored_size);
    if (!prepared->trailer && !(read && read_range(prepared->path, (uint64_t)prepared->start + part->offset,
                                                   read, part->stored_size)))
        return NULL;
    const uint8_t *stored = read ? read : prepared->trailer + part->offset;
    return kkh_checksum(stored, part->stored_size) == part->checksum ? stored : NULL;
}

static const uint8_t *inflate_part(kkh_arena *scratch, const uint8_t *stored, const kkh_prepared_part *part)
{
    uint8_t *data = KKH_NEW_RAW(scratch, uint8_t, part->size);
    return data && kkh_zlib_inflate(scratch, (kkh_bytes){stored, part->stored_size}, -MAX_WBITS, data,
                                    part->size)
               ? data
               : NULL;
}

kkh_status kkh_prepared_read(const kkh_pack *pack, const char *name, kkh_archiver *archiver, void *object,
                             bool *found, kkh_error *error)
{
    const kkh_prepared *prepared = pack ? pack->prepared : NULL;
    const uint32_t index = prepared && prepared->count > 0
                               ? kkh_names_find(prepared->names, prepared->count, name, strlen(name))
                               : KKH_NONE;
    *found = false;
    if (!prepared || index == KKH_NONE)
        return KKH_OK;
    const kkh_prepared_part *part = &prepared->parts[index];
    kkh_arena scratch = kkh_arena_make(&pack->arena.allocator);
    const uint8_t *stored = fetch(&scratch, prepared, part);
    kkh_archive archive = {.in.bytes = {stored ? inflate_part(&scratch, stored, part) : NULL, part->size}};
    if (archive.in.bytes.data) {
        archiver(&archive, object);
        *found = !archive.failed && archive.in.at == part->size;
    }
    const bool out_of_memory = scratch.failed || archive.out_of_memory;
    kkh_arena_release(&scratch);
    return out_of_memory ? kkh_fail_memory(error) : KKH_OK;
}
