#include "hair/beard/beard_mesh.h"

#include "base/error.h"
#include "body/rig.h"
#include "geometry/simplify.h"
#include "hair/beard/images.h"
#include "image/colour.h"
#include "image/noise.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_SEGMENTS = 8,
    MOST_GUARDS = 48,
    TRIES_FOR_A_CARD = 2
};

/* Lengths are in millimetres. A coarse shell cuts corners of the skin, which would otherwise come through. */
static const struct {
    float lift, card_share, widening;
} levels[KKH_LEVELS] = {{0.35f, 1.0f, 1.0f}, {1.0f, 0.42f, 1.35f}, {2.0f, 0.16f, 2.0f}, {5.0f, 0.035f, 3.2f}};

static const float shell_volume = 0.3f;     /* of the beard's */
static const float moustache_volume = 3.0f; /* at most */
static const float lowest_moustache = -62.5f, lip_reach = 22.0f;
static const float letting_go = 9.0f; /* past its own height over the skin, where a card starts to hang */
static const float guards_top = -140.0f, guards_bottom = -320.0f, guards_back = -70.0f;
static const float collar_room = 16.0f;
static const float chest_weight = 0.55f; /* at the end of a long beard, or an open jaw would bury it there */
static const float lock_width = 7.0f, lock_length = 28.0f;
static const float lock_stray = 1.5f, card_stray = 0.6f; /* against the most that a length of hair may have */
static const float darkest_lock = 0.68f, darkest_card = 0.85f, inmost_shade = 0.75f, root_shade = 0.8f;
static const float underside_shade = 0.75f, stubby_shade = 0.8f, streak_length = 26.0f;
/* A beard greys first on either side of the chin, and last in the moustache and under the lip. */
static const kkh_skin_patch first_grey[] = {{{24.0f, -105.0f, 5.0f}, {30.0f, 42.0f, 60.0f}, 0.55f},
                                            {{70.0f, -25.0f, -45.0f}, {25.0f, 35.0f, 35.0f}, 0.3f}};
static const float usual_pepper = 0.62f, lock_pepper = 0.7f, card_pepper = 0.35f;

typedef struct beard_builder {
    const kkh_beard_request *request;
    kkh_beard_patch patch;
    uint32_t guard_count;
    uint32_t guards[MOST_GUARDS];
    uint32_t segments;
    kkh_random random;
    kkh_beard_mesh *mesh;
} beard_builder;

static bool reserve(kkh_arena *arena, kkh_beard_layer *layer, uint32_t vertices, uint32_t triangles)
{
    layer->vertices = KKH_NEW(arena, kkh_beard_vertex, vertices);
    layer->joints = KKH_NEW(arena, uint16_t, 4 * (size_t)vertices);
    layer->weights = KKH_NEW(arena, float, 4 * (size_t)vertices);
    return kkh_builder_reserve(arena, &layer->mesh, vertices, triangles) && !arena->failed;
}

static void add_vertex(const beard_builder *work, kkh_beard_layer *layer, const kkh_beard_vertex *vertex,
                       kkh_vec3 offset, kkh_vec3 normal, const float uv[2], float on_guard)
{
    const kkh_body *body = work->patch.survey->body;
    const size_t at = kkh_builder_vertex(&layer->mesh, offset, normal, uv[0], uv[1]);
    const size_t sources = vertex->guard == KKH_NONE ? 3 : 4;
    uint16_t joints[16];
    float weights[16];
    for (size_t i = 0; i < sources; i++) {
        const size_t from = i < 3 ? vertex->anchor.vertices[i] : vertex->guard;
        const float weight = i < 3 ? vertex->anchor.weights[i] * (1.0f - on_guard) : on_guard;
        for (size_t slot = 0; slot < 4; slot++) {
            joints[4 * i + slot] = body->joints[4 * from + slot];
            weights[4 * i + slot] = body->weights[4 * from + slot] * kkh_max(weight, 0.0f);
        }
        kkh_bit_set(work->mesh->blocks, (uint32_t)from / KKH_BLOCK);
    }
    kkh_keep_four_weights(joints, weights, 4 * sources, layer->joints + 4 * at, layer->weights + 4 * at);
    layer->vertices[at] = *vertex;
}

/* From -0.5 to 0.5, and alike over a lock. */
static float lock_noise(kkh_vec3 at, uint32_t seed)
{
    const float round = at.x + (at.x < 0.0f ? -0.7f : 0.7f) * kkh_max(-at.z, 0.0f);
    return kkh_noise2(KKH_NOISE_TILE_SIDE + round / lock_width, KKH_NOISE_TILE_SIDE + at.y / lock_length,
                      KKH_NOISE_MAX_PERIOD, KKH_NOISE_MAX_PERIOD, seed) -
           0.5f;
}

