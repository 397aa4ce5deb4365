/* The JSON files under assets/, which the build compiles into the library. */
#ifndef KKH_BASE_EMBEDDED_H
#define KKH_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct kkh_embedded_file {
    const char *path; /* below assets/, such as "wardrobe/jeans.json" */
    const unsigned char *data;
    size_t size;
} kkh_embedded_file;

/* Sorted by path. A NULL path ends the list. */
extern const kkh_embedded_file kkh_embedded_files[];

/* The file must be one of them. */
const kkh_embedded_file *kkh_embedded_find(const char *path);

#endif
