#include <kkhuman/kkhuman.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever loads is saved, and then saves the same when it is loaded again. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_markers markers;
    if (kkh_markers_load_memory(data, size, NULL, &markers, NULL) != KKH_OK)
        return 0;
    kkh_buffer *first = kkh_markers_save_memory(&markers, NULL, NULL);
    if (!first || kkh_markers_load_memory(kkh_buffer_data(first), kkh_buffer_size(first), NULL, &markers,
                                          NULL) != KKH_OK)
        abort();
    kkh_buffer *second = kkh_markers_save_memory(&markers, NULL, NULL);
    if (!second || kkh_buffer_size(first) != kkh_buffer_size(second) ||
        memcmp(kkh_buffer_data(first), kkh_buffer_data(second), kkh_buffer_size(first)) != 0)
        abort();
    kkh_buffer_destroy(first);
    kkh_buffer_destroy(second);
    return 0;
}