static float shade_for(kkh_vec3 normal)
{
    return kkh_lerp(underside_shade, 1.0f, kkh_smoothstep(-0.9f, -0.2f, normal.y));
}

static float pepper_at(kkh_vec3 at)
{
    return usual_pepper - kkh_patches_weight(at, first_grey, KKH_COUNT_OF(first_grey)) +
           lock_pepper * lock_noise(at, 2);
}

/* How far the outermost hair stands off the skin. */
static float volume_at(const kkh_beard_style *style, const kkh_beard_growth *growth)
{
    const float longest = kkh_max(style->chin, style->moustache);
    const float volume = style->volume * sqrtf(kkh_min(growth->length / longest, 1.0f));
    return kkh_lerp(volume, kkh_min(volume, moustache_volume), growth->moustache) *
           kkh_smoothstep(0.0f, 2.0f, growth->depth);
}

static kkh_status make_shell(kkh_arena *arena, kkh_arena *scratch, const beard_builder *work,
                             kkh_error *error)
{
    const kkh_beard_patch *patch = &work->patch;
    const uint32_t level = work->request->level;
    kkh_index_list kept;
    KKH_TRY(kkh_beard_patch_thin(work->request, &kept, error));
    kkh_beard_layer *shell = &work->mesh->layers[KKH_BEARD_SHELL];
    uint32_t *numbers = KKH_NEW_RAW(scratch, uint32_t, patch->vertex_count);
    if (!numbers ||
        !reserve(arena, shell, kept.count < patch->vertex_count ? kept.count : patch->vertex_count,
                 kept.count / 3))
        return kkh_fail_memory(error);
    memset(numbers, 0xFF, patch->vertex_count * sizeof *numbers);
    for (const uint32_t *index = kept.indices; index < kept.indices + kept.count; index++) {
        if (numbers[*index] == KKH_NONE) {
            const uint32_t from = patch->vertices[*index];
            const kkh_skin_coords *coords = kkh_coords_of(patch->survey, from);
            const kkh_beard_growth growth = kkh_beard_growth_at(patch->style, coords->at, coords->lip_ring);
            const kkh_vec3 normal = kkh_v3_at(patch->survey->body->normals, from);
            const kkh_beard_vertex vertex = {
                {{from, from, from}, {1.0f, 0.0f, 0.0f}}, KKH_NONE, 0.0f,
                kkh_unit_byte(shade_for(normal)),         0,        kkh_unit_byte(pepper_at(coords->at))};
            const float lift = levels[level].lift + shell_volume * volume_at(patch->style, &growth);
            float uv[2];
            kkh_beard_uv(coords->at, uv);
            numbers[*index] = shell->mesh.vertex_count;
            add_vertex(work, shell, &vertex, kkh_v3_scale(normal, lift), normal, uv, 0.0f);
        }
        shell->mesh.indices[shell->mesh.index_count++] = numbers[*index];
    }
    return KKH_OK;
}

/* The middle line of the throat and chest. */
static void list_guards(beard_builder *work)
{
    const kkh_skin_survey *survey = work->patch.survey;
    for (uint32_t i = 0; i < survey->skin_count && work->guard_count < MOST_GUARDS; i++) {
        const kkh_vec3 at = kkh_coords_of(survey, survey->skin[i])->at;
        if (fabsf(at.x) < 1.0f && at.y < guards_top && at.y > guards_bottom && at.z > guards_back)
            work->guards[work->guard_count++] = survey->skin[i];
    }
}

static uint32_t guard_for(const beard_builder *work, kkh_vec3 at)
{
    uint32_t nearest = KKH_NONE;
    float best = INFINITY;
    for (uint32_t i = 0; i < work->guard_count && at.y < guards_top; i++) {
        const float gap = fabsf(kkh_coords_of(work->patch.survey, work->guards[i])->at.y - at.y);
        nearest = gap < best ? work->guards[i] : nearest;
        best = kkh_min(gap, best);
    }
    return nearest;
}

typedef struct card_ring {
    kkh_beard_root skin; /* that carries it */
    kkh_vec3 at, normal;
} card_ring;

