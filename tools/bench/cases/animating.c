/* A frame of one walking person, beside the plain loops that an engine would write. */
#include "bench.h"

#include "anim/clip.h"
#include "body/transform.h"

#include <stdlib.h>

typedef struct job {
    const kkh_body *body;
    const kkh_clips *clips;
    kkh_motion *motion;
    kkh_clip tracks; /* the motion as a glTF has it, with a track for each joint */
    kkh_transform *pose;
    float *matrices;
    float *positions;
    float *normals;
} job;

static void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    bench_require(memory != NULL, &(kkh_error){KKH_ERROR_MEMORY, "out of memory"});
    return memory;
}

static void skin(void *user, uint32_t turn)
{
    (void)turn;
    const job *work = user;
    kkh_error error;
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = work->matrices,
                                   .positions = work->positions,
                                   .normals = work->normals};
    bench_require(kkh_skin(work->body, &skinning, &error) == KKH_OK, &error);
}

static void skin_plainly(void *user, uint32_t turn)
{
    (void)turn;
    const job work = *(const job *)user;
    const kkh_body body = *work.body;
    for (size_t vertex = 0; vertex < body.vertex_count; vertex++) {
        float blend[16] = {0.0f};
        for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++)
            for (size_t cell = 0; cell < 16; cell++)
                blend[cell] += body.weights[at] * work.matrices[16 * (size_t)body.joints[at] + cell];
        kkh_v3_put(work.positions, vertex, kkh_matrix_move(blend, kkh_v3_at(body.positions, vertex)));
        blend[12] = blend[13] = blend[14] = 0.0f;
        kkh_v3_put(work.normals, vertex,
                   kkh_v3_unit(kkh_matrix_move(blend, kkh_v3_at(body.normals, vertex))));
    }
}

static float time_of(uint32_t turn)
{
    return (float)(turn % 97) * 0.0113f;
}

static void sample(void *user, uint32_t turn)
{
    const job *work = user;
    kkh_error error;
    const kkh_rig *rig = work->body->rig;
    bench_require(kkh_motion_sample(work->motion, rig, time_of(turn), KKH_PLAY_LOOP, work->pose, &error) ==
                      KKH_OK,
                  &error);
    kkh_pose_skinning_matrices(rig, work->pose, work->matrices);
}

static void sample_by_tracks(void *user, uint32_t turn)
{
    const job *work = user;
    kkh_clip_sample(work->body->rig, &work->tracks, time_of(turn), work->pose);
    kkh_pose_skinning_matrices(work->body->rig, work->pose, work->matrices);
}

static kkh_motion *bind_walk(const job *work)
{
    kkh_error error;
    kkh_motion *motion =
        kkh_motion_bind(work->clips, kkh_clips_find(work->clips, "walk"), work->body, NULL, &error);
    bench_require(motion != NULL, &error);
    return motion;
}

static void bind(void *user, uint32_t turn)
{
    (void)turn;
    kkh_motion_destroy(bind_walk(user));
}

static void compare_sampling(bench *run, job *work)
{
    const kkh_motion_info *info = kkh_motion_describe(work->motion);
    const kkh_rig *rig = work->body->rig;
    kkh_track *tracks = must_allocate(rig->joint_count, sizeof *tracks);
    float *values = must_allocate((size_t)rig->joint_count * info->key_count, 4 * sizeof *values);
    for (size_t key = 0; key < info->key_count; key++) {
        (void)kkh_motion_sample(work->motion, rig, info->key_times[key], KKH_PLAY_CLAMP, work->pose, NULL);
        for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
            float *own = values + (size_t)4 * joint * info->key_count;
            kkh_quat_store(own + 4 * key, kkh_quat_load(work->pose[joint].rotation));
            tracks[joint] = (kkh_track){joint,           KKH_TRACK_ROTATION, KKH_KEYS_LINEAR,
                                        info->key_count, info->key_times,    own};
        }
    }
    work->tracks = (kkh_clip){info->name, info->duration, rig->joint_count, tracks, NULL};
    bench_report(run, "sample_pose",
                 bench_compare((bench_work){sample, work}, (bench_work){sample_by_tracks, work}), 0.0);
    bench_figure(run, "joints", rig->joint_count);
    free(values);
    free(tracks);
}

void bench_animating(bench *run)
{
    kkh_error error;
    kkh_human *human = kkh_bake(bench_person(run, 0), &bench_bare, &error);
    kkh_clips *clips = human ? kkh_clips_builtin(NULL, &error) : NULL;
    bench_require(clips != NULL, &error);
    job work = {.body = kkh_human_body(human), .clips = clips};
    work.motion = bind_walk(&work);
    work.pose = must_allocate(work.body->rig->joint_count, sizeof *work.pose);
    work.matrices = must_allocate(work.body->rig->joint_count, 16 * sizeof(float));
    work.positions = must_allocate(work.body->vertex_count, 3 * sizeof(float));
    work.normals = must_allocate(work.body->vertex_count, 3 * sizeof(float));
    sample(&work, 20);
    if (bench_wants(run, "skin")) {
        bench_report(run, "skin", bench_compare((bench_work){skin, &work}, (bench_work){skin_plainly, &work}),
                     0.0);
        bench_figure(run, "vertices", work.body->vertex_count);
    }
    if (bench_wants(run, "sample_pose"))
        compare_sampling(run, &work);
    if (bench_wants(run, "bind_clip"))
        bench_report(run, "bind_clip", bench_compare((bench_work){bind, &work}, (bench_work){NULL, NULL}),
                     0.0);
    free(work.normals);
    free(work.positions);
    free(work.matrices);
    free(work.pose);
    kkh_motion_destroy(work.motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}
