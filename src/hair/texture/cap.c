/* The cap's texture: fine hairs that run the way the style is combed, thin out at the hairline and in a
 * fade, and leave the scalp bare along partings. */
#include "base/error.h"
#include "base/random.h"
#include "hair/texture/textures.h"

#include <stdio.h>
#include <string.h>

enum {
    SIDE = 512,
    PATCH = 8, /* texels that share a short list of sections */
    PATCH_SIDE = SIDE / PATCH + 1,
    NEAR_SECTIONS = 4,
    HAIRS = 15000,
    LOCKS = 2500, /* the first hairs are broad */
    EDGE_TRIES = 70000
};

typedef enum cap_kind {
    COMBED,
    COILED,
    SECTIONS,
    ROWS
} cap_kind;

typedef struct cap_painter {
    const kkh_style *style;
    const kkh_hairline *hairline;
    cap_kind kind;
    uint32_t section_count;
    kkh_vec3 centres[KKH_MAX_SECTIONS];
    uint8_t (*near)[NEAR_SECTIONS];
    kkh_canvas canvas;
    kkh_random random;
} cap_painter;

static kkh_vec3 texel_direction(float x, float y)
{
    return kkh_chart_direction((kkh_chart_point){x / SIDE, y / SIDE});
}

static void find_near_sections(cap_painter *cap)
{
    for (uint32_t patch = 0; patch < PATCH_SIDE * PATCH_SIDE; patch++) {
        const uint32_t row = patch / PATCH_SIDE;
        const kkh_vec3 direction =
            texel_direction(((float)(patch % PATCH_SIDE) + 0.5f) * PATCH, ((float)row + 0.5f) * PATCH);
        float best[NEAR_SECTIONS] = {-2.0f, -2.0f, -2.0f, -2.0f};
        for (uint32_t centre = 0; centre < cap->section_count; centre++) {
            const float closeness = kkh_v3_dot(direction, cap->centres[centre]);
            for (uint32_t at = NEAR_SECTIONS; at > 0 && closeness > best[at - 1]; at--) {
                if (at < NEAR_SECTIONS) {
                    best[at] = best[at - 1];
                    cap->near[patch][at] = cap->near[patch][at - 1];
                }
                best[at - 1] = closeness;
                cap->near[patch][at - 1] = (uint8_t)centre;
            }
        }
    }
}

/* The middle of the section that a direction is in, and the distance to that section's border. */
static kkh_vec3 section_at(const cap_painter *cap, kkh_vec3 direction, float *border)
{
    const uint8_t *near = cap->near[kkh_chart_cell_of(kkh_chart_of(direction), PATCH_SIDE).first];
    uint32_t own = near[0];
    for (uint32_t i = 1; i < NEAR_SECTIONS; i++)
        if (kkh_v3_dot(direction, cap->centres[near[i]]) > kkh_v3_dot(direction, cap->centres[own]))
            own = near[i];
    *border = 1.0f;
    for (uint32_t i = 0; i < NEAR_SECTIONS; i++)
        if (near[i] != own)
            *border = kkh_min(*border, kkh_v3_dot(direction, kkh_v3_unit(kkh_v3_sub(cap->centres[own],
                                                                                    cap->centres[near[i]]))));
    return cap->centres[own];
}

/* From -0.5 to 0.5 across the row that a direction is in. */
static float place_in_row(const cap_painter *cap, kkh_vec3 direction)
{
    const float count = (float)kkh_row_count(cap->style);
    const float rows = kkh_clamp(0.5f * (kkh_row_across(direction) + 1.0f) * count, 0.25f, count - 0.25f);
    return rows - floorf(rows) - 0.5f;
}

static kkh_vec3 flow_at(const cap_painter *cap, kkh_vec3 direction)
{
    float border;
    if (cap->kind == SECTIONS)
        return kkh_v3_unit(kkh_v3_reject(section_at(cap, direction, &border), direction));
    if (cap->kind != ROWS)
        return kkh_comb_flow(cap->style, direction);
    /* Hair feeds into each row from both sides, slanting back. */
    const kkh_vec3 across =
        kkh_v3_unit(kkh_v3_reject(kkh_v3(direction.y + 0.85f, -direction.x, 0.5f * direction.x), direction));
    return kkh_v3_unit(
        kkh_v3_add_scaled(kkh_v3_cross(direction, across), across, -3.0f * place_in_row(cap, direction)));
}