/* A step along the flow, `height` over the skin, or else down from where the jaw has turned away. */
static card_ring next_ring(const beard_builder *work, const card_ring *last, float step, float height,
                           float stray)
{
    const kkh_beard_growth *growth = &last->skin.growth;
    const float hang = work->patch.style->hang * (1.0f - growth->moustache);
    const kkh_vec3 flow = kkh_beard_flow(last->skin.at, last->skin.normal, growth->moustache);
    const kkh_vec3 falling = {-0.003f * last->at.x, -1.0f,
                              kkh_clamp(0.008f * (34.0f - last->at.z), 0.0f, 0.5f)};
    const float underside = kkh_smoothstep(0.1f, -0.5f, last->skin.normal.y);
    kkh_vec3 way = kkh_v3_unit(kkh_v3_lerp(flow, falling, hang * underside));
    way = kkh_v3_add_scaled(way, kkh_v3_cross(last->normal, way), stray);
    card_ring next = {last->skin, kkh_v3_add_scaled(last->at, way, step), last->normal};
    if (growth->moustache > 0.5f && fabsf(next.at.x) < lip_reach) /* it is trimmed clear of the mouth */
        next.at.y = kkh_max(next.at.y, kkh_min(lowest_moustache, last->at.y - 0.5f));
    const kkh_hit hit = kkh_nearest(&work->patch.tree, next.at, height + letting_go, NULL);
    if (hit.item != KKH_NONE) {
        const kkh_beard_root under = kkh_beard_root_at(&work->patch, hit.item, hit.weights);
        const float lacking = height - kkh_v3_dot(kkh_v3_sub(next.at, under.at), under.normal);
        next.at =
            kkh_v3_add_scaled(next.at, under.normal, lacking > 0.0f ? lacking : lacking * (1.0f - hang));
        /* A moustache stays on the upper lip when the mouth opens. */
        if (growth->moustache < 0.5f) {
            next.skin = under;
            next.normal = under.normal;
        }
    }
    /* What hangs is lit as one round mass. */
    const kkh_vec3 outward = kkh_v3_unit(kkh_v3(next.at.x, -6.0f, kkh_max(next.at.z + 30.0f, 8.0f)));
    next.normal = kkh_v3_unit(kkh_v3_lerp(next.normal, outward, hang * underside));
    return next;
}

static void add_card(beard_builder *work, const kkh_beard_root *root)
{
    const kkh_beard_style *style = work->patch.style;
    const uint32_t level = work->request->level;
    const float inside = kkh_smoothstep(0.5f, 2.2f, root->growth.depth);
    const float layer = kkh_random_between(&work->random, 0.0f, 1.0f);
    const float length =
        root->growth.length * kkh_random_between(&work->random, 0.7f, 1.15f) * kkh_lerp(0.65f, 1.0f, inside);
    const float stray =
        (lock_stray * lock_noise(root->at, 0) + kkh_random_between(&work->random, -card_stray, card_stray)) *
        6.0f / (12.0f + 0.5f * length);
    /* Short cards that differed much would be spots. */
    const float streaked = kkh_smoothstep(0.0f, streak_length, length);
    const float lit = kkh_lerp(darkest_lock, 1.0f, 0.5f + lock_noise(root->at, 1));
    const float shade = kkh_lerp(stubby_shade,
                                 lit * kkh_random_between(&work->random, darkest_card, 1.0f) *
                                     kkh_lerp(inmost_shade, 1.0f, layer),
                                 streaked);
    const float sheen = layer * kkh_smoothstep(0.55f, 0.85f, shade);
    const float pepper =
        pepper_at(root->at) + kkh_random_between(&work->random, -card_pepper, card_pepper) * streaked;
    const float half = 0.5f * kkh_min(style->width * levels[level].widening, 0.5f * length + 2.5f);
    const float volume = volume_at(style, &root->growth);
    const float lift = levels[level].lift + shell_volume * volume;
    const float wispy = kkh_max(level > 1 ? 0.0f : layer, 1.0f - 1.3f * inside);
    const float column = floorf(wispy * (KKH_BEARD_COLUMNS - 0.01f));
    card_ring rings[MOST_SEGMENTS + 1] = {
        {*root, kkh_v3_add_scaled(root->at, root->normal, lift), root->normal}};
    for (uint32_t i = 1; i <= work->segments; i++) {
        const float risen = sqrtf((float)i / (float)work->segments);
        rings[i] = next_ring(work, &rings[i - 1], length / (float)work->segments,
                             lift + risen * (0.7f + (1.0f - shell_volume) * volume * layer), stray);
    }
    kkh_beard_layer *cards = &work->mesh->layers[KKH_BEARD_CARDS];
    for (uint32_t i = 0; i <= work->segments; i++) {
        const card_ring *ring = &rings[i];
        const float along = (float)i / (float)work->segments;
        const kkh_vec3 run =
            kkh_v3_sub(rings[i < work->segments ? i + 1 : i].at, rings[i > 0 ? i - 1 : 0].at);
        const kkh_vec3 side = kkh_v3_unit_or(kkh_v3_cross(ring->normal, run), kkh_v3(1.0f, 0.0f, 0.0f));
        const uint32_t guard = guard_for(work, ring->at);
        const float below =
            guard == KKH_NONE ? 0.0f : kkh_smoothstep(guards_top, guards_top - 70.0f, ring->at.y);
        const kkh_beard_vertex vertex = {
            ring->skin.anchor,
            guard,
            (collar_room + layer * volume) * sqrtf(below),
            kkh_unit_byte(shade * kkh_lerp(root_shade, 1.0f, along) * shade_for(ring->normal)),
            kkh_unit_byte(sheen * along),
            kkh_unit_byte(pepper)};
        for (int edge = 0; edge < 2; edge++) {
            const kkh_vec3 at = kkh_v3_add_scaled(ring->at, side, edge ? half : -half);
            add_vertex(work, cards, &vertex, kkh_v3_sub(at, ring->skin.at), ring->normal,
                       (const float[]){(column + (float)edge) / KKH_BEARD_COLUMNS, along},
                       chest_weight * below);
        }
    }
    kkh_builder_sheet(&cards->mesh, work->segments + 1, 2, KKH_SHEET_FLIPPED);
}

