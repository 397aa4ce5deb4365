/* The patterns that a look may have printed on a garment, from assets/fabrics/prints.json. */
#ifndef KKH_GARMENT_RECIPE_PRINTS_H
#define KKH_GARMENT_RECIPE_PRINTS_H

#include "base/error.h"

enum {
    KKH_MOST_PRINTS = 16,
    KKH_PRINT_FIGURES = 12,
    KKH_PRINT_NAME_SIZE = 24
};

typedef enum kkh_figure_shape {
    KKH_FIGURE_BOX,
    KKH_FIGURE_OVAL,
    KKH_FIGURE_DIAMOND
} kkh_figure_shape;

/* Places and sizes are shares of the repeat, across and down. A figure wraps round its edges. */
typedef struct kkh_print_figure {
    kkh_figure_shape shape;
    float middle[2];
    float size[2];
    uint32_t ink; /* 0 for the garment's colour, or 1 or 2 */
    float opacity;
} kkh_print_figure;

typedef struct kkh_print {
    char name[KKH_PRINT_NAME_SIZE];
    uint32_t figure_count; /* later ones lie over earlier ones */
    kkh_print_figure figures[KKH_PRINT_FIGURES];
} kkh_print;

/* A look's pattern is 0 for the garment's own, or else a place here plus 1. So the file only grows. */
typedef struct kkh_prints {
    uint32_t count;
    kkh_print items[KKH_MOST_PRINTS];
} kkh_prints;

kkh_status kkh_prints_read(const kkh_allocator *allocator, kkh_prints *prints, kkh_error *error);

#endif
