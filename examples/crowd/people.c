#include "people.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum {
    UPLOAD_BYTES_PER_FRAME = 2000000, /* a frame stops taking people once it has sent so many */
    MOST_JOINTS = 75,                 /* of any of the budgets */
    LANES = 24,
    NO_LEVEL = CROWD_LEVELS
};

#define INNER_LANE 4.0f /* metres from the middle */
#define LANE_WIDTH 0.9f
#define SHADOW_DISTANCE 22.0f

/* A person gets a level inside its distance, and keeps it until a tenth further off. */
static const float level_distances[CROWD_LEVELS] = {5.0f, 11.0f, 22.0f, INFINITY};

typedef struct person {
    const kkh_body *body; /* what the figure keeps of it */
    kkh_motion *motion;
    viewer_figure *figure;
    uint32_t level;
    bool is_baking;
    float radius, angle; /* their place on a circle round the middle */
    float speed;         /* that of their lane, so that nobody overtakes; negative is clockwise */
    float stride;        /* how far through the clip, from 0 to 1 */
    float distance;      /* from the camera */
} person;

struct crowd_people {
    viewer_studio *studio;
    crowd_workers *workers;
    kkh_budget budgets[CROWD_LEVELS];
    uint32_t count;
    person *all;
    person **nearest_first;
    viewer_figure **figures;
};

/* Spread evenly from 0 to 1. */
static float scatter(uint32_t index)
{
    return (float)(index * 2654435761u >> 8) / 16777216.0f;
}

/* Each lane takes people in proportion to its length. */
static void place_everyone(crowd_people *people)
{
    const float total = LANES * (INNER_LANE + 0.5f * LANE_WIDTH * (LANES - 1));
    float covered = 0.0f;
    for (uint32_t lane = 0, first = 0; lane < LANES; lane++) {
        const float radius = INNER_LANE + LANE_WIDTH * (float)lane;
        covered += radius;
        const uint32_t end =
            lane + 1 < LANES ? (uint32_t)((float)people->count * covered / total) : people->count;
        for (uint32_t at = first; at < end; at++) {
            const float share =
                ((float)(at - first) + 0.7f * scatter(at)) / (float)(end - first) + scatter(lane);
            people->all[at] = (person){.level = NO_LEVEL,
                                       .radius = radius + 0.3f * (scatter(7 * at) - 0.5f),
                                       .angle = 2.0f * GLM_PIf * share,
                                       .stride = scatter(3 * at)};
            people->all[at].speed =
                (lane % 2 ? -1.0f : 1.0f) * (1.0f + 0.3f * scatter(lane)) * people->all[at].radius / radius;
            people->nearest_first[at] = &people->all[at];
        }
        first = end;
    }
}

crowd_people *crowd_people_create(viewer_studio *studio, crowd_workers *workers, uint32_t count)
{
    crowd_people *people = calloc(1, sizeof *people);
    if (!people)
        return NULL;
    *people = (crowd_people){
        .studio = studio,
        .workers = workers,
        .budgets = {*kkh_budget_named(KKH_BUDGET_DESKTOP), *kkh_budget_named(KKH_BUDGET_MOBILE),
                    *kkh_budget_named(KKH_BUDGET_CROWD), *kkh_budget_named(KKH_BUDGET_CROWD)},
        .all = calloc(count, sizeof(person)),
        .nearest_first = (person **)calloc(count, sizeof(person *)),
        .figures = (viewer_figure **)calloc((size_t)count + 1, sizeof(viewer_figure *))};
    people->budgets[1].texture_bytes = 1500000; /* fifty people are that near */
    people->budgets[CROWD_LEVELS - 1].texture_bytes = 20000;
    for (size_t level = 0; level < CROWD_LEVELS; level++)
        people->budgets[level].flags |= KKH_BUDGET_LEAN; /* nobody here is reshaped */
    if (!people->all || !people->nearest_first || !people->figures) {
        crowd_people_destroy(people);
        return NULL;
    }
    people->count = count;
    place_everyone(people);
    return people;
}

static void drop_body(person *who)
{
    viewer_figure_destroy(who->figure);
    kkh_motion_destroy(who->motion);
}

void crowd_people_destroy(crowd_people *people)
{
    if (!people)
        return;
    for (uint32_t at = 0; at < people->count; at++)
        drop_body(&people->all[at]);
    free(people->all);
    free((void *)people->nearest_first);
    free((void *)people->figures);
    free(people);
}

