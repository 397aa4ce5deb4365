#include "base/embedded.h"

#include "base/assert.h"

#include <string.h>

const kkh_embedded_file *kkh_embedded_find(const char *path)
{
    const kkh_embedded_file *file = kkh_embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    KKH_ASSERT(file->path);
    return file;
}
