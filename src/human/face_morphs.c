/* Sparse morph targets from the poses of one face. */
#include "human/face_poser.h"

enum {
    SMOOTHING_PASSES = 6
};

static const float least_offset = 2e-5f; /* metres; smaller ones are left out */

/* Sums of the bare triangles' normals at each of the pack's vertices. Skin slides more than it turns, so its
 * normals come from its triangles and not from its bones. */
typedef struct normal_sums {
    kkh_vec3 *at_rest;
    kkh_vec3 *changes;
    float *counts; /* of the skin's triangles at each; `changes` and this also serve the smoothing */
} normal_sums;

static kkh_vec3 normal_of(kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    return kkh_v3_cross(kkh_v3_sub(b, a), kkh_v3_sub(c, a));
}

static kkh_vec3 rest_normal(const kkh_body *bare, const uint32_t *corners)
{
    return normal_of(kkh_v3_at(bare->positions, corners[0]), kkh_v3_at(bare->positions, corners[1]),
                     kkh_v3_at(bare->positions, corners[2]));
}

static void add_at_corners(const kkh_body *bare, const uint32_t *corners, kkh_vec3 value, kkh_vec3 *sums)
{
    for (size_t corner = 0; corner < 3; corner++)
        sums[bare->source_vertex[corners[corner]]] =
            kkh_v3_add(sums[bare->source_vertex[corners[corner]]], value);
}

static bool is_moved(const kkh_face_poser *poser, uint32_t place)
{
    return place != KKH_NONE && kkh_v3_dot(poser->vertices[place].offset, poser->vertices[place].offset) >
                                    least_offset * least_offset;
}

static bool any_moved(const kkh_face_poser *poser, const uint32_t *corners)
{
    return is_moved(poser, poser->place_of[corners[0]]) || is_moved(poser, poser->place_of[corners[1]]) ||
           is_moved(poser, poser->place_of[corners[2]]);
}

static void clear_changes(const kkh_face_poser *poser, const normal_sums *sums)
{
    for (uint32_t place = 0; place < poser->bare_count; place++)
        sums->changes[poser->bare->body.source_vertex[poser->vertices[place].vertex]] =
            kkh_v3(0.0f, 0.0f, 0.0f);
}

/* Few bones and four weights leave lumps on the cheeks and chin, so each offset below the eyes takes the mean
 * of its triangles'. Lids, lashes and brows stay as their bones put them, and so do `spared_rings` of the
 * lips. */
static void smooth_lower_face(kkh_face_poser *poser, const normal_sums *sums, float spared_rings)
{
    const kkh_body *bare = &poser->bare->body;
    const kkh_vec3 eye = poser->bare->rig.frames[poser->eyes[0]].origin;
    const float top = eye.y - 0.4f * kkh_v3_distance(eye, poser->bare->rig.frames[poser->eyes[1]].origin);
    clear_changes(poser, sums);
    for (const uint32_t *corners = poser->indices; corners < poser->indices + poser->skin_index_count;
         corners += 3) {
        if (!any_moved(poser, corners))
            continue;
        kkh_vec3 total = {0.0f, 0.0f, 0.0f};
        for (size_t corner = 0; corner < 3; corner++)
            if (poser->place_of[corners[corner]] != KKH_NONE)
                total = kkh_v3_add(total, poser->vertices[poser->place_of[corners[corner]]].offset);
        add_at_corners(bare, corners, total, sums->changes);
    }
    for (kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->bare_count; each++) {
        const uint32_t source = bare->source_vertex[each->vertex];
        if (each->is_skin && each->position.y < top)
            each->offset = kkh_v3_lerp(
                each->offset, kkh_v3_scale(sums->changes[source], 1.0f / (3.0f * sums->counts[source])),
                kkh_smoothstep(spared_rings, spared_rings + 4.0f, poser->survey->sites[source].lip_ring));
    }
}

