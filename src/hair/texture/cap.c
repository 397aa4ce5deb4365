/* The cap's texture: fine hairs that run the way the style is combed, thin out at the hairline and in a
 * fade, and leave the scalp bare along partings. Angles are in radians on the sphere, and widths in texels.
 */
#include "base/error.h"
#include "base/random.h"
#include "hair/texture/textures.h"

#include <stdio.h>
#include <string.h>

enum {
    SIDE = KKH_HAIR_TEXTURE_SIDE,
    CELL = 4, /* texels along a square that shares one flow */
    CELLS = SIDE / CELL,
    PATCH = 16, /* likewise for a short list of sections */
    PATCHES = SIDE / PATCH,
    NEAR_SECTIONS = 5,
    SPARSE_HAIRS = 2200,
    EDGE_TRIES = 4 /* for a single hair, in each cell along the hairline */
};

typedef struct hair_kind {
    uint32_t count;
    float inset; /* from the hairline */
    float length, opacity, width;
} hair_kind;

static const hair_kind locks = {1800, 0.2f, 1.0f, 0.9f, 3.0f};
static const hair_kind fine_hairs = {7000, 0.09f, 1.0f, 0.62f, 0.95f};
static const hair_kind edge_hairs = {0, 0.0f, 0.5f, 0.62f, 0.6f};
static const float long_hair = 0.2f, short_hair = 0.08f;
static const float coil_step = 2.2f; /* texels */
static const kkh_ink background = {.shade = 0.45f};

/* Depths inside the hairline, between which the hair thins out. */
static const float bare_depth = -0.05f, full_depth = 0.24f;
static const float cell_radius = 0.028f;
static const float stubble_coverage = 0.14f, clipped_coverage = 0.58f;
static const float swept_back = 1.1f; /* the sweep of every cap that has no parting */

/* The coverage on a parting's line, and the distances between which it comes back. */
typedef struct parting_kind {
    float coverage, from, to;
} parting_kind;

static const parting_kind loose_parting = {0.7f, 0.002f, 0.014f};
static const parting_kind row_parting = {0.22f, 0.006f, 0.034f};
static const parting_kind knot_parting = {0.35f, 0.002f, 0.028f};
static const parting_kind rope_parting = {0.62f, 0.0f, 0.02f};

typedef enum cap_kind {
    COMBED,
    COILED,
    SECTIONS,
    ROWS
} cap_kind;

typedef struct cap_request {
    kkh_style style; /* only what the texture depends on, so that styles share it */
    const kkh_hairline *hairline;
    cap_kind kind;
    bool distant;
} cap_request;

typedef struct cap_cell {
    float flow[2]; /* texels to a radian */
    float depth;   /* inside the hairline */
    bool parted;   /* a parting may cross it */
} cap_cell;

typedef struct cap_painter {
    const kkh_style *style;
    const kkh_hairline *hairline;
    cap_kind kind;
    const parting_kind *parting; /* or NULL */
    bool sparse;                 /* its middle is hardly seen, and gets few fine hairs */
    uint32_t section_count;
    kkh_vec3 centres[KKH_MAX_SECTIONS];
    uint8_t near[PATCHES * PATCHES][NEAR_SECTIONS];
    cap_cell cells[CELLS * CELLS];
    kkh_canvas canvas;
    kkh_random random;
} cap_painter;

/* The middle of a square of `size` texels, counted in such squares. */
static kkh_chart_point middle_of(uint32_t column, uint32_t row, uint32_t size)
{
    const float scale = (float)size / SIDE;
    return (kkh_chart_point){((float)column + 0.5f) * scale, ((float)row + 0.5f) * scale};
}

static void find_near_sections(cap_painter *cap)
{
    for (uint32_t patch = 0; patch < PATCHES * PATCHES; patch++) {
        const kkh_vec3 direction = kkh_chart_direction(middle_of(patch % PATCHES, patch / PATCHES, PATCH));
        float best[NEAR_SECTIONS] = {-2.0f, -2.0f, -2.0f, -2.0f, -2.0f};
        for (uint32_t section = 0; section < cap->section_count; section++) {
            const float closeness = kkh_v3_dot(direction, cap->centres[section]);
            for (uint32_t at = NEAR_SECTIONS; at > 0 && closeness > best[at - 1]; at--) {
                if (at < NEAR_SECTIONS) {
                    best[at] = best[at - 1];
                    cap->near[patch][at] = cap->near[patch][at - 1];
                }
                best[at - 1] = closeness;
                cap->near[patch][at - 1] = (uint8_t)section;
            }
        }
    }
}

