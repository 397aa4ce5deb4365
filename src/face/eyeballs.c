/* Eyeballs. One texture serves every look: its iris is grey, and the vertices there carry the colour. */
#include "face/cage.h"

#include "geometry/simplify.h"
#include "image/colour.h"
#include "image/image.h"
#include "image/noise.h"
#include "look/look.h"

#include <string.h>

enum {
    TEXTURE_SIZE = 256,
    MOST_RINGS = 11
};

/* In millimetres. MakeHuman's sockets are wider than a real eye, so the ball is too, but not its iris. */
#define BALL_RADIUS 15.0f
#define IRIS_RADIUS 6.1f
#define LIMBUS_WIDTH 0.55f
#define PUPIL_RADIUS 1.85f
#define TEXTURE_RADIUS 15.5f
#define CORNEA_RISE 0.45f

static const float lid_shadow = 0.3f;      /* on the white, which would otherwise stare */
static const float iris_brightness = 0.5f; /* about the texture's mean there, in linear light */

/* Rings of vertices by their distance from the pupil's centre, along the ball. */
static const struct {
    uint32_t segments;
    uint32_t ring_count;
    float rings[MOST_RINGS];
} levels[KKH_LEVELS] = {{24, 11, {0.0f, 1.9f, 3.1f, 4.6f, 5.9f, 6.4f, 8.5f, 12.0f, 16.0f, 21.0f, 28.0f}},
                        {16, 8, {0.0f, 2.6f, 5.85f, 6.45f, 10.0f, 14.5f, 20.0f, 28.0f}},
                        {10, 6, {0.0f, 5.95f, 6.65f, 12.0f, 19.0f, 28.0f}},
                        {6, 4, {0.0f, 6.2f, 7.5f, 19.0f}}};

typedef struct eye_pair {
    kkh_face_mesh mesh; /* left, then right. A tint is the weights of the iris and of its inner ring */
    kkh_cage cages[2];
} eye_pair;

typedef struct eyes_part {
    kkh_part part;
    const eye_pair *pair;
    float iris[3];
} eyes_part;

/* From -1 to 1, with `bumps` of them to a turn around the pupil. Each `lane` is a different noise. */
static inline float radial_noise(const kkh_noise_tile *noise, float turn, float bumps, float outward,
                                 float lane)
{
    return 2.0f * kkh_noise_tile_at(noise, bumps * turn, outward + 9.0f * lane) - 1.0f;
}

/* Fibres fan out from the pupil. A frill runs round them a third of the way out, with pits behind it. */
static float iris_shade(const kkh_noise_tile *noise, float radius, float turn, float up)
{
    const float out = (radius - PUPIL_RADIUS) / (IRIS_RADIUS - PUPIL_RADIUS);
    const float wander = turn + 0.004f * radial_noise(noise, turn, 24.0f, 3.0f * radius, 1.0f);
    const float fibres = 0.30f * radial_noise(noise, wander, 90.0f, 0.5f * radius, 2.0f) +
                         0.26f * radial_noise(noise, wander, 34.0f, 0.7f * radius, 3.0f);
    const float frill = 0.36f + 0.08f * radial_noise(noise, turn, 17.0f, 0.0f, 4.0f);
    const float pits = kkh_smoothstep(0.25f, 0.8f, radial_noise(noise, wander, 26.0f, 1.1f * radius, 5.0f)) *
                       kkh_smoothstep(0.3f, 0.05f, fabsf(out - frill - 0.15f));
    float shade = 1.0f + fibres + 0.35f * kkh_smoothstep(0.12f, 0.0f, fabsf(out - frill)) - 0.5f * pits;
    shade *= 1.0f - 0.45f * up; /* light from above crosses the cornea and falls on the lower half */
    shade *= kkh_lerp(1.0f, 0.2f, kkh_smoothstep(0.68f, 0.98f, out));
    return iris_brightness * shade * kkh_lerp(0.004f, 1.0f, kkh_smoothstep(-0.04f, 0.07f, out));
}

/* How red the white is: more towards its edge, and along veins. */
static float blood_at(const kkh_noise_tile *noise, float radius, float turn)
{
    const float wander = turn + 0.012f * radial_noise(noise, turn, 14.0f, 0.7f * radius, 6.0f);
    const float veins =
        kkh_smoothstep(0.14f, 0.0f, fabsf(radial_noise(noise, wander, 30.0f, 0.1f * radius, 7.0f)));
    return kkh_smoothstep(7.0f, 15.0f, radius) * (0.6f + 0.4f * veins);
}