/* How much hair a parting leaves here. */
static float unparted(const cap_painter *cap, kkh_vec3 direction)
{
    float distance;
    if (cap->kind == SECTIONS) {
        section_at(cap, direction, &distance);
        if (cap->section_count > KKH_MAX_KNOTS)
            return kkh_lerp(0.62f, 1.0f, kkh_smoothstep(0.0f, 0.02f, distance));
        return kkh_lerp(0.35f, 1.0f, kkh_smoothstep(0.002f, 0.028f, distance));
    }
    if (cap->kind == ROWS) {
        distance = (0.5f - fabsf(place_in_row(cap, direction))) * kkh_row_spacing(direction) * 2.0f /
                   (float)kkh_row_count(cap->style);
        return kkh_lerp(0.22f, 1.0f, kkh_smoothstep(0.006f, 0.034f, distance));
    }
    if (cap->kind == COILED || cap->style->parting <= 0.5f)
        return 1.0f;
    distance = kkh_v3_distance(direction, kkh_parting_nearest(cap->style, direction));
    return kkh_lerp(0.7f, 1.0f, kkh_smoothstep(0.002f, 0.014f, distance));
}

static float unfaded(const kkh_style *style, kkh_vec3 direction)
{
    if (style->fade == 0.0f)
        return 1.0f;
    const float line = kkh_fade_line(style);
    return kkh_lerp(0.14f, 1.0f, kkh_smoothstep(line - 0.95f, line + 0.02f, direction.y));
}

static void draw_hair(cap_painter *cap, kkh_vec3 direction, float length, float cover, float width)
{
    kkh_random *random = &cap->random;
    const kkh_chart_point start = kkh_chart_of(direction);
    kkh_pen pen = {
        .x = start.u * SIDE, .y = start.v * SIDE, .width = width, .ink.alpha = cover, .round = 0.3f};
    pen.ink.shade = kkh_random_between(random, 0.12f, 1.0f);
    pen.ink.right = kkh_random_between(random, -0.4f, 0.4f);
    pen.ink.up = kkh_random_between(random, -0.4f, 0.4f);
    const float stray = kkh_random_between(random, -0.2f, 0.2f);
    if (cap->kind == COILED) {
        const float phase = kkh_random_between(random, 0.0f, 1.0f);
        for (uint32_t step = 0; step < 4; step++)
            kkh_canvas_line(&cap->canvas, &pen, pen.x + 1.7f * kkh_turn_cos(phase + 0.2f * (float)step),
                            pen.y + 1.7f * kkh_turn_sin(phase + 0.2f * (float)step));
        return;
    }
    for (uint32_t step = 0; step < 3; step++) {
        const kkh_vec3 flow = flow_at(cap, direction);
        kkh_vec3 heading = kkh_v3_add_scaled(flow, kkh_v3_cross(direction, flow), stray);
        /* Hair at the temples slants back, where it would otherwise run along its own edge and clot there. */
        const float at_edge =
            kkh_smoothstep(0.2f, 0.08f, kkh_hairline_depth(cap->hairline, kkh_chart_of(direction)));
        if (cap->kind == COMBED && direction.z > 0.0f)
            heading = kkh_v3_unit(kkh_v3_add_scaled(
                heading, kkh_v3_reject(kkh_v3(0.0f, 0.0f, -1.0f), direction), 1.6f * at_edge));
        direction = kkh_v3_unit(kkh_v3_add_scaled(direction, heading, length / 3.0f));
        const kkh_chart_point to = kkh_chart_of(direction);
        kkh_canvas_line(&cap->canvas, &pen, to.u * SIDE, to.v * SIDE);
        pen.ink.alpha *= 0.85f;
    }
}

static void draw_hairs(cap_painter *cap)
{
    const float length = cap->kind == ROWS || cap->section_count > KKH_MAX_KNOTS ? 0.08f : 0.2f;
    uint32_t cursor = 0;
    for (uint32_t i = 0; i < HAIRS; i++)
        draw_hair(cap, kkh_hairline_scatter(cap->hairline, i < LOCKS ? 0.2f : 0.09f, &cursor), length,
                  i < LOCKS ? 0.9f : 0.5f, i < LOCKS ? 3.0f : 0.9f);
    /* Single hairs, which thin out over the last centimetre. */
    for (uint32_t i = 0; i < EDGE_TRIES; i++) {
        const float u = kkh_random_between(&cap->random, 0.0f, 1.0f);
        const kkh_chart_point point = {u, kkh_random_between(&cap->random, 0.0f, 1.0f)};
        const float depth = kkh_hairline_depth(cap->hairline, point);
        if (depth > -0.04f && depth < 0.1f && kkh_random_between(&cap->random, -0.05f, 0.1f) < depth)
            draw_hair(cap, kkh_chart_direction(point), 0.5f * length, 0.6f, 0.6f);
    }
}