/* The centres of the section that a place is in, and of the next nearest. */
static void find_sections(const cap_painter *cap, kkh_chart_point point, kkh_vec3 direction,
                          kkh_vec3 found[2])
{
    const uint8_t *near = cap->near[(int)(point.v * SIDE) / PATCH * PATCHES + (int)(point.u * SIDE) / PATCH];
    float best[2] = {-2.0f, -2.0f};
    uint32_t first = near[0], second = near[0];
    for (uint32_t i = 0; i < NEAR_SECTIONS && i < cap->section_count; i++) {
        const float closeness = kkh_v3_dot(direction, cap->centres[near[i]]);
        second = closeness > best[0] ? first : closeness > best[1] ? near[i] : second;
        first = closeness > best[0] ? near[i] : first;
        best[1] = kkh_max(best[1], kkh_min(closeness, best[0]));
        best[0] = kkh_max(best[0], closeness);
    }
    found[0] = cap->centres[first];
    found[1] = cap->centres[second];
}

/* From -0.5 to 0.5 across the row that a direction is in. */
static float place_in_row(const cap_painter *cap, kkh_vec3 direction)
{
    const float count = (float)kkh_row_count(cap->style);
    const float rows = kkh_clamp(0.5f * (kkh_row_across(direction) + 1.0f) * count, 0.25f, count - 0.25f);
    return rows - (float)(int)rows - 0.5f;
}

static kkh_vec3 flow_at(const cap_painter *cap, kkh_chart_point point, kkh_vec3 direction, float depth)
{
    if (cap->kind == SECTIONS) {
        kkh_vec3 centres[2];
        find_sections(cap, point, direction, centres);
        return kkh_v3_unit(kkh_v3_reject(centres[0], direction));
    }
    if (cap->kind == ROWS) {
        /* Hair feeds into each row from both sides, slanting back. */
        const kkh_vec3 across = kkh_v3_unit(
            kkh_v3_reject(kkh_v3(direction.y + 0.85f, -direction.x, 0.5f * direction.x), direction));
        return kkh_v3_unit(
            kkh_v3_add_scaled(kkh_v3_cross(direction, across), across, -3.0f * place_in_row(cap, direction)));
    }
    const kkh_vec3 flow = kkh_comb_flow(cap->style, direction);
    if (direction.z <= 0.0f || depth >= 0.2f)
        return flow;
    /* Hair at the temples slants back, where it would otherwise run along its own edge and clot there. */
    return kkh_v3_unit(kkh_v3_add_scaled(flow, kkh_v3_reject(kkh_v3(0.0f, 0.0f, -1.0f), direction),
                                         1.6f * kkh_smoothstep(0.2f, 0.08f, depth)));
}

static float distance_to_parting(const cap_painter *cap, kkh_chart_point point, kkh_vec3 direction)
{
    if (cap->kind == SECTIONS) {
        kkh_vec3 centres[2];
        find_sections(cap, point, direction, centres);
        return kkh_v3_dot(direction, kkh_v3_unit_or(kkh_v3_sub(centres[0], centres[1]), direction));
    }
    if (cap->kind == ROWS)
        return (0.5f - fabsf(place_in_row(cap, direction))) * kkh_row_spacing(direction) * 2.0f /
               (float)kkh_row_count(cap->style);
    return kkh_v3_distance(direction, kkh_parting_nearest(cap->style, direction));
}

static void fill_cells(cap_painter *cap)
{
    const float probe = 0.01f;
    for (uint32_t i = 0; i < CELLS * CELLS; i++) {
        const kkh_chart_point point = middle_of(i % CELLS, i / CELLS, CELL);
        cap_cell *cell = &cap->cells[i];
        cell->depth = kkh_hairline_depth(cap->hairline, point);
        if (cell->depth < bare_depth - cell_radius || cap->kind == COILED)
            continue;
        const kkh_vec3 direction = kkh_chart_direction(point);
        const kkh_chart_point ahead =
            kkh_chart_of(kkh_v3_add_scaled(direction, flow_at(cap, point, direction, cell->depth), probe));
        cell->flow[0] = (ahead.u - point.u) * (SIDE / probe);
        cell->flow[1] = (ahead.v - point.v) * (SIDE / probe);
        cell->parted =
            cap->parting && distance_to_parting(cap, point, direction) < cap->parting->to + cell_radius;
    }
}

static const cap_cell *cell_at(const cap_painter *cap, float x, float y)
{
    return &cap->cells[(int)kkh_clamp(y, 0.0f, SIDE - 1) / CELL * CELLS +
                       (int)kkh_clamp(x, 0.0f, SIDE - 1) / CELL];
}

