/* The cap's textures: fine hair that thins out at the hairline. Three grains serve every style, and those
 * that show bare partings have a copy with these cut in. Fades and bald patches are in the cap's vertices.
 * Angles are in radians on the sphere. */
#include "base/error.h"
#include "hair/texture/textures.h"
#include "image/noise.h"

#include <stdio.h>
#include <string.h>

enum {
    CELLS = 64, /* along a side. Within a cell, all but the noise is interpolated from its corners */
    CORNERS = CELLS + 1,
    NEAREST = 3 /* sections whose borders may cross a cell */
};

typedef enum cap_grain {
    COMBED,
    COILED,
    STUBBLE
} cap_grain;

static const float bare_depth = -0.045f, full_depth = 0.23f; /* inside the hairline, where hair thins out */
static const float streaks_across = 100.0f, streaks_along = 9.0f, streak_stagger = 0.37f;
/* The streak that passes just before the ear, and how closely those of the sideburn lie. */
static const float sideburn_row = 1.85f, sideburn_density = 1.7f;
static const float coil_size = 1.4f, stubble_size = 1.6f; /* texels */
static const float darkest_hair = 0.27f, darkest_stubble = 0.12f, lightest_hair = 0.8f, bare_shade = 0.45f;
/* Some hairs thicken this many times as fast as others, and some start up to this share of the way in. */
static const float boldest_edge = 2.0f, raggedness = 0.5f;
/* Skin shows between clipped hairs: the coverage where the noise is 0 and 1, before it is clamped. */
static const float densest_stubble = 1.25f, sparsest_stubble = 0.55f;
static const kkh_vec3 comb_start = {0.0f, -0.35f, 0.9367f}; /* the nose */

/* The coverage on a parting's line, and the distances between which it comes back. */
typedef struct parting_kind {
    float coverage, from, to;
} parting_kind;

static const parting_kind row_parting = {0.22f, 0.006f, 0.034f};
static const parting_kind knot_parting = {0.35f, 0.002f, 0.028f};
static const parting_kind rope_parting = {0.62f, 0.0f, 0.02f};

typedef struct cap_request {
    kkh_cache *cache;
    const kkh_style *style;
    const kkh_hairline *hairline;
    cap_grain grain;
    uint32_t side;
} cap_request;

static kkh_chart_point corner_at(uint32_t corner)
{
    const uint32_t row = corner / CORNERS;
    return (kkh_chart_point){(float)(corner % CORNERS) / CELLS, (float)row / CELLS};
}

/* Of a cell's corners in reading order, at the middle of one of its texels. */
static kkh_vec3 within_cell(const kkh_vec3 corners[4], float across, float down)
{
    return kkh_v3_lerp(kkh_v3_lerp(corners[0], corners[2], down), kkh_v3_lerp(corners[1], corners[3], down),
                       across);
}

/* x and y are a place in the noise, and z runs from 0 on bare skin to 1 in full hair. */
static kkh_vec3 grain_corner(const cap_request *request, uint32_t corner)
{
    const kkh_chart_point point = corner_at(corner);
    const float fullness =
        (kkh_hairline_depth(request->hairline, point) - bare_depth) / (full_depth - bare_depth);
    const float side = (float)request->side;
    const float cells = side / (request->grain == STUBBLE ? stubble_size : coil_size);
    if (request->grain != COMBED)
        return kkh_v3(point.u * cells, point.v * cells, fullness);
    const kkh_vec3 direction = kkh_chart_direction(point);
    /* Hair is combed back from the nose, but turns down into the sideburns. */
    const float in_sideburn =
        kkh_smoothstep(0.15f, -0.3f, direction.y) * kkh_smoothstep(-0.15f, 0.1f, direction.z);
    const float row = kkh_lerp(fabsf(kkh_row_across(direction)),
                               sideburn_row - sideburn_density * direction.z, in_sideburn);
    const float across =
        ((direction.x < 0.0f ? -row : row) + 4.0f) * streaks_across * side / KKH_HAIR_TEXTURE_SIDE;
    const float along = streaks_along * (kkh_v3_distance(direction, comb_start) + in_sideburn * direction.y);
    return kkh_v3(across, along + streak_stagger * across, fullness);
}

static float coverage_of(float fullness, float hair, float sparsest)
{
    /* Blending is in linear light, where dark hair over fair skin needs most of the coverage to look half
     * dark. */
    const float bare = 1.0f - kkh_clamp(fullness * kkh_lerp(boldest_edge, 1.0f, hair), 0.0f, 1.0f);
    return (1.0f - bare * bare) * kkh_smoothstep(0.0f, hair * raggedness + 0.05f, fullness) *
           kkh_min(kkh_lerp(densest_stubble, sparsest, hair), 1.0f);
}