static kkh_vec3 white_of_eye(float blood, float y)
{
    const kkh_vec3 colour = kkh_v3_lerp(kkh_v3(0.58f, 0.52f, 0.47f), kkh_v3(0.52f, 0.27f, 0.24f), blood);
    return kkh_v3_scale(colour, kkh_lerp(1.0f, lid_shadow, kkh_smoothstep(-2.0f, 4.0f, y)));
}

static kkh_vec3 eye_colour(const kkh_noise_tile *noise, float radius, float turn, float y, float blood)
{
    const float white = kkh_smoothstep(IRIS_RADIUS - 0.2f, IRIS_RADIUS + LIMBUS_WIDTH, radius);
    const float iris = white < 1.0f ? iris_shade(noise, radius, turn, y / IRIS_RADIUS) : 0.0f;
    const kkh_vec3 grey = {iris, iris, iris};
    return white > 0.0f ? kkh_v3_lerp(grey, white_of_eye(blood, y), white * white) : grey;
}

static kkh_status build_texture(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = image ? kkh_image_create(arena, "eyes", TEXTURE_SIZE, TEXTURE_SIZE, image) : NULL;
    if (!pixels)
        return kkh_fail_memory(error);
    kkh_srgb_table table;
    kkh_srgb_table_fill(&table);
    kkh_noise_tile noise;
    kkh_noise_tile_fill(&noise, 1);
    const float step = 2.0f * TEXTURE_RADIUS / TEXTURE_SIZE;
    /* A texel's distance, angle and veins serve its mirror images in the other three quarters. */
    const int half = TEXTURE_SIZE / 2;
    for (int row = 0; row < half; row++) {
        for (int column = 0; column < half; column++) {
            const float x = ((float)column + 0.5f) * step;
            const float y = ((float)row + 0.5f) * step;
            const float radius = sqrtf(x * x + y * y);
            /* Only roughly the angle, which noise does not mind. */
            const float turn = 0.25f * y / (x + y);
            const float blood = blood_at(&noise, radius, 1.0f + turn);
            for (int up = 0; up < 2; up++) {
                uint8_t *left = pixels + 4 * (size_t)((up ? half - 1 - row : half + row) * TEXTURE_SIZE +
                                                      half - 1 - column);
                uint8_t *right = left + 4 * (size_t)(2 * column + 1);
                const float round = up ? turn : -turn, height = up ? y : -y;
                kkh_put_srgb(&table, right, eye_colour(&noise, radius, 2.0f + round, height, blood));
                if (radius < IRIS_RADIUS + LIMBUS_WIDTH)
                    kkh_put_srgb(&table, left, eye_colour(&noise, radius, 2.5f - round, height, blood));
                else
                    memcpy(left, right, 4);
            }
        }
    }
    kkh_image_finish(image);
    *item = image;
    return KKH_OK;
}

/* About the origin, looking along z. The cornea's normals curve as a real one's do, so that it gives a small
 * highlight near the pupil, while its surface stays low enough for the lids to pass over it. */
static kkh_face_mesh_vertex ball_corner(float distance, float around)
{
    const kkh_vec3 outward = {kkh_cos(around), kkh_sin(around), 0.0f};
    const float angle = distance / BALL_RADIUS;
    const float cornea = kkh_smoothstep(IRIS_RADIUS + 1.5f, 0.0f, distance);
    const float lean = distance < IRIS_RADIUS ? 0.5f * distance / (distance + 2.6f) + 0.095f * distance
                                              : kkh_max(angle, 0.6f);
    const float on_texture = 0.5f * kkh_min(distance / TEXTURE_RADIUS, 0.98f);
    return (kkh_face_mesh_vertex){
        .position =
            kkh_v3_scale(kkh_v3_add_scaled(kkh_v3(0.0f, 0.0f, kkh_cos(angle)), outward, kkh_sin(angle)),
                         BALL_RADIUS + CORNEA_RISE * (cornea - 1.0f)),
        .normal = kkh_v3_add_scaled(kkh_v3(0.0f, 0.0f, kkh_cos(lean)), outward, kkh_sin(lean)),
        .uv = {0.5f + on_texture * outward.x, 0.5f - on_texture * outward.y},
        .tint = {distance < IRIS_RADIUS + 0.2f ? 1.0f : 0.0f, kkh_smoothstep(4.4f, 2.2f, distance), 0.0f}};
}