static void draw_hair(cap_painter *cap, kkh_chart_point root, const hair_kind *kind)
{
    kkh_random *random = &cap->random;
    kkh_pen pen = {.x = root.u * SIDE,
                   .y = root.v * SIDE,
                   .width = kind->width,
                   .ink.alpha = kind->opacity,
                   .round = 0.3f};
    pen.ink.shade = kkh_random_between(random, 0.12f, 1.0f);
    pen.ink.right = kkh_random_between(random, -0.4f, 0.4f);
    pen.ink.up = kkh_random_between(random, -0.4f, 0.4f);
    if (cap->kind == COILED) {
        const float phase = kkh_random_between(random, 0.0f, 1.0f);
        for (uint32_t step = 0; step < 3; step++)
            kkh_canvas_line(&cap->canvas, &pen, pen.x + coil_step * kkh_turn_cos(phase + 0.27f * (float)step),
                            pen.y + coil_step * kkh_turn_sin(phase + 0.27f * (float)step));
        return;
    }
    const float stray = kkh_random_between(random, -0.2f, 0.2f);
    const bool is_short = cap->kind == ROWS || cap->section_count > KKH_MAX_KNOTS;
    const uint32_t steps = is_short ? 2 : 3;
    const float length = kind->length * (is_short ? short_hair : long_hair) / (float)steps;
    for (uint32_t step = 0; step < steps; step++) {
        const float *flow = cell_at(cap, pen.x, pen.y)->flow;
        kkh_canvas_line(&cap->canvas, &pen, pen.x + length * (flow[0] + stray * flow[1]),
                        pen.y + length * (flow[1] - stray * flow[0]));
        pen.ink.alpha *= 0.85f;
    }
}

static void draw_hairs(cap_painter *cap)
{
    uint32_t cursor = 0;
    for (uint32_t i = 0; i < locks.count + fine_hairs.count; i++) {
        const hair_kind *kind = i < locks.count ? &locks : &fine_hairs;
        const kkh_chart_point root = kkh_hairline_scatter_point(cap->hairline, kind->inset, &cursor);
        if (!cap->sparse || i < SPARSE_HAIRS ||
            cell_at(cap, root.u * SIDE, root.v * SIDE)->depth < full_depth)
            draw_hair(cap, root, kind);
    }
    /* Single hairs, which thin out over the last centimetre. */
    for (uint32_t i = 0; i < CELLS * CELLS; i++) {
        const float depth = cap->cells[i].depth;
        for (uint32_t tries = 0; depth > -0.04f && depth < 0.11f && tries < EDGE_TRIES; tries++) {
            kkh_chart_point root = middle_of(i % CELLS, i / CELLS, CELL);
            root.u += kkh_random_between(&cap->random, -0.5f, 0.5f) / CELLS;
            root.v += kkh_random_between(&cap->random, -0.5f, 0.5f) / CELLS;
            if (kkh_random_between(&cap->random, -0.05f, 0.1f) < depth)
                draw_hair(cap, root, &edge_hairs);
        }
    }
}

static bool is_clipped(const kkh_style *style)
{
    return style->fade > 0.0f || style->undercut > 0.0f || style->strip < 1.0f;
}

/* Fills in between the hairs, away from the hairline, and takes away what partings and a fade do. */
static float coverage_at(const cap_painter *cap, const cap_cell *cell, kkh_chart_point point, kkh_texel drawn)
{
    float coverage = 1.0f;
    if (cell->depth < full_depth) {
        /* Blending is in linear light, where dark hair over fair skin needs most of the coverage to look half
         * dark. */
        const float depth = kkh_hairline_depth(cap->hairline, point);
        const float thin = kkh_smoothstep(full_depth, bare_depth, depth);
        coverage =
            kkh_lerp(1.0f, kkh_texel_alpha(drawn) * kkh_smoothstep(bare_depth, 0.03f, depth), thin * thin);
    }
    if (!cell->parted && !is_clipped(cap->style))
        return coverage;
    const kkh_vec3 direction = kkh_chart_direction(point);
    if (cell->parted && cap->parting)
        coverage *= kkh_lerp(
            cap->parting->coverage, 1.0f,
            kkh_smoothstep(cap->parting->from, cap->parting->to, distance_to_parting(cap, point, direction)));
    if (!is_clipped(cap->style))
        return coverage;
    const float line = kkh_fade_line(cap->style);
    const float faded = kkh_smoothstep(line - 0.95f, line + 0.02f, direction.y);
    const float unclipped = kkh_smoothstep(-0.07f, 0.0f, kkh_unclipped_depth(cap->style, direction));
    const float kept = (cap->style->fade > 0.0f ? kkh_lerp(stubble_coverage, 1.0f, faded) : 1.0f) *
                       kkh_lerp(clipped_coverage, 1.0f, unclipped);
    /* Stubble is grainy. */
    return coverage * kept * (1.0f + (1.0f - kept) * (kkh_texel_shade(drawn) - 0.5f));
}

