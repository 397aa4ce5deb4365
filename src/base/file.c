#include "base/file.h"

#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEPT_NAME_BYTES = 100 /* of a file's name in its temporary one's, since a name may have only 255 */
};

static kkh_status fail_file(const char *path, const char *action, int cause, kkh_error *error)
{
    kkh_set_error(error, KKH_ERROR_FILE, "cannot %s: %s", action, strerror(cause));
    kkh_error_locate(error, "%s", path);
    return KKH_ERROR_FILE;
}

static kkh_status fail_too_large(const char *path, size_t max_size, kkh_error *error)
{
    kkh_set_error(error, KKH_ERROR_TOO_LARGE, "larger than the limit of %zu bytes", max_size);
    kkh_error_locate(error, "%s", path);
    return KKH_ERROR_TOO_LARGE;
}

kkh_file_kind kkh_file_kind_of(const char *path)
{
    uint64_t size;
    return kkh_system_examine(path, &size);
}

kkh_status kkh_file_read(const char *path, size_t max_size, kkh_arena *arena, kkh_bytes *bytes,
                         kkh_error *error)
{
    uint64_t stated_size;
    if (!path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the path is NULL");
    if (kkh_system_examine(path, &stated_size) == KKH_FILE_FOLDER)
        return fail_file(path, "read", EISDIR, error);
    if (stated_size > max_size)
        return fail_too_large(path, max_size, error);
    FILE *file = kkh_system_open(path);
    if (!file)
        return fail_file(path, "open", errno, error);

    /* A pipe states no size, so read until the end, one byte past what is expected. */
    uint8_t *data = NULL;
    size_t size = 0;
    kkh_status status = KKH_OK;
    for (size_t wanted = (size_t)stated_size + 1; status == KKH_OK; wanted = wanted * 2 + 4096) {
        wanted = wanted > max_size ? max_size + 1 : wanted;
        uint8_t *grown = kkh_arena_grow(arena, data, wanted, 1);
        if (!grown) {
            status = kkh_fail_memory(error);
            break;
        }
        data = grown;
        size += fread(data + size, 1, wanted - size, file);
        if (ferror(file))
            status = fail_file(path, "read", errno, error);
        else if (size > max_size)
            status = fail_too_large(path, max_size, error);
        else if (size < wanted)
            break;
    }
    (void)fclose(file);
    if (status != KKH_OK) {
        kkh_arena_free(arena, data);
        return status;
    }
    data[size] = 0;
    *bytes = (kkh_bytes){data, size};
    return KKH_OK;
}

/* Writes and closes. Returns 0, or the errno of the first failure. */
static int write_all(FILE *file, const void *data, size_t size, bool to_disk)
{
    errno = EIO;
    const bool written =
        (size == 0 || fwrite(data, 1, size, file) == size) && (!to_disk || kkh_system_flush_to_disk(file));
    const int cause = written ? 0 : errno;
    return fclose(file) != 0 && written ? errno : cause;
}

/* Creates "TARGET.N.part", with the first N that is free: another writer, or one that was killed, may hold
 * one.
 */
static FILE *create_beside(const char *target, char *temporary, size_t capacity)
{
    size_t length = strlen(target), name = length;
    while (name > 0 && target[name - 1] != '/' && target[name - 1] != '\\')
        name--;
    if (length > name + KEPT_NAME_BYTES) {
        length = name + KEPT_NAME_BYTES;
        while (length > name && (target[length] & 0xC0) == 0x80) /* the middle of a UTF-8 character */
            length--;
    }
    FILE *file = NULL;
    errno = EEXIST;
    for (unsigned attempt = 0; !file && errno == EEXIST && attempt < 10000; attempt++) {
        (void)snprintf(temporary, capacity, "%.*s.%u.part", (int)length, target, attempt);
        file = kkh_system_create(temporary, target);
    }
    return file;
}

kkh_status kkh_file_replace(const char *path, const void *data, size_t size, kkh_error *error)
{
    if (!path)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the path is NULL");
    if (kkh_file_kind_of(path) == KKH_FILE_SPECIAL) { /* renaming over a device would destroy it */
        FILE *device = kkh_system_open_device(path);
        const int cause = device ? write_all(device, data, size, false) : errno;
        return cause == 0 ? KKH_OK : fail_file(path, "write", cause, error);
    }

    /* A link stays a link, and what it leads to is replaced. */
    char resolved[KKH_MAX_PATH];
    const char *target = kkh_system_resolve(path, resolved) ? resolved : path;
    if (strlen(target) >= KKH_MAX_PATH)
        return fail_file(path, "write", ENAMETOOLONG, error);
    if (kkh_file_kind_of(target) == KKH_FILE_FOLDER)
        return fail_file(path, "write", EISDIR, error);
    if (kkh_system_is_read_only(target)) { /* a rename would not ask */
        kkh_set_error(error, KKH_ERROR_FILE, "cannot write: the file is read-only");
        kkh_error_locate(error, "%s", path);
        return KKH_ERROR_FILE;
    }
    char temporary[KKH_MAX_PATH + 24];
    FILE *file = create_beside(target, temporary, sizeof temporary);
    if (!file)
        return fail_file(path, "write", errno, error);
    int cause = write_all(file, data, size, true);
    if (cause == 0 && !kkh_system_rename_over(temporary, target))
        cause = errno;
    if (cause == 0)
        return KKH_OK;
    kkh_system_remove(temporary);
    return fail_file(path, "write", cause, error);
}

typedef struct listing {
    kkh_arena *arena;
    const char **names;
    size_t count;
    bool failed;
} listing;

static void add_name(void *user, const char *name)
{
    listing *list = user;
    if (name[0] == '.' || list->failed)
        return;
    const char **names = kkh_arena_grow(list->arena, (void *)list->names, list->count + 1, sizeof *names);
    const char *copy = kkh_arena_string(list->arena, name);
    list->failed = !names || !copy;
    if (!list->failed) {
        list->names = names;
        names[list->count++] = copy;
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

kkh_status kkh_folder_list(const char *path, kkh_arena *arena, const char ***names, size_t *count,
                           kkh_error *error)
{
    listing list = {.arena = arena};
    if (!kkh_system_list(path, add_name, &list))
        return fail_file(path, "list", errno, error);
    if (list.failed)
        return kkh_fail_memory(error);
    if (list.count > 0)
        qsort((void *)list.names, list.count, sizeof *list.names, compare_names);
    *names = list.names;
    *count = list.count;
    return KKH_OK;
}

char *kkh_path_join(kkh_arena *arena, const char *folder, const char *name)
{
    const size_t length = strlen(folder);
    const size_t size = length + strlen(name) + 2;
    char *path = KKH_NEW_RAW(arena, char, size);
    if (path)
        (void)snprintf(path, size, "%s%s%s", folder, length == 0 || folder[length - 1] == '/' ? "" : "/",
                       name);
    return path;
}

kkh_status kkh_folder_make(const char *path, kkh_error *error)
{
    char above[KKH_MAX_PATH];
    const size_t length = strlen(path);
    for (size_t end = 1; end < length && end < sizeof above; end++) {
        if (path[end] != '/')
            continue;
        memcpy(above, path, end);
        above[end] = '\0';
        (void)kkh_system_make_folder(above);
    }
    if (kkh_system_make_folder(path) || kkh_file_kind_of(path) == KKH_FILE_FOLDER)
        return KKH_OK;
    return kkh_fail(error, KKH_ERROR_FILE, "cannot make the folder %s", path);
}
