#include "garment/recipe/prints.h"

#include "base/embedded.h"
#include "base/json.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_VALUES = 4096
};

/* The file is built in, so a fault in it is ours. */
static kkh_print_figure read_figure(const cJSON *item)
{
    static const char *const shapes[] = {"box", "oval", "diamond"};
    kkh_print_figure figure = {.ink = (uint32_t)kkh_json_get_float(item, "dye", 2.0f) - 1,
                               .opacity = kkh_json_get_float(item, "opacity", 1.0f)};
    for (size_t shape = 0; shape < KKH_COUNT_OF(shapes); shape++)
        if (kkh_json_to_floats(kkh_json_get(item, shapes[shape]), figure.size, 2))
            figure.shape = (kkh_figure_shape)shape;
    (void)kkh_json_to_floats(kkh_json_get(item, "at"), figure.middle, 2);
    KKH_ASSERT(figure.ink < 3 && figure.size[0] > 0.0f && figure.size[1] > 0.0f);
    return figure;
}

kkh_status kkh_prints_read(const kkh_allocator *allocator, kkh_prints *prints, kkh_error *error)
{
    const kkh_embedded_file *file = kkh_embedded_find("fabrics/prints.json");
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file->data, file->size, MOST_VALUES, allocator, &root, error));
    prints->count = 0;
    const cJSON *figures = NULL;
    cJSON_ArrayForEach (figures, root) {
        KKH_ASSERT(prints->count < KKH_MOST_PRINTS && cJSON_GetArraySize(figures) <= KKH_PRINT_FIGURES);
        kkh_print *print = &prints->items[prints->count++];
        (void)snprintf(print->name, sizeof print->name, "%s", figures->string);
        print->figure_count = 0;
        const cJSON *figure = NULL;
        cJSON_ArrayForEach (figure, figures)
            print->figures[print->figure_count++] = read_figure(figure);
    }
    cJSON_Delete(root);
    return KKH_OK;
}
