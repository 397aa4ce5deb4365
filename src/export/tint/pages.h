/* The steps of tint.h. Places are in texels of the colour image, which repeats without end. */
#ifndef KKH_EXPORT_TINT_PAGES_H
#define KKH_EXPORT_TINT_PAGES_H

#include "base/kernel.h"
#include "export/primitive.h"

enum {
    KKH_TINT_BLOCK = 8,  /* texels: pages start and end on multiples of it, for mip maps and smaller images */
    KKH_TINT_GUTTER = 4, /* texels around a chart that filtering may read */
    KKH_TINT_MOST_PAGES = 96,
    KKH_TINT_STEPS = 1020, /* of linear light in the table of gains: four to a byte's step */
    KKH_TINT_MARGIN = 512, /* entries of that table before black, and about as many after white */
    KKH_TINT_TABLE = 2048,
    KKH_TINT_PROFILE = 6, /* samples along a chart */
    KKH_TINT_KINDS = 6    /* of triangle: light or dark, with UVs that wind either way or have no area */
};

typedef struct kkh_texel_rect {
    int32_t x, y, width, height;
} kkh_texel_rect;

/* Connected triangles of one kind. Where cloth folds over, its UVs reverse or it becomes a darker lining, so
 * a chart seldom overlaps itself. */
typedef struct kkh_tint_chart {
    const uint32_t *triangles;
    uint32_t triangle_count;
    float area;          /* on the body */
    kkh_texel_rect rect; /* with its gutter */
    uint32_t page;
    float error;                       /* of its colours on that page, in sRGB steps */
    bool is_sorted;                    /* by kkh_tint_put_typical_first */
    uint8_t profile[KKH_TINT_PROFILE]; /* green gains, from its first triangle to its last */
} kkh_tint_chart;

/* A piece of the image's plane with the gain to apply to each texel: what multiplying by the vertex colour in
 * linear light does to an sRGB value. */
typedef struct kkh_tint_page {
    kkh_texel_rect rect;
    uint32_t *gains;  /* RGBA8 */
    uint32_t mean;    /* the gain of texels that nothing painted */
    uint8_t *reach;   /* how near each texel is to a painted one; 0 is far */
    uint32_t overlap; /* how often a triangle covered a texel that another had */
} kkh_tint_page;

typedef struct kkh_tint_kernels {
    /* Multiplies `count` sRGB texels by gains. The result replaces `gains`. */
    void (*apply)(const uint8_t *texels, uint8_t *gains, size_t count);
} kkh_tint_kernels;

KKH_DECLARE_WIDE(kkh_tint_kernels, kkh_tint);

typedef struct kkh_tint_job {
    const kkh_tint_kernels *kernels;
    kkh_arena scratch;
    kkh_primitive *primitive;
    float *places; /* 2 a vertex */
    uint8_t *kinds;
    float *areas; /* of each triangle, on the body */
    uint32_t chart_count;
    kkh_tint_chart *charts; /* the largest first */
    uint32_t page_count;
    kkh_tint_page pages[KKH_TINT_MOST_PAGES];
    uint8_t gain_of[KKH_TINT_TABLE];
    uint8_t alpha_of[KKH_TINT_TABLE];
} kkh_tint_job;

/* The blocks that cover these bounds and a gutter. */
kkh_texel_rect kkh_texel_rect_around(const float low[2], const float high[2]);

void kkh_tint_fill_tables(kkh_tint_job *job);

/* Those that return a bool give false when memory runs out. */
bool kkh_tint_find_charts(kkh_tint_job *job);

/* Hundreds of hair cards lie on the same texels, and few can have a page. Of those that lie where `like`
 * does and are off by more than `tolerance`, this is the one whose page would help the rest most. */
kkh_tint_chart *kkh_tint_typical_chart(const kkh_tint_job *job, kkh_tint_chart *like, float tolerance);

/* Makes that one the first of each such pile, for the first page. */
void kkh_tint_put_typical_first(kkh_tint_job *job);

/* Instead takes all triangles as one chart, with equal areas. */
bool kkh_tint_single_chart(kkh_tint_job *job);

/* Starts a page that is filled with the mean colour of these charts, and paints them. Where they overlap, the
 * first wins. The gains lie in `arena`. */
bool kkh_tint_paint_page(kkh_tint_job *job, kkh_arena *arena, kkh_texel_rect rect,
                         const kkh_tint_chart *charts, uint32_t count, kkh_tint_page *page);

/* The root mean square difference between the chart's colours and the page's, which must contain it. */
float kkh_tint_error(const kkh_tint_job *job, const kkh_tint_chart *chart, const kkh_tint_page *page);

/* Packs the pages, makes each of the material's images anew in `arena`, and moves the UVs. */
bool kkh_tint_make_atlas(kkh_tint_job *job, kkh_arena *arena);

#endif
