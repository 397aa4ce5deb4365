/* Stands in for libFuzzer's main: passes a fuzz target each file named, and each file below a folder named.
 * Seeds and past findings thereby run as ordinary tests, with any compiler. */
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *count, char ***arguments);

static kkh_status replay_file(const char *path, kkh_arena *arena, kkh_error *error)
{
    kkh_bytes bytes;
    const kkh_status status = kkh_file_read(path, SIZE_MAX / 4, arena, &bytes, error);
    if (status != KKH_OK)
        return status;
    /* A block of the exact size, so that AddressSanitizer sees a read past the end. */
    uint8_t *exact = malloc(bytes.size ? bytes.size : 1);
    if (!exact)
        abort();
    memcpy(exact, bytes.data, bytes.size);
    (void)fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(exact, bytes.size);
    free(exact);
    return KKH_OK;
}

static kkh_status replay(const char *path, kkh_arena *arena, size_t *replayed, kkh_error *error)
{
    if (kkh_file_kind_of(path) != KKH_FILE_FOLDER) {
        ++*replayed;
        return replay_file(path, arena, error);
    }
    const char **names = NULL;
    size_t count = 0;
    kkh_status status = kkh_folder_list(path, arena, &names, &count, error);
    for (size_t i = 0; i < count && status == KKH_OK; i++) {
        const char *child = kkh_path_join(arena, path, names[i]);
        if (!child)
            abort();
        status = replay(child, arena, replayed, error);
    }
    return status;
}

int main(int count, char **arguments)
{
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&count, &arguments);
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_error error = {KKH_OK, "there is no file to replay"};
    kkh_status status = KKH_OK;
    size_t replayed = 0;
    for (int i = 1; i < count && status == KKH_OK; i++)
        status = replay(arguments[i], &arena, &replayed, &error);
    kkh_arena_release(&arena);
    if (status == KKH_OK && replayed > 0)
        return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