static void paint_cell(const cap_request *request, const kkh_noise_tile *noise, const kkh_vec3 corners[4],
                       kkh_texel *texels)
{
    const uint32_t size = request->side / CELLS;
    const float step = 1.0f / (float)size;
    const float sparsest = request->grain == STUBBLE ? sparsest_stubble : 1.0f;
    const float darkest = request->grain == STUBBLE ? darkest_stubble : darkest_hair;
    const bool is_full = request->grain != STUBBLE && kkh_min(kkh_min(corners[0].z, corners[1].z),
                                                              kkh_min(corners[2].z, corners[3].z)) >= 1.0f;
    const kkh_texel solid = kkh_texel_of((kkh_ink){.alpha = 1.0f});
    for (uint32_t y = 0; y < size; y++, texels += request->side) {
        const kkh_vec3 left = within_cell(corners, 0.0f, ((float)y + 0.5f) * step);
        const kkh_vec3 right = within_cell(corners, 1.0f, ((float)y + 0.5f) * step);
        for (uint32_t x = 0; x < size; x++) {
            const kkh_vec3 at = kkh_v3_lerp(left, right, ((float)x + 0.5f) * step);
            const float hair = kkh_noise_tile_at(noise, at.x, at.y);
            /* Were it palest where it is sparsest, the two would cancel on grey hair over dark skin. */
            const float shade = kkh_lerp(lightest_hair, darkest, hair);
            texels[x] = is_full
                            ? solid + kkh_unit_byte(shade)
                            : kkh_texel_of((kkh_ink){shade, coverage_of(at.z, hair, sparsest), 0.0f, 0.0f});
        }
    }
}

static kkh_status build_grain(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const cap_request *request = context;
    const uint32_t size = request->side / CELLS;
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    kkh_canvas canvas;
    if (!image ||
        !kkh_canvas_create(arena, request->side, request->side, (kkh_ink){.shade = bare_shade}, &canvas))
        return kkh_fail_memory(error);
    kkh_noise_tile noise;
    kkh_noise_tile_fill(&noise, 53);
    kkh_vec3 rows[2][CORNERS];
    for (uint32_t row = 0; row < CORNERS; row++) {
        const kkh_vec3 *upper = rows[(row + 1) % 2];
        kkh_vec3 *lower = rows[row % 2];
        for (uint32_t column = 0; column < CORNERS; column++)
            lower[column] = grain_corner(request, row * CORNERS + column);
        for (uint32_t column = 0; row > 0 && column < CELLS; column++) {
            const kkh_vec3 corners[4] = {upper[column], upper[column + 1], lower[column], lower[column + 1]};
            if (kkh_max(kkh_max(corners[0].z, corners[1].z), kkh_max(corners[2].z, corners[3].z)) > 0.0f)
                paint_cell(request, &noise, corners, kkh_canvas_at(&canvas, column * size, (row - 1) * size));
        }
    }
    *image = kkh_canvas_finish(&canvas, "scalp");
    *item = image;
    return KKH_OK;
}

static kkh_status get_grain(const cap_request *request, const void **item, kkh_error *error)
{
    const char key[] = {(char)('0' + request->grain), request->side < KKH_HAIR_TEXTURE_SIDE ? 'd' : '\0',
                        '\0'};
    return kkh_cache_get(request->cache, build_grain, key, request, item, error);
}

typedef struct sections {
    uint32_t count;
    kkh_vec3 centres[KKH_MAX_SECTIONS];
} sections;

/* Turns the directions of a cell's corners into their distances, in x and y, inside two borders of the
 * section that its middle is in. */
static void measure_sections(const sections *all, kkh_vec3 corners[4])
{
    const kkh_vec3 middle = kkh_v3_add(corners[0], corners[3]);
    float best[NEAREST] = {-4.0f, -4.0f, -4.0f};
    kkh_vec3 nearest[NEAREST] = {{0.0f, 0.0f, 0.0f}};
    for (const kkh_vec3 *centre = all->centres; centre < all->centres + all->count; centre++) {
        const float closeness = kkh_v3_dot(middle, *centre);
        for (size_t at = NEAREST; at > 0 && closeness > best[at - 1]; at--) {
            if (at < NEAREST) {
                best[at] = best[at - 1];
                nearest[at] = nearest[at - 1];
            }
            best[at - 1] = closeness;
            nearest[at - 1] = *centre;
        }
    }
    const kkh_vec3 first = kkh_v3_unit(kkh_v3_sub(nearest[0], nearest[1]));
    const kkh_vec3 second = all->count > 2 ? kkh_v3_unit(kkh_v3_sub(nearest[0], nearest[2])) : first;
    for (size_t i = 0; i < 4; i++)
        corners[i] = kkh_v3(kkh_v3_dot(corners[i], first), kkh_v3_dot(corners[i], second), 0.0f);
}

