/* Finding a pack's sliders and targets by name. */
#include "pack/pack.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const kkh_pack_name *)a)->name, ((const kkh_pack_name *)b)->name);
}

const char *kkh_names_sort(kkh_pack_name *names, uint32_t count)
{
    qsort(names, count, sizeof *names, compare_names);
    for (uint32_t at = 1; at < count; at++)
        if (compare_names(&names[at - 1], &names[at]) == 0)
            return names[at].name;
    return NULL;
}

uint32_t kkh_names_find(const kkh_pack_name *sorted, uint32_t count, const char *name, size_t length)
{
    for (uint32_t low = 0, high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const int order = strncmp(sorted[middle].name, name, length);
        if (order == 0 && strlen(sorted[middle].name) == length)
            return sorted[middle].index;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return KKH_NONE;
}

uint32_t kkh_pack_find_target(const kkh_pack *pack, const char *name)
{
    return kkh_names_find(pack->targets_by_name, pack->info.target_count, name, strlen(name));
}

uint32_t kkh_pack_slider_named(const kkh_pack *pack, const char *name, size_t length)
{
    return pack ? kkh_names_find(pack->sliders_by_name, pack->info.slider_count, name, length) : KKH_NONE;
}

uint32_t kkh_pack_slider_signed(const kkh_pack *pack, const char *name, size_t length, float *sign)
{
    *sign = 1.0f;
    const uint32_t slider = kkh_pack_slider_named(pack, name, length);
    if (slider != KKH_NONE || !pack)
        return slider;
    const uint32_t end = kkh_names_find(pack->slider_ends, pack->slider_end_count, name, length);
    if (end == KKH_NONE)
        return KKH_NONE;
    *sign = end % 2 == 1 ? -1.0f : 1.0f;
    return end / 2;
}

uint32_t kkh_pack_find_slider(const kkh_pack *pack, const char *name, kkh_error *error)
{
    const kkh_span typed = kkh_span_of(name ? name : "");
    const uint32_t found = kkh_pack_slider_named(pack, typed.start, typed.length);
    if (found != KKH_NONE || !error)
        return found;

    const char *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t slider = 0; pack && slider < pack->info.slider_count; slider++) {
        const uint32_t distance = kkh_name_distance(typed, pack->sliders[slider].shown.name);
        if (distance < least) {
            least = distance;
            nearest = pack->sliders[slider].shown.name;
        }
    }
    if (nearest)
        kkh_set_error(error, KKH_ERROR_NOT_FOUND, "unknown slider \"%.*s\"; did you mean \"%s\"?",
                      KKH_SPAN_ARGS(typed), nearest);
    else
        kkh_set_error(error, KKH_ERROR_NOT_FOUND, "unknown slider \"%.*s\"", KKH_SPAN_ARGS(typed));
    return KKH_NONE;
}
