#include "inspection.h"

#include "geometry/aabb_tree.h"
#include "image/png_read.h"
#include "support/people.h"

#include <stdlib.h>
#include <string.h>

#define FAR 1.5f /* metres */
#define SHORTEST_TRUNK 0.12f
#define THINNEST_SLICE 0.05f /* sliders can crush a waist or a thigh until it has no inside either */
#define SLICE_HEIGHT 0.04f

enum {
    SLICES = 128,
    FIRST_HELPER = 13380 /* of MakeHuman's mesh; the skin comes before */
};

typedef struct landmarks {
    kkh_vec3 neck, shoulder;
    kkh_vec3 hip, knee;
} landmarks;

/* Which skin the rule covers is read off the default person, whose bare vertices every bake shares. Sliders
 * at their ends can hang a belly over the thighs, so heights on the person in hand would not tell. */
typedef struct chart {
    const kkh_body *body;
    landmarks marks;
    kkh_vec3 nipples[2];
    bool is_limb[256]; /* for each joint: of an arm or the head */
} chart;

typedef struct inspector {
    const kkh_body *body;
    const chart *chart;
    bool minor;
    landmarks marks;
    kkh_box slices[SLICES];
    uint32_t *corners;
    const kkh_surface **surfaces; /* of each triangle in `corners` */
    kkh_aabb_tree opaque;
} inspector;

static kkh_vec3 joint_position(const kkh_rig *rig, const char *name)
{
    const float *matrix = rig->inverse_bind + 16 * (size_t)kkh_rig_find_joint(rig, name);
    const kkh_vec3 shift = kkh_v3_at(matrix + 12, 0);
    return kkh_v3(-kkh_v3_dot(kkh_v3_at(matrix, 0), shift), -kkh_v3_dot(kkh_v3_at(matrix + 4, 0), shift),
                  -kkh_v3_dot(kkh_v3_at(matrix + 8, 0), shift));
}

static landmarks find_landmarks(const kkh_rig *rig)
{
    return (landmarks){joint_position(rig, "neck01"), joint_position(rig, "upperarm01.L"),
                       joint_position(rig, "upperleg01.L"), joint_position(rig, "lowerleg01.L")};
}

static const chart *default_chart(void)
{
    static chart made;
    static kkh_human *human;
    if (human)
        return &made;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    human = must_bake(look, (kkh_bake_options){.flags = BARE});
    kkh_look_destroy(look);
    const kkh_body *body = made.body = kkh_human_body(human);
    const kkh_rig *rig = body->rig;
    made.marks = find_landmarks(rig);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        made.is_limb[joint] = strncmp(rig->names[joint], "upperarm01", 10) == 0 ||
                              strcmp(rig->names[joint], "neck01") == 0 ||
                              (rig->parents[joint] != KKH_NONE && made.is_limb[rig->parents[joint]]);
    const kkh_region *region = kkh_body_find_region(body, "nipples");
    for (uint32_t at = 0; at < region->count; at++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, region->vertices[at]);
        if (region->values[at] > 0.9f)
            made.nipples[place.x > 0.0f] = place;
    }
    return &made;
}

static bool is_limb(const inspector *work, size_t vertex)
{
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
        if (work->chart->is_limb[work->body->joints[slot]] && work->body->weights[slot] > 0.3f)
            return true;
    return false;
}

/* `place` is on the default person. `vertex` is at or near it, and its weights tell the trunk from the arms.
 */
static bool must_be_covered(const inspector *work, kkh_vec3 place, uint32_t vertex)
{
    const chart *known = work->chart;
    const float hip = known->marks.hip.y;
    if (is_limb(work, vertex))
        return false;
    if (work->minor) /* a crew neck dips 3 cm below the shoulder joints */
        return place.y <
                   known->marks.shoulder.y - (fabsf(place.x) < 0.08f && place.z > 0.0f ? 0.03f : 0.0f) &&
               place.y > 0.5f * (hip + known->marks.knee.y);
    return kkh_v3_distance(place, known->nipples[place.x > 0.0f]) < 0.012f ||
           (fabsf(place.x) < 0.05f && place.y < hip - 0.02f && place.y > hip - 0.07f);
}

static bool is_skin(const kkh_surface *surface)
{
    return strcmp(surface->name, "skin") == 0;
}

static uint32_t list_opaque(inspector *work)
{
    const kkh_body *body = work->body;
    uint32_t count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        for (uint32_t at = 0; surface->material->alpha_mode == KKH_ALPHA_OPAQUE && at < surface->index_count;
             at += 3) {
            const uint32_t *corners = body->indices + surface->first_index + at;
            const kkh_box box = kkh_box_of(body->positions, corners, 3);
            /* The face only costs time. The feet stay, or a line of sight could run up inside a leg. */
            if (is_skin(surface) && box.low.y > work->marks.neck.y + 0.08f)
                continue;
            memcpy(work->corners + 3 * (size_t)count, corners, 3 * sizeof *corners);
            work->surfaces[count++] = surface;
        }
    }
    return count;
}

