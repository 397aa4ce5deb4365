/* Many files in one text, each after a line "=== PATH", so that a fuzzer or a test can edit them together. */
#ifndef KKH_TESTS_ASSET_BUNDLE_H
#define KKH_TESTS_ASSET_BUNDLE_H

#include <kkhuman/kkhuman.h>

#include <string.h>

enum {
    BUNDLE_FILES = 24,
    BUNDLE_PATH = 96
};

typedef struct asset_bundle {
    size_t count;
    kkh_memory_file files[BUNDLE_FILES];
    char paths[BUNDLE_FILES][BUNDLE_PATH];
} asset_bundle;

/* The files point into `text`. */
static inline void asset_bundle_split(asset_bundle *bundle, const char *text, size_t size)
{
    memset(bundle, 0, sizeof *bundle);
    for (size_t at = 0; at < size;) {
        const char *end = memchr(text + at, '\n', size - at);
        const size_t length = end ? (size_t)(end - text) + 1 - at : size - at;
        if (length > 5 && length < BUNDLE_PATH && memcmp(text + at, "=== ", 4) == 0 &&
            bundle->count < BUNDLE_FILES) {
            memcpy(bundle->paths[bundle->count], text + at + 4, length - 5);
            bundle->files[bundle->count] =
                (kkh_memory_file){bundle->paths[bundle->count], text + at + length, 0};
            bundle->count++;
        } else if (bundle->count > 0) {
            bundle->files[bundle->count - 1].size += length;
        }
        at += length;
    }
}

#endif
