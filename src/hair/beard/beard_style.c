#include "hair/beard/beard_style.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_VALUES = 32
};

/* The upper edge, as heights by the distance round the face: under the nose, down past the corner of the
 * mouth, and up the cheek to the sideburn. */
static const float upper_edge[][2] = {{0, -49.5f}, {13, -49}, {21, -51}, {30, -55}, {42, -56},
                                      {58, -50},   {73, -39}, {85, -24}, {93, 6}};
static const float mouth_height = -67.0f, ear_front = -58.0f, throat_height = -142.0f;
/* The neckline is a plane through the top of the throat and the corners of the jaw. */
static const kkh_vec3 neckline_point = {0.0f, -134.0f, -32.0f}, neckline_normal = {0.0f, 0.56f, 0.83f};
static const float moustache_reach = 38.0f, goatee_reach = 37.0f, goatee_back = -14.0f;
static const float droop = 0.14f; /* of a moustache's lower edge, for each millimetre out */
static const kkh_skin_patch under_lip = {{15.0f, -82.0f, 22.0f}, {15.0f, 13.0f, 26.0f}, 0.85f};
/* Over these distances the hair thins out. */
static const float nose_fade = 3.0f, cheek_fade = 24.0f, neck_fade = 18.0f, shaved_fade = 8.0f,
                   trimmed_fade = 12.0f;

kkh_status kkh_beard_styles_read(const kkh_allocator *allocator, kkh_beard_styles *styles, kkh_error *error)
{
    styles->count = 0;
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++) {
        if (!kkh_span_starts_with(kkh_span_of(file->path), "beards/"))
            continue;
        KKH_ASSERT(styles->count < KKH_MAX_BEARDS);
        cJSON *root;
        KKH_TRY(kkh_json_parse(file->data, file->size, MAX_VALUES, allocator, &root, error));
        kkh_beard_style *style = &styles->items[styles->count++];
        *style = (kkh_beard_style){.moustache = kkh_json_get_float(root, "moustache", 0.0f),
                                   .chin = kkh_json_get_float(root, "chin", 0.0f),
                                   .cheeks = kkh_json_get_float(root, "cheeks", 0.0f),
                                   .fill = kkh_json_get_float(root, "fill", 1.0f),
                                   .volume = kkh_json_get_float(root, "volume", 0.0f),
                                   .hang = kkh_json_get_float(root, "hang", 0.0f),
                                   .count = kkh_json_get_float(root, "count", 0.0f),
                                   .segments = kkh_json_get_float(root, "segments", 2.0f),
                                   .width = kkh_json_get_float(root, "width", 8.0f)};
        (void)snprintf(style->name, sizeof style->name, "%s", kkh_json_get_string(root, "name", ""));
        (void)snprintf(style->label, sizeof style->label, "%s", kkh_json_get_string(root, "label", ""));
        cJSON_Delete(root);
    }
    return KKH_OK;
}

static kkh_status build_styles(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_beard_styles *styles = KKH_NEW(arena, kkh_beard_styles, 1);
    *item = styles;
    return styles ? kkh_beard_styles_read(&arena->allocator, styles, error) : kkh_fail_memory(error);
}

kkh_status kkh_beard_style_find(kkh_cache *cache, const char *name, kkh_beard_style *style, kkh_error *error)
{
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_styles, "", NULL, &item, error));
    const kkh_beard_styles *styles = item;
    const kkh_span typed = kkh_span_of(name);
    const kkh_beard_style *nearest = styles->items;
    for (const kkh_beard_style *each = styles->items; each < styles->items + styles->count; each++) {
        if (strcmp(each->name, name) == 0) {
            *style = *each;
            return KKH_OK;
        }
    }
    for (const kkh_beard_style *each = styles->items; each < styles->items + styles->count; each++)
        if (kkh_name_distance(typed, each->name) < kkh_name_distance(typed, nearest->name))
            nearest = each;
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "no beard is called \"%.*s\"; the nearest is \"%s\"",
                    KKH_SPAN_ARGS(typed), nearest->name);
}

