/* One material that stands for several. Each chart is a rectangle of the atlas that holds a window on one
 * material's images, repeats and all, with that material's factors multiplied in. */
#ifndef KKH_BUDGET_ATLAS_H
#define KKH_BUDGET_ATLAS_H

#include "budget/mips.h"

/* The alpha at which a masked atlas cuts, and at which a blended material is cut when it may not blend. */
#define KKH_ATLAS_CUTOFF 0.4f
#define KKH_BLEND_CUTOFF 0.5f

enum {
    KKH_LEAST_ATLAS_BYTES = 20000,   /* with less for each, everything goes into one */
    KKH_DISTANT_ATLAS_BYTES = 100000 /* an atlas of no more is for a person who is seen from afar */
};

typedef enum kkh_map {
    KKH_MAP_COLOUR,
    KKH_MAP_NORMAL,
    KKH_MAP_METALLIC_ROUGHNESS,
    KKH_MAP_OCCLUSION,
    KKH_MAP_EMISSIVE,
    KKH_MAPS
} kkh_map;

static inline const kkh_image *kkh_material_map(const kkh_material *material, size_t map)
{
    const kkh_image *const images[KKH_MAPS] = {material->colour_image, material->normal_image,
                                               material->metallic_roughness_image, material->occlusion_image,
                                               material->emissive_image};
    return images[map];
}

static inline bool kkh_material_glows(const kkh_material *material)
{
    return material->emissive[0] > 0.0f || material->emissive[1] > 0.0f || material->emissive[2] > 0.0f;
}

typedef struct kkh_chart_rect {
    uint32_t x, y, width, height;
} kkh_chart_rect;

typedef struct kkh_atlas_chart {
    const kkh_material *material;
    const float *ground;   /* the linear colour that its edges fade to before they are cut, or NULL */
    float weight;          /* its claim on the atlas's area, beside the others'; 0 for a flat colour */
    float low[2], high[2]; /* the window, in the material's UVs */

    /* Set by the layout. */
    kkh_extent image;  /* of the material's first map; zero for a flat colour */
    uint32_t level;    /* of that image's mips */
    kkh_extent period; /* the texels in one repeat; 1 x 1 shows the image's mean */
    kkh_chart_rect rect;
    int32_t origin[2];         /* the texel of the repeating image that lies at the rectangle's corner */
    float scale[2], offset[2]; /* from the material's UVs to the atlas's */
    kkh_mip mips[KKH_MAPS];
} kkh_atlas_chart;

/* Occlusion, roughness and metalness share an image, as in glTF. */
typedef enum kkh_atlas_layer {
    KKH_ATLAS_COLOUR,
    KKH_ATLAS_NORMAL,
    KKH_ATLAS_SURFACE,
    KKH_ATLAS_EMISSIVE,
    KKH_ATLAS_LAYERS
} kkh_atlas_layer;

typedef struct kkh_atlas {
    uint32_t chart_count;
    kkh_atlas_chart *charts;
    kkh_alpha_mode alpha_mode;
    kkh_kernel kernel;
    kkh_extent size;
    kkh_image images[KKH_ATLAS_LAYERS]; /* one that is not needed has no data */
    kkh_material material;
} kkh_atlas;

/* How many times a layer's sides are halved from the colours'. */
static inline uint32_t kkh_atlas_shift(kkh_atlas_layer layer)
{
    return layer == KKH_ATLAS_COLOUR ? 0 : layer == KKH_ATLAS_NORMAL ? 1 : 2;
}

/* Places the charts in images of at most `most_bytes` together, which it makes in `arena` but does not paint.
 */
kkh_status kkh_atlas_lay_out(kkh_arena *arena, kkh_atlas *atlas, uint32_t most_bytes,
                             const kkh_image_reader *reader, kkh_error *error);

/* Paints the images from the materials' factors as they are now. Returns whether any changed. */
bool kkh_atlas_paint(kkh_atlas *atlas);

#endif