/* Fills in between the hairs, away from the hairline, and takes away what partings and a fade do. */
static void shape_cover(cap_painter *cap)
{
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            kkh_texel *texel = kkh_canvas_at(&cap->canvas, x, y);
            const kkh_chart_point point = {((float)x + 0.5f) / SIDE, ((float)y + 0.5f) / SIDE};
            const float depth = kkh_hairline_depth(cap->hairline, point);
            if (depth < -0.05f) {
                *texel = kkh_texel_of((kkh_ink){.shade = 0.45f});
                continue;
            }
            const kkh_vec3 direction = kkh_chart_direction(point);
            /* Blending is in linear light, where dark hair over fair skin needs most of the cover to look
             * half dark. */
            const float thin = 1.0f - kkh_smoothstep(-0.05f, 0.24f, depth);
            const float cover =
                kkh_lerp(1.0f, kkh_texel_alpha(*texel) * kkh_smoothstep(-0.05f, 0.03f, depth), thin * thin);
            const float kept = unfaded(cap->style, direction);
            /* Stubble is grainy. */
            *texel =
                kkh_texel_with_alpha(*texel, cover * unparted(cap, direction) * kept *
                                                 (1.0f + (1.0f - kept) * (kkh_texel_shade(*texel) - 0.5f)));
        }
    }
}

static kkh_status build_cap(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    cap_painter cap = *(const cap_painter *)context;
    cap.near = kkh_arena_zeroed(arena, (size_t)PATCH_SIDE * PATCH_SIDE, sizeof *cap.near);
    if (!cap.near || !kkh_canvas_create(arena, SIDE, SIDE, (kkh_ink){.shade = 0.45f}, &cap.canvas))
        return kkh_fail_memory(error);
    if (cap.kind == SECTIONS) {
        cap.section_count =
            kkh_section_centres(cap.style, cap.hairline, (uint32_t)cap.style->count, cap.centres);
        find_near_sections(&cap);
    }
    draw_hairs(&cap);
    shape_cover(&cap);
    kkh_arena_free(arena, cap.near);
    *item = kkh_hair_textures_from(arena, &cap.canvas, "scalp", "scalp normals");
    return *item ? KKH_OK : kkh_fail_memory(error);
}

static cap_kind kind_of(const kkh_style *style)
{
    switch (style->build) {
    case KKH_BUILD_CARDS:
        return style->turns > 65.0f ? COILED : COMBED;
    case KKH_BUILD_CLOUD:
    case KKH_BUILD_FLAT_TOP:
        return COILED;
    case KKH_BUILD_ROWS:
        return ROWS;
    default:
        return SECTIONS;
    }
}

static uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

kkh_status kkh_cap_textures_get(kkh_cache *cache, const kkh_style *style, const kkh_hairline *hairline,
                                const kkh_hair_textures **textures, kkh_error *error)
{
    /* Only what the texture depends on, so that styles share it. */
    kkh_style drawn = {.build = style->build, .fade = style->fade};
    const cap_painter cap = {.style = &drawn, .hairline = hairline, .kind = kind_of(style), .random = {53}};
    if (cap.kind == COMBED) {
        drawn.parting = style->parting;
        drawn.part_at = style->part_at;
        drawn.sweep = style->sweep;
        drawn.fringe = style->fringe;
    } else if (cap.kind != COILED) {
        drawn.count = style->count;
        drawn.tie_count = style->tie_count;
    }
    uint64_t hash = cap.kind == SECTIONS ? 4 + (uint64_t)style->build : (uint64_t)cap.kind;
    const float numbers[] = {drawn.fade,  drawn.parting, drawn.part_at,
                             drawn.sweep, drawn.fringe,  drawn.count};
    for (size_t i = 0; i < KKH_COUNT_OF(numbers); i++)
        hash = kkh_scramble(hash + 1) ^ float_bits(numbers[i]);
    for (uint32_t i = 0; i < drawn.tie_count; i++) {
        drawn.ties[i] = style->ties[i];
        hash = kkh_scramble(hash) ^ float_bits(drawn.ties[i].x);
        hash = kkh_scramble(hash) ^ float_bits(drawn.ties[i].y);
        hash = kkh_scramble(hash) ^ float_bits(drawn.ties[i].z);
    }
    char key[24];
    snprintf(key, sizeof key, "%llx", (unsigned long long)hash);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_cap, key, &cap, &item, error));
    *textures = item;
    return KKH_OK;
}