static bool make_cards(kkh_arena *arena, beard_builder *work)
{
    const kkh_beard_patch *patch = &work->patch;
    const uint32_t level = work->request->level;
    const uint32_t count = (uint32_t)(patch->style->count * levels[level].card_share);
    if (count == 0)
        return true;
    work->segments =
        (uint32_t)kkh_clamp(patch->style->segments - (level > 1 ? 1.0f : 0.0f), 1.0f, MOST_SEGMENTS);
    if (!reserve(arena, &work->mesh->layers[KKH_BEARD_CARDS], 2 * count * (work->segments + 1),
                 2 * count * work->segments))
        return false;
    list_guards(work);
    /* The first pass counts the roots that take, and the second spreads the cards evenly among those. */
    const uint32_t tries = TRIES_FOR_A_CARD * count;
    uint32_t fertile = 0;
    for (uint32_t pass = 0, due = 0; pass < 2; pass++) {
        kkh_random scatter = {71};
        for (uint32_t i = 0; i < tries; i++) {
            const kkh_beard_root root = kkh_beard_scatter(patch, ((float)i + 0.5f) / (float)tries, &scatter);
            if (root.growth.density < kkh_random_between(&scatter, 0.5f, 1.0f))
                continue;
            fertile += pass == 0;
            due += pass == 0 ? 0 : count;
            if (pass == 1 && due >= fertile) {
                due -= fertile;
                add_card(work, &root);
            }
        }
    }
    return true;
}

/* Across the beard at its widest. */
static void choose_gauge(const kkh_beard_patch *patch, kkh_beard_mesh *mesh)
{
    uint32_t ends[2] = {0, 0};
    for (uint32_t i = 1; i < patch->vertex_count; i++) {
        ends[0] = patch->places[i].x < patch->places[ends[0]].x ? i : ends[0];
        ends[1] = patch->places[i].x > patch->places[ends[1]].x ? i : ends[1];
    }
    for (size_t i = 0; i < 2; i++) {
        mesh->gauge[i] = patch->vertices[ends[i]];
        kkh_bit_set(mesh->blocks, mesh->gauge[i] / KKH_BLOCK);
    }
    mesh->gauge_length = kkh_max(kkh_v3_distance(patch->places[ends[0]], patch->places[ends[1]]), 1.0f);
}

static kkh_status grow(kkh_arena *arena, kkh_arena *scratch, beard_builder *work, kkh_error *error)
{
    const uint32_t vertex_count = work->request->survey->body->vertex_count;
    work->mesh->blocks = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(vertex_count)));
    if (!work->mesh->blocks)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_beard_patch_get(work->request, &work->patch, error));
    if (work->patch.triangle_count == 0)
        return KKH_OK;
    choose_gauge(&work->patch, work->mesh);
    KKH_TRY(make_shell(arena, scratch, work, error));
    return make_cards(arena, work) ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status build_mesh(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    beard_builder work = {.request = context, .random = {73}, .mesh = KKH_NEW(arena, kkh_beard_mesh, 1)};
    if (!work.mesh)
        return kkh_fail_memory(error);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = grow(arena, &scratch, &work, error);
    kkh_arena_release(&scratch);
    *item = work.mesh;
    return status;
}

kkh_status kkh_beard_mesh_get(const kkh_beard_request *request, const kkh_beard_mesh **mesh, kkh_error *error)
{
    char key[KKH_BEARD_TEXT_SIZE + 4];
    (void)snprintf(key, sizeof key, "%c%s", (char)('0' + request->level), request->style->name);
    const void *item;
    KKH_TRY(kkh_cache_get(request->cache, build_mesh, key, request, &item, error));
    *mesh = item;
    return KKH_OK;
}