kkh_status crowd_people_upload(crowd_people *people, kkh_error *error)
{
    crowd_job job;
    const uint64_t enough = viewer_uploaded_bytes(people->studio) + UPLOAD_BYTES_PER_FRAME;
    while (viewer_uploaded_bytes(people->studio) < enough && crowd_workers_take(people->workers, &job)) {
        person *who = &people->all[job.person];
        drop_body(who);
        who->motion = job.motion;
        who->figure =
            job.motion ? viewer_figure_create(people->studio, kkh_human_body(job.human), &job.error) : NULL;
        who->body = who->figure ? viewer_figure_detach(who->figure, &job.error) : NULL;
        kkh_human_destroy(job.human); /* the GPU has its mesh and its atlas now */
        who->level = job.level;
        who->is_baking = false;
        if (!who->body) {
            *error = job.error;
            return error->code;
        }
    }
    return KKH_OK;
}

/* Returns whether the person has the level that they should. */
static bool keep_level(crowd_people *people, person *who)
{
    uint32_t level = 0;
    while (who->distance > level_distances[level] * (level == who->level ? 1.1f : 1.0f))
        level++;
    if (level != who->level && !who->is_baking)
        who->is_baking =
            crowd_workers_give(people->workers, (crowd_job){.person = (uint32_t)(who - people->all),
                                                            .level = level,
                                                            .budget = &people->budgets[level]});
    return level == who->level;
}

static void locate(const person *who, vec3 place)
{
    glm_vec3_copy((vec3){who->radius * sinf(who->angle), 0.0f, who->radius * cosf(who->angle)}, place);
}

/* The clip plays at whatever rate keeps the feet from sliding. */
static void walk(person *who, float seconds)
{
    const kkh_motion_info *clip = who->motion ? kkh_motion_describe(who->motion) : NULL;
    who->angle = fmodf(who->angle + who->speed * seconds / who->radius, 2.0f * GLM_PIf);
    if (clip && clip->ground_speed > 0.0f)
        who->stride =
            fmodf(who->stride + fabsf(who->speed) * seconds / (clip->ground_speed * clip->duration), 1.0f);
}

static void pose(const person *who, vec3 place)
{
    const kkh_rig *rig = who->body->rig;
    kkh_transform joints[MOST_JOINTS];
    float matrices[16 * MOST_JOINTS];
    const float time = who->stride * kkh_motion_describe(who->motion)->duration;
    if (kkh_motion_sample(who->motion, rig, time, KKH_PLAY_LOOP, joints, NULL) != KKH_OK)
        return;
    kkh_pose_skinning_matrices(rig, joints, matrices);
    viewer_figure_pose(who->figure, matrices);
    mat4 world;
    glm_translate_make(world, place);
    glm_rotate_y(world, who->angle + copysignf(GLM_PI_2f, who->speed), world);
    viewer_figure_place(who->figure, (const float *)world);
}

static void find_frustum(const viewer_scene *scene, float aspect, vec3 eye, vec4 planes[6])
{
    viewer_camera camera = scene->camera;
    mat4 view, projection;
    const float level = cosf(camera.pitch);
    glm_vec3_copy(camera.target, eye);
    glm_vec3_muladds((vec3){sinf(camera.yaw) * level, sinf(camera.pitch), cosf(camera.yaw) * level},
                     camera.distance, eye);
    glm_lookat(eye, camera.target, (vec3){0.0f, 1.0f, 0.0f}, view);
    glm_perspective(camera.field_of_view, aspect, 0.1f, scene->far_plane, projection);
    glm_mat4_mul(projection, view, view);
    glm_frustum_planes(view, planes);
}

static int compare_distances(const void *first, const void *second)
{
    const float a = (*(person *const *)first)->distance, b = (*(person *const *)second)->distance;
    return (a > b) - (a < b);
}

void crowd_people_step(crowd_people *people, float seconds, float aspect, viewer_figure *scenery,
                       viewer_scene *scene, crowd_counts *counts)
{
    vec3 eye, place;
    vec4 planes[6];
    find_frustum(scene, aspect, eye, planes);
    for (person *who = people->all; who < people->all + people->count; who++) {
        walk(who, seconds);
        locate(who, place);
        who->distance = glm_vec3_distance(place, eye);
    }
    qsort((void *)people->nearest_first, people->count, sizeof(person *), compare_distances);

    *counts = (crowd_counts){0};
    scene->shadowless_count = 1;
    for (uint32_t at = 0; at < people->count; at++) {
        person *who = people->nearest_first[at];
        counts->waiting += !keep_level(people, who);
        if (!who->figure)
            continue;
        counts->at_level[who->level]++;
        locate(who, place);
        vec3 box[2] = {{place[0] - 0.8f, 0.0f, place[2] - 0.8f}, {place[0] + 0.8f, 2.3f, place[2] + 0.8f}};
        if (!glm_aabb_frustum(box, planes))
            continue;
        pose(who, place);
        people->figures[counts->in_view++] = who->figure;
        counts->draws += who->body->surface_count;
        counts->triangles += who->body->index_count / 3;
        scene->shadowless_count += who->distance > SHADOW_DISTANCE;
    }
    people->figures[counts->in_view] = scenery;
    scene->figures = people->figures;
    scene->figure_count = counts->in_view + 1;
}
