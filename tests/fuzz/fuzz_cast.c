#include "creator/cast/cast_file.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever loads is written, and then loads with the same names, each unlike the rest. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_cast first, second = {0};
    if (kkh_cast_read((kkh_bytes){data, size}, NULL, &first, NULL) != KKH_OK)
        return 0;
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    kkh_cast_write(&first, &out);
    const kkh_status status = kkh_cast_read((kkh_bytes){out.data, out.size}, NULL, &second, NULL);
    if (status != KKH_ERROR_TOO_LARGE && (status != KKH_OK || second.count != first.count))
        abort();
    for (uint32_t at = 0; at < second.count; at++)
        if (strcmp(first.members[at].shown.name, second.members[at].shown.name) != 0 ||
            kkh_cast_find(&second, first.members[at].id) != at)
            abort();
    kkh_arena_release(&out.arena);
    kkh_cast_release(&second);
    kkh_cast_release(&first);
    return 0;
}
