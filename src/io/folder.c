#include "io/folder.h"

#include "base/system.h"

#include <string.h>

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

kkh_span kkh_path_folder(kkh_span path)
{
    while (path.length > 0 && !is_slash(path.start[path.length - 1]))
        path.length--;
    return path;
}

kkh_span kkh_path_file(kkh_span path)
{
    const size_t before = kkh_path_folder(path).length;
    return (kkh_span){path.start + before, path.length - before};
}

kkh_span kkh_path_stem(kkh_span path)
{
    const kkh_span file = kkh_path_file(path);
    for (size_t length = file.length; length > 1; length--)
        if (file.start[length - 1] == '.')
            return (kkh_span){file.start, length - 1};
    return file;
}

kkh_span kkh_path_unquoted(kkh_span path)
{
    path = kkh_span_trim(path);
    const bool is_quoted = path.length > 2 && path.start[0] == '"' && path.start[path.length - 1] == '"';
    return is_quoted ? (kkh_span){path.start + 1, path.length - 2} : path;
}

bool kkh_path_equals(const char *a, const char *b)
{
    for (; *a && (*a == *b || (is_slash(*a) && is_slash(*b))); a++)
        b++;
    return *a == *b;
}

/* Adds the steps of `rest` to a path that is empty or ends in a slash. False if they climb above it. */
static bool walk(char *path, size_t *length, kkh_span rest)
{
    for (size_t at = 0; at < rest.length; at++) {
        kkh_span step = {rest.start + at, 0};
        for (; at < rest.length && !is_slash(rest.start[at]); at++)
            step.length++;
        if (kkh_span_equals(step, "..")) {
            if (*length == 0)
                return false;
            *length = kkh_path_folder((kkh_span){path, *length - 1}).length;
        } else if (step.length > 0 && !kkh_span_equals(step, ".")) {
            memcpy(path + *length, step.start, step.length);
            *length += step.length;
            path[(*length)++] = '/';
        }
    }
    return true;
}

kkh_status kkh_path_follow(kkh_arena *arena, kkh_span folder, kkh_span reference, const char **path,
                           kkh_error *error)
{
    char clean[KKH_MAX_PATH];
    size_t length = 0;
    if (reference.length == 0 || folder.length + reference.length + 2 > sizeof clean)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a path is empty, or over %d bytes", KKH_MAX_PATH);
    /* A colon means a drive, a stream or a URL. */
    if (is_slash(reference.start[0]) || memchr(reference.start, ':', reference.length) ||
        !walk(clean, &length, folder) || !walk(clean, &length, reference) || length == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the path \"%.*s\" leads outside the folder",
                        KKH_SPAN_ARGS(reference));
    *path = kkh_arena_text(arena, clean, length - 1);
    return *path ? KKH_OK : kkh_fail_memory(error);
}

const char *kkh_folder_resolve(kkh_arena *arena, kkh_span folder)
{
    char resolved[KKH_MAX_PATH];
    const char *given = folder.length > 0 ? kkh_arena_text(arena, folder.start, folder.length) : ".";
    return given && kkh_system_resolve(given, resolved) ? kkh_arena_string(arena, resolved) : given;
}

static bool lies_under(const char *path, const char *root)
{
    const size_t length = strlen(root);
    return length > 0 && strncmp(path, root, length) == 0 &&
           (is_slash(root[length - 1]) || is_slash(path[length]));
}

kkh_status kkh_folder_locate(kkh_arena *arena, const char *root, const char *path, const char **full_path,
                             kkh_file_kind *kind, kkh_error *error)
{
    char resolved[KKH_MAX_PATH];
    char joined[KKH_MAX_PATH];
    const bool is_resolved =
        snprintf(joined, sizeof joined, "%s%s%s", root,
                 kkh_path_file(kkh_span_of(root)).length > 0 ? "/" : "", path) < KKH_MAX_PATH &&
        kkh_system_resolve(joined, resolved);
    *kind = is_resolved ? kkh_file_kind_of(resolved) : KKH_FILE_ABSENT;
    if (*kind == KKH_FILE_ABSENT)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "\"%s\" is missing", path);
    if (!lies_under(resolved, root))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" is a link that leads outside the folder", path);
    *full_path = kkh_arena_string(arena, resolved);
    return *full_path ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_folder_read(kkh_arena *arena, const char *root, const char *path, size_t max_size,
                           kkh_bytes *bytes, kkh_error *error)
{
    const char *full_path = NULL;
    kkh_file_kind kind = KKH_FILE_ABSENT;
    KKH_TRY(kkh_folder_locate(arena, root, path, &full_path, &kind, error));
    const kkh_status status = kind == KKH_FILE_REGULAR
                                  ? kkh_file_read(full_path, max_size, arena, bytes, error)
                                  : kkh_fail(error, KKH_ERROR_FILE, "\"%s\" is not a plain file", path);
    kkh_arena_free(arena, full_path);
    return status;
}
