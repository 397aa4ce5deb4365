#include "hair/grow/comb.h"

float kkh_comb_length(const kkh_grower *grower, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    const float top = kkh_smoothstep(0.15f, 0.85f, root.y);
    const float cut = grower->length * kkh_lerp(style->sides, 1.0f, top);
    /* For a level hem, a root is shortened by the distance that hair from the top has run to reach it. */
    const float below = 1.0f - root.y;
    const float head_start = grower->scalp->radius * (1.1f * sqrtf(kkh_max(below, 0.0f)) + 0.5f * below);
    return kkh_max(cut - style->level * head_start, kkh_lerp(0.25f, 0.14f, style->level) * cut);
}

float kkh_comb_layer(kkh_vec3 from_parting)
{
    return kkh_clamp(1.0f - kkh_v3_length(from_parting) / 1.55f, 0.05f, 1.0f);
}

void kkh_comb_gather(const kkh_grower *grower, kkh_vec3 from, kkh_vec3 to, kkh_guide_point *points,
                     uint32_t last)
{
    for (uint32_t i = 0; i <= last; i++) {
        const kkh_chart_point chart =
            kkh_chart_of(kkh_v3_unit(kkh_v3_lerp(from, to, (float)i / (float)last)));
        const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
        const float height = (i == 0 ? KKH_ROOT_HEIGHT : 0.004f) * grower->scalp->scale;
        points[i] = (kkh_guide_point){kkh_v3_add_scaled(skin.position, skin.normal, height), skin.normal,
                                      chart, 0.0f, 0.0f};
    }
}
