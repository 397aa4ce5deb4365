#include "plaza.h"

#include <cglm/cglm.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PEOPLE = 7, /* the player is the first */
    IDLE = 0,
    WALK = 1
};

#define PERSONAL_SPACE 0.6f
#define PLAZA_RADIUS 2.6f

typedef struct place {
    float x, z, heading;
    float circle; /* the radius of their stroll around the middle, anticlockwise if positive; 0 stands */
} place;

static const place places[PEOPLE] = {{-0.9f, 1.1f, 0.9f, 1.4f},   {-0.42f, 0.0f, 1.0f, 0.0f},
                                     {0.42f, 0.05f, -1.0f, 0.0f}, {1.6f, 1.5f, -0.8f, -2.2f},
                                     {-2.6f, -1.3f, 1.2f, 0.0f},  {-1.9f, -2.1f, -0.2f, 0.0f},
                                     {2.5f, -1.7f, -0.7f, 0.0f}};

typedef struct person {
    kkh_human *human;
    kkh_motion *motions[2];
    kkh_transform *poses[2];
    float *skinning;
    float world[16];
    place at;
    float time;
    float pace; /* from 0, standing, to 1, walking */
} person;

struct demo_plaza {
    person people[PEOPLE];
    viewer_figure *figures[PEOPLE];
    kkh_hair *hair; /* the player's, if they have any */
    float *hair_vertices;
};

static kkh_status out_of_memory(kkh_error *error)
{
    *error = (kkh_error){KKH_ERROR_MEMORY, "out of memory"};
    return error->code;
}

/* Another player's machine would make the code, and the server would pass it on. */
static kkh_human *bake_stranger(const kkh_pack *pack, uint64_t seed, kkh_error *error)
{
    const kkh_bake_options options = {sizeof options, .skeleton = KKH_SKELETON_UAL, .lod = 1};
    char code[KKH_LOOK_CODE_SIZE];
    kkh_look *theirs = kkh_look_create(pack, error);
    kkh_look *ours = theirs ? kkh_look_create(pack, error) : NULL;
    kkh_human *human = NULL;
    if (ours && kkh_look_randomise(theirs, seed, NULL, error) == KKH_OK &&
        kkh_look_to_code(theirs, code, sizeof code, error) == KKH_OK &&
        kkh_look_from_code(ours, code, error) == KKH_OK)
        human = kkh_bake(ours, &options, error);
    kkh_look_destroy(theirs);
    kkh_look_destroy(ours);
    return human;
}

static kkh_status bind_motions(person *who, const kkh_clips *clips, kkh_error *error)
{
    static const char *const names[] = {[IDLE] = "idle", [WALK] = "walk"};
    const kkh_body *body = kkh_human_body(who->human);
    for (int clip = IDLE; clip <= WALK; clip++) {
        who->motions[clip] = kkh_motion_bind(clips, kkh_clips_find(clips, names[clip]), body, NULL, error);
        if (!who->motions[clip])
            return error->code;
        who->poses[clip] = calloc(body->rig->joint_count, sizeof(kkh_transform));
    }
    who->skinning = calloc(body->rig->joint_count, 16 * sizeof(float));
    return who->poses[IDLE] && who->poses[WALK] && who->skinning ? KKH_OK : out_of_memory(error);
}

static kkh_status populate(demo_plaza *plaza, viewer_studio *viewer, const kkh_pack *pack,
                           const kkh_clips *clips, uint64_t seed, kkh_error *error)
{
    for (size_t index = 0; index < PEOPLE; index++) {
        person *who = &plaza->people[index];
        if (index > 0)
            who->human = bake_stranger(pack, seed + index, error);
        if (!who->human || bind_motions(who, clips, error) != KKH_OK)
            return error->code;
        who->at = places[index];
        who->time = 1.3f * (float)index;
        plaza->figures[index] = viewer_figure_create(viewer, kkh_human_body(who->human), error);
        if (!plaza->figures[index])
            return error->code;
    }
    plaza->hair = kkh_hair_create(plaza->people[0].human, NULL, NULL);
    if (plaza->hair)
        plaza->hair_vertices = calloc(kkh_hair_vertices(plaza->hair).count, 6 * sizeof(float));
    return !plaza->hair || plaza->hair_vertices ? KKH_OK : out_of_memory(error);
}

demo_plaza *demo_plaza_create(viewer_studio *viewer, const kkh_pack *pack, kkh_human *player, uint64_t seed,
                              kkh_error *error)
{
    demo_plaza *plaza = calloc(1, sizeof *plaza);
    if (!plaza) {
        kkh_human_destroy(player);
        (void)out_of_memory(error);
        return NULL;
    }
    plaza->people[0].human = player;
    kkh_clips *clips = kkh_clips_builtin(NULL, error);
    if (!clips || populate(plaza, viewer, pack, clips, seed, error) != KKH_OK) {
        demo_plaza_destroy(plaza);
        plaza = NULL;
    }
    kkh_clips_destroy(clips);
    return plaza;
}

