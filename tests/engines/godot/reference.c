/* godot_reference PACK CODE: prints, as JSON, what the library itself makes of a person, for Godot to match:
 * the vertices at rest and part way through a walk, and a point on the forehead with its colour. */
#include <kkhuman/kkhuman.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static kkh_error error;

static void require(bool holds)
{
    if (!holds) {
        fprintf(stderr, "godot_reference: %s\n", error.message);
        exit(1);
    }
}

static void print_floats(const char *name, const float *values, size_t count)
{
    printf("\"%s\": [", name);
    for (size_t at = 0; at < count; at++)
        printf("%s%.9g", at ? "," : "", (double)values[at]);
    printf("],\n");
}

static void print_walk(const kkh_body *body)
{
    kkh_clips *clips = kkh_clips_builtin(NULL, &error);
    const kkh_motion_options options = {.size = sizeof options, .flags = KKH_MOTION_IN_PLACE};
    kkh_motion *motion = kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), body, &options, &error);
    kkh_transform *pose = calloc(body->rig->joint_count, sizeof *pose);
    float *matrices = calloc(body->rig->joint_count, 16 * sizeof *matrices);
    float *posed = calloc(body->vertex_count, 3 * sizeof *posed);
    float *weights = calloc(body->morph_count, sizeof *weights);
    require(motion && pose && matrices && posed && weights);
    const float time = 0.3f;
    require(kkh_motion_sample(motion, body->rig, time, KKH_PLAY_LOOP, pose, &error) == KKH_OK);
    kkh_pose_skinning_matrices(body->rig, pose, matrices);
    kkh_skinning skinning = {.size = sizeof skinning, .matrices = matrices, .positions = posed};
    require(kkh_skin(body, &skinning, &error) == KKH_OK);
    print_floats("time", &time, 1);
    print_floats("rest", body->positions, 3 * (size_t)body->vertex_count);
    print_floats("walking", posed, 3 * (size_t)body->vertex_count);

    for (uint32_t morph = 0; morph < body->morph_count; morph++)
        weights[morph] = strcmp(body->morphs[morph].name, "jawOpen") == 0 ? 1.0f : 0.0f;
    kkh_pose_skinning_matrices(body->rig, body->rig->rest, matrices);
    skinning.morph_weights = weights;
    require(kkh_skin(body, &skinning, &error) == KKH_OK);
    print_floats("jaw_open", posed, 3 * (size_t)body->vertex_count);
    free(weights);
    free(posed);
    free(matrices);
    free(pose);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
}

static float to_linear(uint8_t srgb)
{
    const float value = (float)srgb / 255.0f;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

/* Bilinear, away from the image's edges. */
static float sample(const kkh_image *image, const float uv[2], size_t channel)
{
    const float x = uv[0] * (float)image->width - 0.5f, y = uv[1] * (float)image->height - 0.5f;
    float sum = 0.0f;
    for (size_t row = (size_t)y; row <= (size_t)y + 1; row++)
        for (size_t column = (size_t)x; column <= (size_t)x + 1; column++)
            sum += (1.0f - fabsf(x - (float)column)) * (1.0f - fabsf(y - (float)row)) *
                   to_linear(image->data[4 * (row * image->width + column) + channel]);
    return sum;
}

static void print_forehead(const kkh_human *human)
{
    const kkh_body *body = kkh_human_body(human);
    kkh_measures measures;
    require(kkh_human_measure(human, &measures, &error) == KKH_OK);
    const kkh_surface *skin = body->surfaces;
    while (strcmp(skin->name, "skin") != 0)
        skin++;
    size_t best = 0;
    float least = INFINITY;
    for (uint32_t at = 0; at < skin->index_count; at++) {
        const size_t vertex = body->indices[skin->first_index + at];
        const float *point = body->positions + 3 * vertex;
        const float distance = hypotf(point[0], point[1] - measures.eye_height - 0.045f);
        if (body->normals[3 * vertex + 2] > 0.5f && distance < least) {
            least = distance;
            best = vertex;
        }
    }
    const kkh_image *image = skin->material->colour_image;
    float colour[3];
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] = skin->material->colour[channel] * (float)body->colours[4 * best + channel] /
                          255.0f * sample(image, body->uvs + 2 * best, channel);
    print_floats("forehead", body->positions + 3 * best, 3);
    print_floats("linear_colour", colour, 3);
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    kkh_pack *pack = kkh_pack_open(arguments[1], NULL, &error);
    require(pack);
    kkh_look *look = kkh_look_create(pack, &error);
    require(kkh_look_from_code(look, arguments[2], &error) == KKH_OK);
    const kkh_bake_options options = {
        .size = sizeof options, .skeleton = KKH_SKELETON_UAL, .flags = KKH_BAKE_FACE_SHAPES};
    kkh_human *human = kkh_bake(look, &options, &error);
    require(human);
    printf("{\n");
    print_walk(kkh_human_body(human));
    print_forehead(human);
    printf("\"code\": \"%s\"}\n", arguments[2]);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    return 0;
}
