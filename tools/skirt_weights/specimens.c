#include "specimens.h"

#include "base/error.h"
#include "body/rig.h"
#include "body/roles.h"

#include <string.h>

enum {
    BUILDS = 4,
    PEOPLE =
        4 *
        BUILDS, /* each as it is, with its other sliders drawn at random, and with thick calves or thighs */
    FIRST_SEED = 7000
};

#define SLIDER_SPREAD 0.25f
#define THICK_LEGS 0.6f

/* Of a place's `down`. */
#define HIGHEST_CLOTH (-0.45f) /* above it a dress has its bodice */
#define LOWEST_SEAT 0.6f       /* no cost needs the skin's weights below it */

/* Metres. */
#define LEG_SPACING 0.022f
#define SKIN_REACH 0.008f /* beyond the nearest skin, within which weights are averaged */

static const char *const macros[] = {"macrodetails/Gender", "macrodetails-universal/Weight",
                                     "macrodetails-universal/Muscle", "macrodetails-height/Height"};

/* The first is the default person, on whom garments are cut. */
static const float builds[BUILDS][KKH_COUNT_OF(macros)] = {
    {0.5f, 0.5f, 0.5f, 0.5f}, {0.0f, 0.9f, 0.3f, 0.4f}, {0.0f, 0.3f, 0.4f, 0.5f}, {1.0f, 0.9f, 0.9f, 0.6f}};

static void shape_person(const kkh_pack *pack, size_t person, kkh_look *look)
{
    kkh_random random = {FIRST_SEED + person};
    for (uint32_t at = 0; person >= BUILDS && kkh_pack_slider(pack, at); at++) {
        const char *name = kkh_pack_slider(pack, at)->name;
        const bool thickens = person / BUILDS >= 2 && !strstr(name, "vert") &&
                              strstr(name, person / BUILDS == 2 ? "lowerleg" : "upperleg");
        const float drawn = kkh_look_get_at(look, at) + SLIDER_SPREAD * kkh_random_bell(&random);
        kkh_look_set_at(look, at, thickens ? THICK_LEGS : drawn);
    }
    kkh_look_set(look, "macrodetails/Age", 0.5f);
    for (size_t at = 0; at < KKH_COUNT_OF(macros); at++)
        kkh_look_set(look, macros[at], builds[person % BUILDS][at]);
}

/* `worn` may be NULL. A coat or a tunic goes over trousers. */
static kkh_human *bake(const kkh_pack *pack, size_t person, const kkh_recipe *worn, kkh_error *error)
{
    kkh_look *look = kkh_look_create(pack, error);
    if (!look)
        return NULL;
    shape_person(pack, person, look);
    kkh_status status = worn ? kkh_look_wear(look, worn->name, NULL, error) : KKH_OK;
    if (status == KKH_OK && worn && worn->slot != KKH_GARMENT_BOTTOM && worn->slot != KKH_GARMENT_DRESS)
        status = kkh_look_wear(look, "trousers", NULL, error);
    const kkh_bake_options options = {.size = sizeof options,
                                      .skeleton = KKH_SKELETON_UAL,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = status == KKH_OK ? kkh_bake(look, &options, error) : NULL;
    kkh_look_destroy(look);
    return human;
}

static const kkh_surface *surface_of(const kkh_body *body, const kkh_recipe *recipe)
{
    const kkh_surface *surface = body->surfaces + body->surface_count - 1;
    while (surface > body->surfaces && strcmp(surface->name, recipe->name) != 0)
        surface--;
    return surface;
}

static bool is_on_arm(const kkh_body *body, size_t vertex)
{
    return body->joints[4 * vertex] > KKH_UAL_HEAD && body->joints[4 * vertex] < KKH_UAL_THIGH_L;
}

static void find_legs(const kkh_body *body, kkh_vec3 legs[6])
{
    static kkh_frame frames[KKH_MAX_JOINTS];
    kkh_rig_frames(body->rig, frames);
    for (size_t at = 0; at < 6; at++)
        legs[at] = frames[kkh_limb_role(true, at / 3) + at % 3].origin;
}

/* A foot goes with its shin. */
static void add_weights(const kkh_body *body, size_t vertex, float share, float weights[BONES])
{
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
        const size_t joint = body->joints[slot];
        const size_t side = joint >= KKH_UAL_THIGH_R;
        if (joint > KKH_UAL_SPINE_01)
            weights[joint < KKH_UAL_THIGH_L ? SPINE : 2 * side + (joint > kkh_limb_role(true, side))] +=
                share * body->weights[slot];
    }
}

static void take_skin_weights(const kkh_body *bare, skirt_vertex *corner)
{
    float nearest = INFINITY, sum = 0.0f;
    for (size_t vertex = 0; vertex < bare->vertex_count; vertex++)
        nearest = kkh_min(nearest, kkh_v3_distance(kkh_v3_at(bare->positions, vertex), corner->position));
    for (size_t vertex = 0; vertex < bare->vertex_count; vertex++) {
        const float share =
            nearest + SKIN_REACH - kkh_v3_distance(kkh_v3_at(bare->positions, vertex), corner->position);
        if (share > 0.0f)
            add_weights(bare, vertex, share, corner->skin);
        sum += kkh_max(share, 0.0f);
    }
    for (size_t bone = 0; bone < BONES; bone++)
        corner->skin[bone] /= sum;
}