static float upper_edge_at(float across)
{
    size_t next = 1;
    while (next + 1 < KKH_COUNT_OF(upper_edge) && upper_edge[next][0] < across)
        next++;
    const float *from = upper_edge[next - 1];
    const float *to = upper_edge[next];
    return kkh_lerp(from[1], to[1], kkh_min((across - from[0]) / (to[0] - from[0]), 1.0f));
}

/* For a face that is shaved nowhere. */
static float natural_depth(kkh_vec3 at, float lip_ring)
{
    const float side = fabsf(at.x);
    const float across = side + 0.5f * kkh_max(14.0f - at.z, 0.0f) * kkh_smoothstep(30.0f, 55.0f, side);
    const float upper =
        (upper_edge_at(across) - at.y) / kkh_lerp(nose_fade, cheek_fade, kkh_smoothstep(16.0f, 40.0f, side));
    const float lips = lip_ring - kkh_lerp(7.1f, 5.2f, kkh_smoothstep(13.0f, 24.5f, side));
    const float neck =
        kkh_min(kkh_v3_dot(kkh_v3_sub(at, neckline_point), neckline_normal), at.y - throat_height);
    const float ear = (at.z - ear_front + 10.0f * kkh_smoothstep(-45.0f, -70.0f, at.y)) / shaved_fade;
    return kkh_min(kkh_min(upper, lips), kkh_min(neck / neck_fade, ear));
}

kkh_beard_growth kkh_beard_growth_at(const kkh_beard_style *style, kkh_vec3 at, float lip_ring)
{
    const float side = fabsf(at.x);
    const float below_mouth = mouth_height - at.y;
    kkh_beard_growth growth = {.depth = natural_depth(at, lip_ring)};
    if (style->cheeks == 0.0f) {
        /* Both are rounded: a moustache droops to the corners of the mouth, and a goatee tapers to the chin.
         */
        const float moustache =
            kkh_min(moustache_reach + 0.45f * kkh_min(below_mouth, 0.0f) - side,
                    style->chin > 0.0f ? 10.0f - below_mouth : 3.0f * (droop * side - below_mouth));
        const float goatee =
            kkh_min(goatee_reach + 2.0f - 0.012f * (below_mouth - 14.0f) * (below_mouth - 14.0f) - side,
                    style->chin > 0.0f ? below_mouth + 12.0f : -100.0f);
        growth.depth =
            kkh_min(growth.depth, kkh_min(kkh_max(moustache, goatee), at.z - goatee_back) / trimmed_fade);
    }
    growth.density =
        kkh_smoothstep(0.0f, 1.0f, growth.depth) * (1.0f - kkh_patches_weight(at, &under_lip, 1));
    growth.moustache = kkh_smoothstep(8.0f, 0.0f, below_mouth) * kkh_smoothstep(38.0f, 26.0f, side);
    const float chin = kkh_smoothstep(70.0f, 28.0f, side) * kkh_smoothstep(6.0f, 36.0f, below_mouth);
    const float rest = style->cheeks > 0.0f ? style->cheeks : style->moustache;
    growth.length =
        kkh_lerp(kkh_lerp(rest * kkh_lerp(0.45f, 1.0f, kkh_smoothstep(-45.0f, 15.0f, below_mouth)),
                          kkh_max(style->chin, rest), chin),
                 style->moustache, growth.moustache);
    return growth;
}

kkh_vec3 kkh_beard_flow(kkh_vec3 at, kkh_vec3 normal, float moustache)
{
    const float outward = kkh_clamp(at.x / 26.0f, -1.0f, 1.0f);
    const kkh_vec3 way = {outward * kkh_lerp(-0.08f, 0.75f, moustache), -1.0f, 0.2f};
    return kkh_v3_unit_or(kkh_v3_reject(way, normal), kkh_v3(0.0f, 0.0f, 1.0f));
}