static void turn_bare_normals(kkh_face_poser *poser, const normal_sums *sums)
{
    const kkh_body *bare = &poser->bare->body;
    clear_changes(poser, sums);
    for (const uint32_t *corners = poser->indices; corners < poser->indices + poser->index_count;
         corners += 3) {
        if (!any_moved(poser, corners))
            continue;
        const kkh_vec3 posed = normal_of(kkh_face_posed(poser, corners[0]), kkh_face_posed(poser, corners[1]),
                                         kkh_face_posed(poser, corners[2]));
        add_at_corners(bare, corners, kkh_v3_sub(posed, rest_normal(bare, corners)), sums->changes);
    }
    for (uint32_t place = 0; place < poser->bare_count; place++) {
        const uint32_t source = bare->source_vertex[poser->vertices[place].vertex];
        if (is_moved(poser, place))
            poser->vertices[place].normal_offset =
                kkh_v3_sub(kkh_v3_unit(kkh_v3_add(sums->at_rest[source], sums->changes[source])),
                           kkh_v3_unit(sums->at_rest[source]));
    }
}

static kkh_morph keep_morph(kkh_arena *arena, const kkh_face_poser *poser, const char *name)
{
    size_t count = 0;
    for (uint32_t place = 0; place < poser->count; place++)
        count += is_moved(poser, place) ? 1 : 0;
    uint32_t *vertices = KKH_NEW_RAW(arena, uint32_t, count);
    float *offsets = KKH_NEW_RAW(arena, float, 6 * count);
    kkh_morph morph = {name, 0, vertices, offsets, offsets ? offsets + 3 * count : NULL};
    for (uint32_t place = 0; vertices && offsets && place < poser->count; place++) {
        if (!is_moved(poser, place))
            continue;
        vertices[morph.count] = poser->vertices[place].vertex;
        kkh_v3_put(offsets, morph.count, poser->vertices[place].offset);
        kkh_v3_put(offsets, count + morph.count++, poser->vertices[place].normal_offset);
    }
    return morph;
}

static kkh_status make_morphs(kkh_arena *scratch, const kkh_human *human, kkh_attire *attire,
                              kkh_error *error)
{
    kkh_face_poser poser;
    const kkh_face_shape *shapes = NULL;
    KKH_TRY(kkh_face_poser_start(scratch, human, attire, &poser, error));
    KKH_TRY(kkh_face_shapes_get(poser.units, &shapes, error));
    kkh_morph *morphs = KKH_NEW(&attire->arena, kkh_morph, KKH_FACE_SHAPES);
    normal_sums sums;
    sums.at_rest = KKH_NEW(scratch, kkh_vec3, human->look.pack->info.vertex_count);
    sums.changes = KKH_NEW(scratch, kkh_vec3, human->look.pack->info.vertex_count);
    sums.counts = KKH_NEW(scratch, float, human->look.pack->info.vertex_count);
    if (!morphs || scratch->failed)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < poser.skin_index_count; at++)
        sums.counts[human->bare->body.source_vertex[poser.indices[at]]] += 1.0f;
    for (const uint32_t *corners = poser.indices; corners < poser.indices + poser.index_count; corners += 3)
        add_at_corners(&human->bare->body, corners, rest_normal(&human->bare->body, corners), sums.at_rest);

    for (size_t shape = 0; shape < KKH_FACE_SHAPES; shape++) {
        kkh_face_pose(&poser, &shapes[shape]);
        for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
            smooth_lower_face(&poser, &sums, pass < 2 ? -4.0f : 5.0f);
        turn_bare_normals(&poser, &sums);
        morphs[shape] = keep_morph(&attire->arena, &poser, shapes[shape].name);
    }
    attire->body.morph_count = KKH_FACE_SHAPES;
    attire->body.morphs = morphs;
    return attire->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_attire_face_morphs(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    if (!human->bare)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "face shapes need a body that is baked from a look");
    kkh_arena scratch = kkh_arena_make(&attire->arena.allocator);
    const kkh_status status = make_morphs(&scratch, human, attire, error);
    kkh_arena_release(&scratch);
    return status;
}