/* Likewise, for the two sides of a row. */
static void measure_rows(const kkh_style *style, kkh_vec3 corners[4])
{
    const float count = (float)kkh_row_count(style);
    float row = 0.0f;
    for (size_t i = 0; i < 4; i++) {
        const float place =
            kkh_clamp(0.5f * (kkh_row_across(corners[i]) + 1.0f) * count, 0.25f, count - 0.25f);
        const float width = kkh_row_spacing(corners[i]) * 2.0f / count;
        row = i == 0 ? floorf(place) : row;
        corners[i] = kkh_v3((place - row) * width, (row + 1.0f - place) * width, 0.0f);
    }
}

static void part_cell(const parting_kind *kind, const kkh_vec3 corners[4], uint32_t side, uint8_t *pixels)
{
    const uint32_t size = side / CELLS;
    const float step = 1.0f / (float)size;
    const kkh_vec3 least = kkh_v3_min(kkh_v3_min(corners[0], corners[1]), kkh_v3_min(corners[2], corners[3]));
    for (uint32_t y = 0; kkh_min(least.x, least.y) < kind->to && y < size; y++) {
        uint8_t *alpha = pixels + 4 * (size_t)y * side + 3;
        for (uint32_t x = 0; x < size; x++, alpha += 4) {
            const kkh_vec3 at = within_cell(corners, ((float)x + 0.5f) * step, ((float)y + 0.5f) * step);
            const float kept = kkh_smoothstep(kind->from, kind->to, fabsf(kkh_min(at.x, at.y)));
            *alpha = (uint8_t)((float)*alpha * kkh_lerp(kind->coverage, 1.0f, kept));
        }
    }
}

static kkh_status build_parted(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const cap_request *request = context;
    const kkh_style *style = request->style;
    const uint32_t side = request->side, size = side / CELLS;
    const void *grain = NULL;
    KKH_TRY(get_grain(request, &grain, error));
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = image ? kkh_image_create(arena, "scalp", side, side, image) : NULL;
    if (!pixels)
        return kkh_fail_memory(error);
    memcpy(pixels, ((const kkh_image *)grain)->data, image->size);
    const bool in_rows = style->build == KKH_BUILD_ROWS;
    sections all;
    all.count =
        in_rows ? 0 : kkh_section_centres(style, request->hairline, (uint32_t)style->count, all.centres);
    const parting_kind *kind = in_rows                     ? &row_parting
                               : all.count > KKH_MAX_KNOTS ? &rope_parting
                                                           : &knot_parting;
    for (uint32_t cell = 0; (in_rows || all.count > 1) && cell < CELLS * CELLS; cell++) {
        const uint32_t first = cell + cell / CELLS;
        if (kkh_hairline_depth(request->hairline, corner_at(first)) < bare_depth - 0.1f)
            continue;
        kkh_vec3 corners[4];
        for (uint32_t i = 0; i < 4; i++)
            corners[i] = kkh_chart_direction(corner_at(first + i % 2 + i / 2 * CORNERS));
        if (in_rows)
            measure_rows(style, corners);
        else
            measure_sections(&all, corners);
        part_cell(kind, corners, side, pixels + 4 * (size_t)size * (cell / CELLS * side + cell % CELLS));
    }
    kkh_image_finish(image);
    *item = image;
    return KKH_OK;
}

static cap_grain grain_of(const kkh_style *style, bool distant)
{
    if (kkh_style_is_clipped(style)) /* a distant cap may be cut out, which would make stubble blotchy */
        return distant ? COILED : STUBBLE;
    if (kkh_style_has_cards(style))
        return style->pattern >= KKH_HAIR_COIL && kkh_style_is_close_cut(style) ? COILED : COMBED;
    return style->build == KKH_BUILD_ROWS || style->build == KKH_BUILD_PUFF ? COMBED : COILED;
}

kkh_status kkh_cap_image_get(kkh_cache *cache, const kkh_style *style, const kkh_hairline *hairline,
                             bool distant, const kkh_image **image, kkh_error *error)
{
    /* Coils and ropes hide most of their cap, and from afar only the partings of rows show. */
    const cap_grain grain = grain_of(style, distant);
    const cap_request request = {cache, style, hairline, grain,
                                 distant || grain == COILED || style->build == KKH_BUILD_ROWS
                                     ? KKH_HAIR_TEXTURE_SIDE / 2
                                     : KKH_HAIR_TEXTURE_SIDE};
    const void *item = NULL;
    if (kkh_pattern_is_rope(style->pattern) && (!distant || style->build == KKH_BUILD_ROWS)) {
        char key[64];
        (void)snprintf(
            key, sizeof key, "%d %d %u %u %llx", (int)style->build, (int)grain, (unsigned)request.side,
            (unsigned)style->count,
            (unsigned long long)kkh_content_id(0, style->ties, style->tie_count * sizeof *style->ties));
        KKH_TRY(kkh_cache_get(cache, build_parted, key, &request, &item, error));
    } else {
        KKH_TRY(get_grain(&request, &item, error));
    }
    *image = item;
    return KKH_OK;
}
