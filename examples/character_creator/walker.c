#include "walker.h"

#include "ground.h"

#include <cglm/cglm.h>

#include <stdlib.h>

kkh_status demo_walker_open(demo_walker *who, viewer_studio *viewer, const kkh_clips *clips, uint64_t seed,
                            kkh_error *error)
{
    const kkh_body *body = kkh_human_body(who->human);
    const kkh_face_animator_options face = {sizeof face, .seed = seed};
    who->figure = viewer_figure_create(viewer, body, error);
    who->idle = who->figure ? kkh_motion_bind(clips, kkh_clips_find(clips, "idle"), body, NULL, error) : NULL;
    who->walk = who->idle ? kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), body, NULL, error) : NULL;
    who->ik = who->walk ? kkh_ik_create(body, NULL, error) : NULL;
    who->face = who->ik ? kkh_face_animator_create(body, &face, error) : NULL;
    who->sway = who->face ? kkh_sway_create(who->human, NULL, error) : NULL;
    if (!who->sway || kkh_body_sockets(body, who->sockets, error) != KKH_OK)
        return error->code;
    who->pose = calloc(body->rig->joint_count, sizeof *who->pose);
    who->walking_pose = calloc(body->rig->joint_count, sizeof *who->pose);
    who->skinning = calloc(body->rig->joint_count, 16 * sizeof(float));
    who->morph_weights = calloc(body->morph_count + 1, sizeof(float));
    who->swayed = calloc(body->vertex_count, 6 * sizeof(float));
    who->y = demo_ground_at(who->x, who->z, NULL);
    who->time = 1.3f * (float)(seed % 16);
    if (who->pose && who->walking_pose && who->skinning && who->morph_weights && who->swayed)
        return KKH_OK;
    *error = (kkh_error){KKH_ERROR_MEMORY, "out of memory"};
    return error->code;
}

void demo_walker_close(demo_walker *who)
{
    free(who->swayed);
    free(who->morph_weights);
    free(who->skinning);
    free(who->walking_pose);
    free(who->pose);
    kkh_sway_destroy(who->sway);
    kkh_face_animator_destroy(who->face);
    kkh_ik_destroy(who->ik);
    kkh_motion_destroy(who->walk);
    kkh_motion_destroy(who->idle);
    viewer_figure_destroy(who->figure);
    kkh_human_destroy(who->human);
}

void demo_walker_move(demo_walker *who, const float way[2], float seconds)
{
    const float ease = 1.0f - expf(-7.0f * seconds);
    const bool walking = hypotf(way[0], way[1]) > 0.3f;
    who->pace += ((walking ? 1.0f : 0.0f) - who->pace) * ease;
    if (walking)
        who->heading += remainderf(atan2f(way[0], way[1]) - who->heading, 2.0f * GLM_PIf) * ease;
    kkh_transform step;
    if (kkh_motion_step(who->walk, kkh_human_body(who->human)->rig, who->time, who->time + seconds,
                        KKH_PLAY_LOOP, &step, NULL) == KKH_OK) {
        who->x += sinf(who->heading) * step.translation[2] * who->pace;
        who->z += cosf(who->heading) * step.translation[2] * who->pace;
    }
    who->time += seconds;
    who->y += (demo_ground_at(who->x, who->z, NULL) - who->y) * ease;
}

/* The library asks in the model's space, and `user` is the matrix from there to the world. */
static bool probe_ground(void *user, const float point[3], float *height, float normal[3])
{
    vec4 *world = user;
    vec3 place;
    vec3 upwards;
    glm_mat4_mulv3(world, (vec3){point[0], point[1], point[2]}, 1.0f, place);
    *height = demo_ground_at(place[0], place[2], upwards) - world[3][1];
    for (size_t axis = 0; axis < 3; axis++)
        normal[axis] = glm_vec3_dot(world[axis], upwards);
    return true;
}

static void act(demo_walker *who, mat4 world, const float *watched, float seconds)
{
    mat4 matrix;
    vec3 point;
    glm_mat4_inv(world, matrix);
    if (watched)
        glm_mat4_mulv3(matrix, (vec3){watched[0], watched[1], watched[2]}, 1.0f, point);
    (void)kkh_face_animator_look_at(who->face, watched ? point : NULL, NULL);
    (void)kkh_face_animator_step(who->face, seconds, who->pose, who->morph_weights, NULL);
    viewer_figure_morph(who->figure, who->morph_weights);
    float eyes[16];
    if (kkh_socket_matrix(&who->sockets[KKH_SOCKET_EYES], kkh_human_body(who->human)->rig, who->pose, eyes,
                          NULL) == KKH_OK)
        glm_mat4_mulv3(world, eyes + 12, 1.0f, who->eyes);
}

static void swing(demo_walker *who, const float *world, float seconds)
{
    const kkh_sway_frame frame = {sizeof frame, .seconds = seconds, .skinning = who->skinning,
                                  .world = world};
    if (kkh_sway_step(who->sway, &frame, NULL) != KKH_OK)
        return;
    for (uint32_t at = 0; kkh_sway_range(who->sway, at).count > 0; at++) {
        const kkh_range range = kkh_sway_range(who->sway, at);
        float *normals = who->swayed + 3 * (size_t)range.count;
        kkh_sway_write_vertices(who->sway, at, who->swayed, normals, 0);
        (void)viewer_figure_replace(who->figure, range, who->swayed, normals, false);
    }
}

void demo_walker_pose(demo_walker *who, const float *watched, float seconds)
{
    const kkh_rig *rig = kkh_human_body(who->human)->rig;
    mat4 world;
    glm_translate_make(world, (vec3){who->x, who->y, who->z});
    glm_rotate_y(world, who->heading, world);
    (void)kkh_motion_sample(who->idle, rig, who->time, KKH_PLAY_LOOP, who->pose, NULL);
    (void)kkh_motion_sample(who->walk, rig, who->time, KKH_PLAY_LOOP, who->walking_pose, NULL);
    kkh_pose_blend(rig, who->pose, who->walking_pose, who->pace, NULL);
    (void)kkh_ik_plant_feet(who->ik, who->pose, &(kkh_ground){probe_ground, world}, NULL);
    act(who, world, watched, seconds);
    kkh_pose_skinning_matrices(rig, who->pose, who->skinning);
    viewer_figure_pose(who->figure, who->skinning);
    viewer_figure_place(who->figure, (const float *)world);
    swing(who, (const float *)world, seconds);
}
