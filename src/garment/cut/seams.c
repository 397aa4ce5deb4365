#include "garment/cut/seams.h"

#include "garment/cut/fabric.h"
#include "image/noise.h"

#define FULL_STEP 0.003f  /* metres; a higher one casts no more shadow */
#define STEP_SHADOW 0.36f /* shares of the light */
#define SEAM_SHADOW 0.12f
#define EDGE_WEAR 0.75f /* how far an edge goes to the palest, at full wear */
#define PUCKERS 55.0f   /* in a metre */

static bool lies_over(const kkh_cutting *cutting, uint32_t paint, uint32_t other)
{
    const float step = kkh_paint_raise(cutting, paint) - kkh_paint_raise(cutting, other);
    return step != 0.0f ? step > 0.0f : paint > other;
}

kkh_seam *kkh_find_seams(const kkh_cutting *cutting, const kkh_cloth *cloth)
{
    kkh_seam *seams = KKH_NEW_RAW(cutting->arena, kkh_seam, cloth->point_count);
    for (uint32_t index = 0; seams && index < cloth->point_count; index++)
        seams[index] = (kkh_seam){KKH_NONE, KKH_NONE};
    for (size_t at = 0; seams && cutting->lod < 2 && at < 3 * (size_t)cloth->triangle_count; at++) {
        const uint32_t paint = cloth->triangles[at / 3].paint;
        kkh_seam *seam = &seams[cloth->triangles[at / 3].corners[at % 3]];
        if (seam->upper == KKH_NONE || lies_over(cutting, paint, seam->upper))
            seam->upper = paint;
        if (seam->lower == KKH_NONE || lies_over(cutting, seam->lower, paint))
            seam->lower = paint;
    }
    return seams;
}

/* From 0 to 1 along a seam. Metal and shoes do not pucker. */
static float pucker_at(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    const float noise = kkh_noise3(kkh_v3_scale(point->position, PUCKERS / cutting->size));
    return cutting->recipe->folds < KKH_LEAST_WRINKLED_FOLDS ? 0.5f : kkh_smoothstep(0.1f, 0.9f, noise);
}

/* From 0 to 1: how far a paint lies below the upper one. */
static float step_up(const kkh_cutting *cutting, const kkh_seam *seam, uint32_t paint)
{
    const float step = kkh_paint_raise(cutting, seam->upper) - kkh_paint_raise(cutting, paint);
    return kkh_clamp(step / (FULL_STEP * cutting->size), 0.0f, 1.0f);
}

float kkh_seam_shade(const kkh_cutting *cutting, const kkh_seam *seam, const kkh_cloth_point *point,
                     uint32_t paint)
{
    const float shade = point->values[KKH_POINT_SHADE];
    if (seam->upper == seam->lower)
        return shade;
    const float step = step_up(cutting, seam, paint);
    if (step > 0.0f)
        return shade * (1.0f - kkh_lerp(SEAM_SHADOW, STEP_SHADOW, step));
    const float pucker = pucker_at(cutting, point);
    const bool is_flat = step_up(cutting, seam, seam->lower) == 0.0f;
    return kkh_lerp(shade, 1.0f,
                    EDGE_WEAR * cutting->recipe->wear * (is_flat ? 0.6f * pucker : 0.4f + 0.6f * pucker)) *
           (1.0f - (is_flat ? 2.0f * SEAM_SHADOW * (1.0f - pucker) : 0.0f));
}

void kkh_seam_stitch_uv(const kkh_recipe *recipe, uint32_t paint, float uv[2])
{
    if (paint == 0 || paint > recipe->detail_count || !recipe->details[paint - 1].is_stitch ||
        recipe->fabric != KKH_FABRIC_DENIM)
        return;
    uv[1] += uv[0]; /* so that it advances along an upright row and a level one */
    uv[0] = KKH_STITCH_COLUMN;
}