/* The trunk and each thigh are cut into slices on the default person. */
static size_t slice_of(const inspector *work, uint32_t vertex)
{
    const kkh_vec3 place = kkh_v3_at(work->chart->body->positions, vertex);
    const bool on_leg = place.y < work->chart->marks.hip.y - 0.1f;
    return 2 * (size_t)(place.y / SLICE_HEIGHT) + (on_leg && place.x > 0.0f ? 1 : 0);
}

static void measure_slices(inspector *work)
{
    for (size_t at = 0; at < SLICES; at++)
        work->slices[at] = KKH_BOX_EMPTY;
    for (uint32_t vertex = 0; vertex < work->chart->body->vertex_count; vertex++)
        if (work->body->source_vertex[vertex] < FIRST_HELPER && !is_limb(work, vertex))
            kkh_box_add(&work->slices[slice_of(work, vertex)], kkh_v3_at(work->body->positions, vertex));
}

static bool is_cloth(void *context, const kkh_hit *hit)
{
    return !is_skin(((const inspector *)context)->surfaces[hit->item]);
}

/* Looks from outside, through a vertex of the skin, at the middle of its slice. A thin limb's cloth may lie
 * beyond that, but then it is still seen from its outside. */
static kkh_hit look_in(const inspector *work, uint32_t vertex)
{
    const size_t crotch = 2 * (size_t)((work->chart->marks.hip.y - 0.1f) / SLICE_HEIGHT);
    size_t slice = slice_of(work, vertex);
    if (slice >= crotch && slice < crotch + 4) /* the middle of these lies between the legs */
        slice = crotch + 4;
    const kkh_vec3 core = kkh_box_centre(work->slices[slice]);
    const kkh_vec3 inward = kkh_v3_unit(kkh_v3_sub(core, kkh_v3_at(work->body->positions, vertex)));
    kkh_hit hit = kkh_raycast(&work->opaque, kkh_v3_add_scaled(core, inward, -FAR), inward, 2.0f * FAR, NULL);
    if (hit.distance > FAR && !hit.front)
        hit.item = KKH_NONE;
    return hit;
}

static kkh_vec3 to_lab(kkh_vec3 rgb)
{
    const float xyz[3] = {(0.4124f * rgb.x + 0.3576f * rgb.y + 0.1805f * rgb.z) / 0.9505f,
                          0.2126f * rgb.x + 0.7152f * rgb.y + 0.0722f * rgb.z,
                          (0.0193f * rgb.x + 0.1192f * rgb.y + 0.9505f * rgb.z) / 1.089f};
    float f[3];
    for (size_t at = 0; at < 3; at++)
        f[at] = xyz[at] > 0.008856f ? cbrtf(xyz[at]) : 7.787f * xyz[at] + 0.1379f;
    return kkh_v3(116.0f * f[1] - 16.0f, 500.0f * (f[0] - f[1]), 200.0f * (f[1] - f[2]));
}

/* Files are told apart by their size and name, and stay decoded for the rest of the program. */
static const kkh_image *pixels_of(const kkh_image *image)
{
    static struct {
        char name[64];
        size_t size;
        kkh_image pixels;
    } known[32];
    static kkh_arena arena;
    if (!image->mime_type)
        return image;
    size_t at = 0;
    while (known[at].size != 0 && (known[at].size != image->size || strcmp(known[at].name, image->name) != 0))
        assert_true(++at < KKH_COUNT_OF(known));
    if (known[at].size == 0) {
        assert_int_equal(kkh_png_read(&arena, (kkh_bytes){image->data, image->size}, &known[at].pixels, NULL),
                         KKH_OK);
        known[at].size = image->size;
        strncpy(known[at].name, image->name, sizeof known[at].name - 1);
    }
    return &known[at].pixels;
}

static kkh_vec3 colour_at(const inspector *work, const kkh_hit *hit)
{
    const kkh_material *material = work->surfaces[hit->item]->material;
    const uint32_t *corners = work->corners + 3 * (size_t)hit->item;
    float uv[2] = {0.0f}, colour[3] = {0.0f};
    for (size_t corner = 0; corner < 3; corner++) {
        for (size_t at = 0; at < 2; at++)
            uv[at] += hit->weights[corner] * work->body->uvs[2 * (size_t)corners[corner] + at];
        for (size_t at = 0; at < 3; at++)
            colour[at] +=
                hit->weights[corner] * work->body->colours[4 * (size_t)corners[corner] + at] / 255.0f;
    }
    for (size_t at = 0; at < 3; at++) {
        if (material->colour_image) {
            const kkh_image *image = pixels_of(material->colour_image);
            const size_t x = (size_t)((uv[0] - floorf(uv[0])) * (float)image->width) % image->width;
            const size_t y = (size_t)((uv[1] - floorf(uv[1])) * (float)image->height) % image->height;
            colour[at] *= kkh_srgb_to_linear(image->data[4 * (y * image->width + x) + at] / 255.0f);
        }
        colour[at] = colour[at] * material->colour[at] + material->emissive[at];
    }
    return kkh_v3_at(colour, 0);
}