void demo_plaza_destroy(demo_plaza *plaza)
{
    for (size_t index = 0; plaza && index < PEOPLE; index++) {
        person *who = &plaza->people[index];
        viewer_figure_destroy(plaza->figures[index]);
        for (int clip = IDLE; clip <= WALK; clip++) {
            kkh_motion_destroy(who->motions[clip]);
            free(who->poses[clip]);
        }
        free(who->skinning);
        kkh_human_destroy(who->human);
    }
    if (plaza) {
        kkh_hair_destroy(plaza->hair);
        free(plaza->hair_vertices);
    }
    free(plaza);
}

/* Along the circle, and back to it if they have strayed. */
static void stroll(const place *at, float way[2])
{
    const float radius = fmaxf(hypotf(at->x, at->z), 0.01f);
    const float along = at->circle > 0.0f ? 1.0f : -1.0f;
    const float outwards = 2.0f * (fabsf(at->circle) - radius) - 0.15f;
    way[0] = (along * at->z + outwards * at->x) / radius;
    way[1] = (-along * at->x + outwards * at->z) / radius;
}

static void walk(person *who, const float way[2], float seconds)
{
    const float ease = 1.0f - expf(-7.0f * seconds);
    const bool walking = hypotf(way[0], way[1]) > 0.3f;
    place *at = &who->at;
    who->pace += ((walking ? 1.0f : 0.0f) - who->pace) * ease;
    if (walking)
        at->heading += remainderf(atan2f(way[0], way[1]) - at->heading, 2.0f * GLM_PIf) * ease;
    const float step = kkh_motion_describe(who->motions[WALK])->ground_speed * who->pace * seconds;
    at->x += sinf(at->heading) * step;
    at->z += cosf(at->heading) * step;
}

static void keep_clear(demo_plaza *plaza)
{
    place *player = &plaza->people[0].at;
    for (size_t index = 1; index < PEOPLE; index++) {
        const place *other = &plaza->people[index].at;
        const float gap = fmaxf(hypotf(player->x - other->x, player->z - other->z), 0.01f);
        const float push = fmaxf(PERSONAL_SPACE - gap, 0.0f) / gap;
        player->x += (player->x - other->x) * push;
        player->z += (player->z - other->z) * push;
    }
    const float inside = PLAZA_RADIUS / fmaxf(hypotf(player->x, player->z), PLAZA_RADIUS);
    player->x *= inside;
    player->z *= inside;
}

static void pose(person *who, viewer_figure *figure, float seconds)
{
    const kkh_rig *rig = kkh_human_body(who->human)->rig;
    who->time += seconds;
    for (int clip = IDLE; clip <= WALK; clip++)
        (void)kkh_motion_sample(who->motions[clip], rig, who->time, KKH_PLAY_LOOP, who->poses[clip], NULL);
    kkh_pose_blend(rig, who->poses[IDLE], who->poses[WALK], who->pace, NULL);
    kkh_pose_skinning_matrices(rig, who->poses[IDLE], who->skinning);
    mat4 world;
    glm_translate_make(world, (vec3){who->at.x, 0.0f, who->at.z});
    glm_rotate_y(world, who->at.heading, world);
    memcpy(who->world, world, sizeof who->world);
    viewer_figure_pose(figure, who->skinning);
    viewer_figure_place(figure, who->world);
}

static void swing_hair(demo_plaza *plaza, float seconds)
{
    const person *player = &plaza->people[0];
    const kkh_hair_frame frame = {sizeof frame, .seconds = seconds, .skinning = player->skinning,
                                  .world = player->world};
    if (!plaza->hair || kkh_hair_step(plaza->hair, &frame, NULL) != KKH_OK)
        return;
    const kkh_range range = kkh_hair_vertices(plaza->hair);
    float *normals = plaza->hair_vertices + 3 * (size_t)range.count;
    kkh_hair_write_vertices(plaza->hair, plaza->hair_vertices, normals, 0);
    (void)viewer_figure_replace(plaza->figures[0], range, plaza->hair_vertices, normals, false);
}

viewer_scene demo_plaza_step(demo_plaza *plaza, const float steering[2], float seconds, float aspect)
{
    place *player = &plaza->people[0].at;
    if (hypotf(steering[0], steering[1]) > 0.3f)
        player->circle = 0.0f;
    for (size_t index = 0; index < PEOPLE; index++) {
        person *who = &plaza->people[index];
        float way[2] = {index == 0 ? steering[0] : 0.0f, index == 0 ? steering[1] : 0.0f};
        if (who->at.circle != 0.0f)
            stroll(&who->at, way);
        walk(who, way, seconds);
    }
    keep_clear(plaza);
    for (size_t index = 0; index < PEOPLE; index++)
        pose(&plaza->people[index], plaza->figures[index], seconds);
    swing_hair(plaza, seconds);
    const float follow = aspect < 1.0f ? 1.0f : 0.5f;
    return (viewer_scene){.camera = {.target = {follow * player->x, 0.75f, 0.7f * player->z},
                                     .distance = 6.2f,
                                     .pitch = 0.2f,
                                     .field_of_view = aspect < 1.0f ? 0.75f : 0.55f},
                          .figures = plaza->figures,
                          .figure_count = PEOPLE};
}
