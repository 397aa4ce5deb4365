/* engine_fixture PACK makehuman|ual STEM: writes what an importer is given, and what it should make of it.
 *
 *   STEM.glb    a dressed person with hair, face shapes and the built-in clips
 *   STEM.json   the moment to pose, and the names and counts to find
 *   STEM.f32    for each drawn vertex, its place at rest and then by kkh_skin at that moment */
#include "base/error.h"
#include "base/file.h"
#include "base/maths.h"

#include <kkhuman/kkhuman.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float moment = 0.508f; /* between two keys, with the legs apart */

static const struct {
    const char *name;
    float weight;
} expression[] = {
    {"jawOpen", 0.3f}, {"mouthSmileLeft", 0.8f}, {"mouthSmileRight", 0.8f}, {"eyeBlinkLeft", 1.0f}};

typedef struct fixture {
    kkh_arena arena;
    kkh_error error;
    const char *stem;
    kkh_pack *pack;
    kkh_look *look;
    kkh_human *human;
    kkh_clips *clips;
    kkh_motion *motions[2];
} fixture;

static kkh_status bake(fixture *job, bool ual)
{
    static const char *const outfits[2][3] = {{"sweater", "jeans", "sneakers"},
                                              {"blouse", "midi skirt", "boots"}};
    const kkh_random_options aspects = {.size = sizeof aspects,
                                        .aspects = KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS};
    KKH_TRY(kkh_look_randomise(job->look, ual ? 2 : 1, &aspects, &job->error));
    KKH_TRY(kkh_look_set(job->look, "macrodetails/Gender", ual ? 0.0f : 1.0f));
    KKH_TRY(kkh_look_set_hair(job->look, ual ? "wavy" : "short", &job->error));
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, &job->error);
    kkh_status status = wardrobe ? KKH_OK : job->error.code;
    for (size_t at = 0; status == KKH_OK && at < 3; at++)
        status = kkh_wardrobe_wear(wardrobe, job->look, outfits[ual][at], NULL, &job->error);
    kkh_wardrobe_destroy(wardrobe);
    KKH_TRY(status);
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_FACE_SHAPES,
                                      .skeleton = ual ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN};
    job->human = kkh_bake(job->look, &options, &job->error);
    job->clips = job->human ? kkh_clips_builtin(NULL, &job->error) : NULL;
    for (size_t at = 0; at < 2; at++) {
        const uint32_t clip = kkh_clips_find(job->clips, at ? "walk" : "idle");
        if (job->clips)
            job->motions[at] =
                kkh_motion_bind(job->clips, clip, kkh_human_body(job->human), NULL, &job->error);
        if (!job->motions[at])
            return job->error.code;
    }
    return KKH_OK;
}

typedef struct path {
    char text[4096];
} path;

static path path_of(const fixture *job, const char *extension)
{
    path result;
    (void)snprintf(result.text, sizeof result.text, "%s.%s", job->stem, extension);
    return result;
}

static kkh_status write_vertices(fixture *job, const kkh_body *body)
{
    kkh_transform *pose = KKH_NEW(&job->arena, kkh_transform, body->rig->joint_count);
    float *matrices = KKH_NEW(&job->arena, float, (size_t)16 * body->rig->joint_count);
    float *weights = KKH_NEW(&job->arena, float, body->morph_count);
    float *posed = KKH_NEW(&job->arena, float, (size_t)3 * body->vertex_count);
    float *pairs = KKH_NEW(&job->arena, float, (size_t)6 * body->vertex_count);
    bool *written = KKH_NEW(&job->arena, bool, body->vertex_count);
    if (job->arena.failed)
        return kkh_fail_memory(&job->error);
    for (size_t morph = 0; morph < body->morph_count; morph++)
        for (size_t at = 0; at < KKH_COUNT_OF(expression); at++)
            if (strcmp(body->morphs[morph].name, expression[at].name) == 0)
                weights[morph] = expression[at].weight;
    KKH_TRY(kkh_motion_sample(job->motions[1], body->rig, moment, KKH_PLAY_LOOP, pose, &job->error));
    kkh_pose_skinning_matrices(body->rig, pose, matrices);
    const kkh_skinning skinning = {
        .size = sizeof skinning, .matrices = matrices, .morph_weights = weights, .positions = posed};
    KKH_TRY(kkh_skin(body, &skinning, &job->error));
    size_t count = 0;
    for (size_t at = 0; at < body->index_count; at++) {
        const uint32_t vertex = body->indices[at];
        if (written[vertex])
            continue;
        written[vertex] = true;
        kkh_v3_put(pairs, count++, kkh_v3_at(body->positions, vertex));
        kkh_v3_put(pairs, count++, kkh_v3_at(posed, vertex));
    }
    return kkh_file_replace(path_of(job, "f32").text, pairs, 3 * count * sizeof *pairs, &job->error);
}

static kkh_status write_facts(fixture *job, const kkh_body *body)
{
    char text[4096];
    int length = snprintf(
        text, sizeof text,
        "{\"joints\": %u, \"morphs\": %u, \"triangles\": %u, \"clips\": [\"idle-loop\", \"walk-loop\"], "
        "\"clip\": \"walk-loop\", \"time\": %.9g, \"expression\": ",
        (unsigned)body->rig->joint_count, (unsigned)body->morph_count, (unsigned)body->index_count / 3,
        (double)moment);
    for (size_t at = 0; at < KKH_COUNT_OF(expression); at++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s\"%s\": %.9g%s", at ? ", " : "{",
                           expression[at].name, (double)expression[at].weight,
                           at + 1 == KKH_COUNT_OF(expression) ? "}}\n" : "");
    return kkh_file_replace(path_of(job, "json").text, text, (size_t)length, &job->error);
}

static kkh_status make(fixture *job, const char *pack_path, bool ual)
{
    job->pack = kkh_pack_open(pack_path, NULL, &job->error);
    job->look = job->pack ? kkh_look_create(job->pack, &job->error) : NULL;
    KKH_TRY(job->look ? bake(job, ual) : job->error.code);
    const kkh_body *body = kkh_human_body(job->human);
    const kkh_glb_options options = {
        .size = sizeof options, .motions = (const kkh_motion *const *)job->motions, .motion_count = 2};
    KKH_TRY(kkh_body_save_glb(body, path_of(job, "glb").text, &options, &job->error));
    KKH_TRY(write_vertices(job, body));
    return write_facts(job, body);
}

int main(int count, char **arguments)
{
    if (count != 4) {
        (void)fprintf(stderr, "usage: engine_fixture PACK makehuman|ual STEM\n");
        return 2;
    }
    fixture job = {.arena = kkh_arena_make(NULL), .stem = arguments[3]};
    const kkh_status status = make(&job, arguments[1], strcmp(arguments[2], "ual") == 0);
    if (status != KKH_OK)
        (void)fprintf(stderr, "engine_fixture: %s\n", job.error.message);
    kkh_motion_destroy(job.motions[0]);
    kkh_motion_destroy(job.motions[1]);
    kkh_clips_destroy(job.clips);
    kkh_human_destroy(job.human);
    kkh_look_destroy(job.look);
    kkh_pack_destroy(job.pack);
    kkh_arena_release(&job.arena);
    return status == KKH_OK ? 0 : 1;
}