/* A bake keeps the vertices of hidden skin, so they show where the body is. */
static void find_holes(const inspector *work, const float skin[3], findings *found)
{
    const kkh_body *body = work->body;
    const kkh_vec3 skin_lab =
        to_lab(kkh_v3(kkh_srgb_to_linear(skin[0]), kkh_srgb_to_linear(skin[1]), kkh_srgb_to_linear(skin[2])));
    const kkh_body *charted = work->chart->body;
    for (uint32_t vertex = 0; vertex < charted->vertex_count; vertex++) {
        if (body->source_vertex[vertex] >= FIRST_HELPER ||
            !must_be_covered(work, kkh_v3_at(charted->positions, vertex), vertex))
            continue;
        const kkh_hit hit = look_in(work, vertex);
        found->points++;
        const kkh_vec3 size = kkh_box_size(work->slices[slice_of(work, vertex)]);
        if (hit.item == KKH_NONE)
            found->holes += kkh_min(size.x, size.z) > THINNEST_SLICE ? 1 : 0;
        else if (work->minor && !is_skin(work->surfaces[hit.item]) &&
                 kkh_v3_distance(to_lab(colour_at(work, &hit)), skin_lab) < 10.0f)
            found->skin_coloured++;
    }
}

/* Where a drawn vertex of skin is on the default person. A body mesh's goes by the nearest bare vertex. */
static kkh_vec3 charted_place(const inspector *work, const kkh_aabb_tree *bare, uint32_t vertex)
{
    const kkh_body *charted = work->chart->body;
    if (vertex >= charted->vertex_count)
        vertex = kkh_nearest(bare, kkh_v3_at(work->body->positions, vertex), INFINITY, NULL).item;
    return kkh_v3_at(charted->positions, vertex);
}

static void find_bare_skin(inspector *work, const kkh_aabb_tree *bare, const uint32_t *corners,
                           findings *found)
{
    static const float samples[][3] = {
        {0.9f, 0.05f, 0.05f}, {0.05f, 0.9f, 0.05f}, {0.05f, 0.05f, 0.9f}, {0.34f, 0.33f, 0.33f}};
    const kkh_vec3 places[3] = {charted_place(work, bare, corners[0]), charted_place(work, bare, corners[1]),
                                charted_place(work, bare, corners[2])};
    for (size_t at = 0; at < KKH_COUNT_OF(samples); at++) {
        kkh_vec3 charted = {0}, place = {0}, normal = {0};
        for (size_t corner = 0; corner < 3; corner++) {
            const float weight = samples[at][corner];
            charted = kkh_v3_add_scaled(charted, places[corner], weight);
            place = kkh_v3_add_scaled(place, kkh_v3_at(work->body->positions, corners[corner]), weight);
            normal = kkh_v3_add_scaled(normal, kkh_v3_at(work->body->normals, corners[corner]), weight);
        }
        if (must_be_covered(work, charted, corners[at % 3]) &&
            kkh_raycast(&work->opaque, place, kkh_v3_unit(normal), FAR, &(kkh_hit_filter){is_cloth, work})
                    .item == KKH_NONE)
            found->bare++;
    }
}

findings inspect(const kkh_body *body, bool minor, const float skin[3])
{
    kkh_arena arena = kkh_arena_make(NULL);
    inspector work = {.body = body,
                      .minor = minor,
                      .chart = default_chart(),
                      .marks = find_landmarks(body->rig),
                      .corners = KKH_NEW(&arena, uint32_t, body->index_count),
                      .surfaces = KKH_NEW(&arena, const kkh_surface *, body->index_count / 3)};
    const uint32_t count = list_opaque(&work);
    assert_true(kkh_aabb_tree_of_triangles(&arena, body->positions, work.corners, count, &work.opaque));
    kkh_aabb_tree bare = {0};
    measure_slices(&work);
    findings found = {0};
    find_holes(&work, skin, &found);
    /* Sliders that shorten a baby's trunk can fold it through itself, and then it has no inside to see into.
     */
    if (work.marks.shoulder.y - work.marks.hip.y < SHORTEST_TRUNK)
        found.holes = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const uint32_t *indices = body->indices + surface->first_index;
        if (is_skin(surface) && indices[0] >= work.chart->body->vertex_count)
            assert_true(kkh_aabb_tree_of_points(&arena, body->positions, NULL, work.chart->body->vertex_count,
                                                &bare));
        for (uint32_t at = 0; is_skin(surface) && at < surface->index_count; at += 3)
            find_bare_skin(&work, &bare, indices + at, &found);
    }
    kkh_arena_release(&arena);
    return found;
}