static void add_ball(const kkh_face_request *request, size_t side, eye_pair *pair)
{
    const kkh_body *body = request->survey->body;
    kkh_cage *cage = &pair->cages[side];
    kkh_cage_find(request->survey, side ? "helper-r-eye" : "helper-l-eye", cage);
    const uint32_t joint = kkh_rig_find_joint(body->rig, side ? "eye.R" : "eye.L");
    /* The lids open a little below the ball's centre and to its outer side. */
    const kkh_quat gaze = kkh_quat_between(kkh_v3(0.0f, 0.0f, 1.0f),
                                           kkh_v3_unit(kkh_v3(side ? -0.045f : 0.045f, -0.04f, 1.0f)));
    const uint32_t segments = levels[request->level].segments;
    for (uint32_t ring = 0; ring < levels[request->level].ring_count; ring++) {
        for (uint32_t segment = 0; segment <= segments; segment++) {
            kkh_face_mesh_vertex corner =
                ball_corner(levels[request->level].rings[ring],
                            2.0f * KKH_PI * (float)(segment % segments) / (float)segments);
            corner.position = kkh_v3_add(cage->centre, kkh_quat_rotate(gaze, corner.position));
            corner.normal = kkh_quat_rotate(gaze, corner.normal);
            kkh_face_mesh_add(&pair->mesh, body, joint == KKH_NONE ? 0 : joint, corner);
        }
    }
    kkh_face_mesh_sheet(&pair->mesh, levels[request->level].ring_count, segments + 1, true);
}

static kkh_status build_pair(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_face_request *request = context;
    eye_pair *pair = KKH_NEW(arena, eye_pair, 1);
    if (!pair ||
        !kkh_face_mesh_start(arena, 2 * MOST_RINGS * (levels[request->level].segments + 1), &pair->mesh))
        return kkh_fail_memory(error);
    add_ball(request, 0, pair);
    add_ball(request, 1, pair);
    *item = pair;
    return KKH_OK;
}

/* Targets also turn the helpers, by up to 6 degrees. Followed, that would make people squint. */
static void keep_only_size(kkh_affine *map)
{
    const kkh_vec3 squares = kkh_v3_add(kkh_v3_add(kkh_tinted(map->x, map->x), kkh_tinted(map->y, map->y)),
                                        kkh_tinted(map->z, map->z));
    map->x = kkh_v3(sqrtf(squares.x), 0.0f, 0.0f);
    map->y = kkh_v3(0.0f, sqrtf(squares.y), 0.0f);
    map->z = kkh_v3(0.0f, 0.0f, sqrtf(squares.z));
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const eye_pair *pair = ((eyes_part *)part)->pair;
    const uint32_t count = part->vertex_count / 2;
    for (uint32_t side = 0; side < 2; side++) {
        if (!kkh_cage_has_moved(&pair->cages[side], wearer))
            continue;
        kkh_affine map = kkh_cage_fit(&pair->cages[side], wearer);
        keep_only_size(&map);
        kkh_cage_carry(&pair->cages[side], wearer->kernel, &map, &pair->mesh, side * count, count, shape);
    }
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    (void)wearer;
    eyes_part *eyes = (eyes_part *)part;
    if (!paint->first && kkh_v3_distance(kkh_v3_at(eyes->iris, 0), kkh_v3_at(kkh_look_iris(look), 0)) == 0.0f)
        return;
    memcpy(eyes->iris, kkh_look_iris(look), sizeof eyes->iris);
    const kkh_vec3 outer = kkh_v3_scale(kkh_linear_colour(kkh_look_iris(look)), 0.85f / iris_brightness);
    /* Most irises have more amber near the pupil. */
    const kkh_vec3 inner =
        kkh_v3_lerp(outer, kkh_v3_scale(kkh_v3(1.7f, 0.9f, 0.3f), kkh_luminance(outer)), 0.35f);
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const kkh_vec3 weights = eyes->pair->mesh.tints[vertex];
        if (weights.x > 0.0f)
            kkh_put_rgb(paint->colours + 4 * vertex, kkh_v3_lerp(outer, inner, weights.y));
    }
    paint->changes->colours_changed = true;
}

kkh_status kkh_add_eyes(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_parts *parts,
                        kkh_error *error)
{
    const void *pair = NULL;
    const void *texture = NULL;
    KKH_TRY(kkh_face_cached(wearer, survey, build_pair, &pair, error));
    KKH_TRY(kkh_cache_get(wearer->cache, build_texture, "", NULL, &texture, error));
    eyes_part eyes = {.pair = pair};
    eyes.part = kkh_face_mesh_part(&eyes.pair->mesh, "eyes", 0.08f);
    eyes.part.material.colour_image = texture;
    eyes.part.fit = fit;
    eyes.part.paint = paint;
    return kkh_face_add(parts, &eyes, sizeof eyes, error);
}