/* Places and the skin's weights come from the default person, as the cutter's do. The result has an element
 * for each of the dressed body's vertices. */
static skirt_vertex *cut_on_default(kkh_arena *arena, const kkh_body *bare, const kkh_body *dressed,
                                    const kkh_surface *surface)
{
    kkh_vec3 legs[6];
    find_legs(dressed, legs);
    skirt_vertex *cut = KKH_NEW(arena, skirt_vertex, dressed->vertex_count);
    for (size_t at = 0; cut && at < surface->index_count; at++) {
        const size_t vertex = dressed->indices[surface->first_index + at];
        skirt_vertex *corner = &cut[vertex];
        if (corner->position.y != 0.0f)
            continue;
        corner->position = kkh_v3_at(dressed->positions, vertex);
        corner->place = kkh_skirt_place_of(legs, 0.0f, corner->position);
        if (is_on_arm(dressed, vertex))
            corner->place.down = -INFINITY;
        if (corner->place.down > HIGHEST_CLOTH && corner->place.down < LOWEST_SEAT)
            take_skin_weights(bare, corner);
    }
    return cut;
}

static void take_triangles(const kkh_body *body, const kkh_surface *surface, const skirt_vertex *cut,
                           specimen *it)
{
    for (size_t first = 0; first < surface->index_count; first += 3) {
        skirt_vertex *corners = it->corners + 3 * (size_t)it->triangle_count;
        bool hangs = true;
        for (size_t at = 0; at < 3; at++) {
            const size_t vertex = body->indices[surface->first_index + first + at];
            corners[at] = cut[vertex];
            corners[at].position = kkh_v3_at(body->positions, vertex);
            corners[at].normal = kkh_v3_at(body->normals, vertex);
            hangs = hangs && cut[vertex].place.down > HIGHEST_CLOTH;
        }
        it->triangle_count += hangs;
    }
}

/* Where vertices lie close together, as on seams and toes, it takes only some. */
static void take_legs(const kkh_body *body, const kkh_surface *skirt, specimen *it)
{
    for (size_t at = 0; at < body->index_count && it->leg_vertex_count < MOST_LEG_VERTICES; at++) {
        const size_t vertex = body->indices[at];
        leg_vertex taken = {kkh_v3_at(body->positions, vertex), kkh_v3_at(body->normals, vertex), {0}, 0.0f};
        taken.down = kkh_skirt_place_of(it->legs, 0.0f, taken.position).down;
        bool is_wanted =
            at - skirt->first_index >= skirt->index_count && taken.down > 0.0f && !is_on_arm(body, vertex);
        for (size_t other = it->leg_vertex_count; is_wanted && other-- > 0;)
            is_wanted = kkh_v3_distance(it->leg_vertices[other].position, taken.position) > LEG_SPACING;
        if (!is_wanted)
            continue;
        add_weights(body, vertex, 1.0f, taken.weights);
        it->leg_vertices[it->leg_vertex_count++] = taken;
    }
}

static kkh_status try_on_everyone(kkh_arena *arena, const kkh_pack *pack, const kkh_body *bare,
                                  const kkh_recipe *recipe, const kkh_pattern_piece *skirt,
                                  specimen made[PEOPLE], kkh_error *error)
{
    const skirt_vertex *cut = NULL;
    for (size_t person = 0; person < PEOPLE; person++) {
        kkh_human *human = bake(pack, person, recipe, error);
        if (!human)
            return error->code;
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *surface = surface_of(body, recipe);
        cut = cut ? cut : cut_on_default(arena, bare, body, surface);
        specimen *it = &made[person];
        it->kind = kkh_skirt_kind_of(recipe, skirt);
        it->is_open = skirt->opening > 0.0f;
        it->corners = KKH_NEW(arena, skirt_vertex, surface->index_count);
        if (cut && it->corners) {
            find_legs(body, it->legs);
            take_triangles(body, surface, cut, it);
            take_legs(body, surface, it);
        }
        kkh_human_destroy(human);
    }
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

specimen *make_specimens(kkh_arena *arena, const kkh_pack *pack, uint32_t *count, kkh_error *error)
{
    kkh_recipe_book book;
    if (kkh_recipe_book_read(arena, 0, &book, error) != KKH_OK)
        return NULL;
    kkh_human *bare = bake(pack, 0, NULL, error);
    if (!bare)
        return NULL;
    specimen *all = KKH_NEW(arena, specimen, (size_t)PEOPLE * book.count);
    kkh_status status = all ? KKH_OK : kkh_fail_memory(error);
    *count = 0;
    for (const kkh_recipe *recipe = book.recipes; status == KKH_OK && recipe < book.recipes + book.count;
         recipe++) {
        const kkh_pattern_piece *last = &recipe->pieces[recipe->piece_count - 1];
        if (last->shape != KKH_PIECE_SKIRT)
            continue;
        status = try_on_everyone(arena, pack, kkh_human_body(bare), recipe, last, all + *count, error);
        *count += PEOPLE;
    }
    kkh_human_destroy(bare);
    return status == KKH_OK ? all : NULL;
}