static void shape_coverage(cap_painter *cap)
{
    const kkh_texel bare = kkh_texel_of(background);
    for (uint32_t i = 0; i < CELLS * CELLS; i++) {
        const cap_cell *cell = &cap->cells[i];
        const bool is_bare = cell->depth < bare_depth - cell_radius;
        const bool is_full = cell->depth >= full_depth && !cell->parted && !is_clipped(cap->style);
        const uint32_t left = i % CELLS * CELL;
        const uint32_t top = i / CELLS * CELL;
        for (uint32_t y = top; y < top + CELL; y++) {
            kkh_texel *texels = kkh_canvas_at(&cap->canvas, left, y);
            for (uint32_t x = 0; is_bare && x < CELL; x++)
                texels[x] = bare;
            for (uint32_t x = 0; is_full && x < CELL; x++)
                texels[x] = kkh_texel_with_alpha(texels[x], 1.0f);
            for (uint32_t x = 0; !is_bare && !is_full && x < CELL; x++)
                texels[x] = kkh_texel_with_alpha(
                    texels[x], coverage_at(cap, cell, middle_of(left + x, y, 1), texels[x]));
        }
    }
}

static kkh_status build_cap(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const cap_request *request = context;
    cap_painter *cap = KKH_NEW(arena, cap_painter, 1);
    if (!cap || !kkh_canvas_create(arena, SIDE, SIDE, background, &cap->canvas))
        return kkh_fail_memory(error);
    cap->style = &request->style;
    cap->hairline = request->hairline;
    cap->kind = request->kind;
    cap->random.state = 53;
    if (cap->kind == SECTIONS) {
        cap->section_count =
            kkh_section_centres(cap->style, cap->hairline, (uint32_t)cap->style->count, cap->centres);
        cap->parting = cap->section_count > KKH_MAX_KNOTS ? &rope_parting : &knot_parting;
        find_near_sections(cap);
    } else {
        cap->parting = cap->kind == ROWS ? &row_parting : cap->style->parting > 0.5f ? &loose_parting : NULL;
    }
    const bool covered = cap->kind == COMBED || cap->kind == COILED || cap->parting == &rope_parting;
    cap->sparse = !is_clipped(cap->style) && (covered || request->distant);
    fill_cells(cap);
    draw_hairs(cap);
    shape_coverage(cap);
    *item = kkh_hair_textures_from(arena, &cap->canvas, "scalp", request->distant ? NULL : "scalp normals");
    kkh_arena_free(arena, cap);
    return *item ? KKH_OK : kkh_fail_memory(error);
}

static cap_kind kind_of(const kkh_style *style)
{
    switch (style->build) {
    case KKH_BUILD_TAILS:
    case KKH_BUILD_PLAITS:
    case KKH_BUILD_BUN:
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

static uint64_t hash_float(uint64_t hash, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return kkh_scramble(hash + 1) ^ bits;
}

kkh_status kkh_cap_textures_get(kkh_cache *cache, const kkh_style *style, const kkh_hairline *hairline,
                                bool distant, const kkh_hair_textures **textures, kkh_error *error)
{
    cap_request request = {
        {.build = style->build, .fade = style->fade, .undercut = style->undercut, .strip = style->strip},
        hairline,
        kind_of(style),
        distant};
    kkh_style *drawn = &request.style;
    if (distant && style->build == KKH_BUILD_ROPES)
        request.kind = COILED; /* nobody sees the partings between ropes from afar */
    if (distant && request.kind == COMBED) {
        drawn->sweep = 0.6f; /* nor how the cap is combed under the cards */
    } else if (request.kind == COMBED) {
        /* Cards hide most of the cap, so only the parting's line must be exact. */
        const bool parted = style->parting > 0.5f;
        drawn->parting = parted ? 1.0f : 0.0f;
        drawn->part_at = parted ? style->part_at : 0.0f;
        drawn->sweep = parted ? 0.1f : swept_back;
        drawn->fringe = parted ? 0.4f : 0.0f;
    } else if (request.kind != COILED) {
        drawn->count = style->count;
        drawn->tie_count = style->tie_count;
    }
    uint64_t hash = request.kind == SECTIONS ? 4 + (uint64_t)style->build : (uint64_t)request.kind;
    const float numbers[] = {drawn->fade,   drawn->parting, drawn->part_at,  drawn->sweep,
                             drawn->fringe, drawn->count,   drawn->undercut, drawn->strip};
    for (size_t i = 0; i < KKH_COUNT_OF(numbers); i++)
        hash = hash_float(hash, numbers[i]);
    for (uint32_t i = 0; i < drawn->tie_count; i++) {
        drawn->ties[i] = style->ties[i];
        hash = hash_float(hash_float(hash_float(hash, style->ties[i].x), style->ties[i].y), style->ties[i].z);
    }
    char key[24];
    snprintf(key, sizeof key, "%llx %d", (unsigned long long)hash, distant);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_cap, key, &request, &item, error));
    *textures = item;
    return KKH_OK;
}
