/* What is no humanoid, and what is no mesh, is refused with its cause. */
#include "specimen.h"

#include "base/random.h"

#include <string.h>

typedef struct rod {
    kkh_vec3 from, to;
    float radius; /* negative for a pair, mirrored in x */
} rod;

typedef struct thing {
    const char *name;
    rod rods[6];
} thing;

static const thing things[] = {
    {"ball", {{{0, 1, 0}, {0, 1.01f, 0}, 1}}},

    {"snowman",
     {{{0, 0.4f, 0}, {0, 0.41f, 0}, 0.4f},
      {{0, 1, 0}, {0, 1.01f, 0}, 0.3f},
      {{0, 1.4f, 0}, {0, 1.41f, 0}, 0.2f}}},
    {"cross", {{{0, 0, 0}, {0, 2, 0}, 0.1f}, {{-0.7f, 1.4f, 0}, {0.7f, 1.4f, 0}, 0.1f}}},
    {"arch", {{{0.4f, 0, 0}, {0.4f, 1.5f, 0}, -0.12f}, {{-0.9f, 1.5f, 0}, {0.9f, 1.5f, 0}, 0.12f}}},
    {"chair",
     {{{0.2f, 0, 0.2f}, {0.2f, 0.45f, 0.2f}, -0.03f},
      {{0.2f, 0, -0.2f}, {0.2f, 1, -0.2f}, -0.03f},
      {{0.1f, 0.45f, -0.12f}, {0.1f, 0.45f, 0.12f}, -0.12f},
      {{-0.2f, 0.9f, -0.2f}, {0.2f, 0.9f, -0.2f}, 0.06f}}},
    {"dog",
     {{{0, 0.5f, -0.35f}, {0, 0.5f, 0.35f}, 0.15f},
      {{0.1f, 0, 0.35f}, {0.1f, 0.5f, 0.35f}, -0.045f},
      {{0.1f, 0, -0.35f}, {0.1f, 0.5f, -0.35f}, -0.045f},
      {{0, 0.55f, 0.4f}, {0, 0.75f, 0.5f}, 0.07f},
      {{0, 0.8f, 0.52f}, {0, 0.77f, 0.68f}, 0.09f},
      {{0, 0.55f, -0.45f}, {0, 0.75f, -0.7f}, 0.03f}}},
    {"horse",
     {{{0, 1.2f, -0.5f}, {0, 1.2f, 0.5f}, 0.3f},
      {{0.18f, 0, 0.55f}, {0.18f, 1.1f, 0.55f}, -0.07f},
      {{0.18f, 0, -0.6f}, {0.18f, 1.1f, -0.55f}, -0.07f},
      {{0, 1.3f, 0.6f}, {0, 1.9f, 0.95f}, 0.14f},
      {{0, 1.95f, 1}, {0, 1.7f, 1.35f}, 0.11f}}},
    {"aeroplane",
     {{{0, 0, -1}, {0, 0, 1}, 0.14f},
      {{0, 0, 0.3f}, {1.1f, 0, 0.1f}, -0.06f},
      {{0, 0, -0.9f}, {0.4f, 0, -1}, -0.04f},
      {{0, 0, -0.9f}, {0, 0.45f, -1}, 0.04f}}},
    {"cactus",
     {{{0, 0, 0}, {0, 2, 0}, 0.18f},
      {{0, 1, 0}, {0.5f, 1, 0}, -0.1f},
      {{0.5f, 1, 0}, {0.5f, 1.6f, 0}, -0.1f}}},
    {"tree",
     {{{0, 0, 0}, {0, 1.5f, 0}, 0.12f},
      {{0, 1.8f, 0}, {0, 1.9f, 0}, 0.6f},
      {{0, 1, 0}, {0.8f, 1.5f, 0.2f}, 0.06f},
      {{0, 0.8f, 0}, {-0.5f, 1.2f, -0.5f}, 0.06f}}},
    {"person with no arms",
     {{{0.1f, 0, 0}, {0.1f, 0.9f, 0}, -0.07f},
      {{0, 0.95f, 0}, {0, 1.35f, 0}, 0.16f},
      {{0, 1.58f, 0}, {0, 1.62f, 0}, 0.1f}}}};

static void expect_refusal(const char *name, const kkh_mesh *mesh)
{
    kkh_error error;
    if (kkh_autorig(mesh, NULL, &error))
        fail_msg("the %s was rigged", name);
    assert_int_equal(error.code, KKH_ERROR_UNSUPPORTED);
    assert_contains(error.message, "no humanoid found: ");
}

static void things_are_refused(void **state)
{
    (void)state;
    for (const thing *next = things; next < things + KKH_COUNT_OF(things); next++) {
        specimen made = {0};
        for (const rod *part = next->rods;
             part < next->rods + KKH_COUNT_OF(next->rods) && part->radius != 0.0f; part++) {
            specimen_add_capsule(&made, part->from, part->to, fabsf(part->radius));
            if (part->radius < 0.0f)
                specimen_add_capsule(&made, kkh_v3(-part->from.x, part->from.y, part->from.z),
                                     kkh_v3(-part->to.x, part->to.y, part->to.z), -part->radius);
        }
        expect_refusal(next->name, &made.mesh);
        specimen_release(&made);
    }
}

/* The file loads in its bind pose, a T, so its arms are lowered again here as its nodes have them. */
static kkh_mesh lower_the_arms(kkh_arena *arena, const kkh_body *body)
{
    const kkh_rig *rig = body->rig;
    kkh_transform *pose = kkh_arena_copy(arena, rig->rest, rig->joint_count, sizeof *pose);
    float *matrices = KKH_NEW(arena, float, 16 * (size_t)rig->joint_count);
    float *positions = KKH_NEW(arena, float, 3 * (size_t)body->vertex_count);
    for (int side = 0; side < 2; side++) {
        float *rotation = pose[kkh_rig_find_joint(rig, side ? "RightArm" : "LeftArm")].rotation;
        rotation[2] = side ? 0.72537f : -0.72537f;
        rotation[3] = 0.68835f;
    }
    kkh_pose_skinning_matrices(rig, pose, matrices);
    const kkh_skinning skinning = {.size = sizeof skinning, .matrices = matrices, .positions = positions};
    assert_int_equal(kkh_skin(body, &skinning, NULL), KKH_OK);
    return (kkh_mesh){.size = sizeof(kkh_mesh),
                      .vertex_count = body->vertex_count,
                      .positions = positions,
                      .index_count = body->index_count,
                      .indices = body->indices,
                      .surface_count = body->surface_count,
                      .surfaces = body->surfaces};
}

/* The advice must work: with only those eight markers, the mesh is rigged. */
static void arms_against_the_sides_are_referred_to_markers(void **state)
{
    (void)state;
    kkh_arena arena = kkh_arena_make(NULL);
    const kkh_load_options any = {.size = sizeof any, .flags = KKH_LOAD_ANY_SKELETON};
    kkh_model *file = kkh_model_load(test_shared_path("cases/arms_down.gltf").text, &any, NULL);
    const kkh_mesh lowered = lower_the_arms(&arena, kkh_model_body(file));
    const kkh_mesh *mesh = &lowered;
    kkh_error error;
    assert_null(kkh_autorig(mesh, NULL, &error));
    assert_contains(error.message, "no arms that stand clear");
    assert_contains(error.message, "--markers");

    kkh_markers markers = {.placed = (1u << KKH_MARKER_SHOULDER_L) - 1};
    kkh_v3_put(markers.points[KKH_MARKER_CHIN], 0, kkh_v3(0.0f, 1.56f, 0.05f));
    kkh_v3_put(markers.points[KKH_MARKER_GROIN], 0, kkh_v3(0.0f, 0.86f, 0.0f));
    for (int side = 0; side < 2; side++) {
        const float sign = side ? -1.0f : 1.0f;
        kkh_v3_put(markers.points[KKH_MARKER_WRIST_L + side], 0, kkh_v3(0.14f * sign, 0.87f, 0.0f));
        kkh_v3_put(markers.points[KKH_MARKER_ELBOW_L + side], 0, kkh_v3(0.155f * sign, 1.12f, 0.0f));
        kkh_v3_put(markers.points[KKH_MARKER_KNEE_L + side], 0, kkh_v3(0.09f * sign, 0.5f, 0.0f));
    }
    kkh_model *model = kkh_autorig(
        mesh, &(kkh_autorig_options){.size = sizeof(kkh_autorig_options), .markers = &markers}, &error);
    assert_non_null(model);
    const float *shoulder = kkh_model_body(model)->made->markers->points[KKH_MARKER_SHOULDER_L];
    assert_true(kkh_v3_distance(kkh_v3_at(shoulder, 0), kkh_v3(0.17f, 1.4f, 0.0f)) < 0.06f);
    kkh_model_destroy(model);
    kkh_model_destroy(file);
    kkh_arena_release(&arena);
}

static void hair_and_clothes_alone_are_refused(void **state)
{
    (void)state;
    static const char *const files[] = {"ual/hair/Hair_Long.gltf", "assets/clothes/fedora01/fedora.obj",
                                        "assets/clothes/male_casualsuit01/male_casualsuit01.obj"};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        kkh_mesh *mesh = kkh_mesh_load(test_shared_path("data/%s", files[at]).text, NULL, NULL);
        assert_non_null(mesh);
        expect_refusal(files[at], mesh);
        kkh_mesh_destroy(mesh);
    }
}

static void shapeless_meshes_are_refused(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    kkh_random random = {1};
    for (size_t at = 0; at < 3 * (size_t)doll.mesh.vertex_count; at++)
        doll.positions[at] = kkh_random_between(&random, -1.0f, 1.0f);
    expect_refusal("soup", &doll.mesh);
    doll.mesh.index_count = 3;
    expect_refusal("triangle", &doll.mesh);
    memset(doll.positions, 0, 3 * sizeof(float) * doll.mesh.vertex_count);
    expect_refusal("point", &doll.mesh);
    specimen_release(&doll);
}

static void expect_mistake(const kkh_mesh *mesh, kkh_autorig_options options, const char *cause)
{
    kkh_error error;
    options.size = sizeof options;
    assert_null(kkh_autorig(mesh, &options, &error));
    assert_int_equal(error.code, KKH_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
}

static void broken_meshes_and_options_are_named(void **state)
{
    (void)state;
    const kkh_autorig_options none = {0};
    specimen doll = specimen_doll();
    expect_mistake(&doll.mesh, (kkh_autorig_options){.height = -1.0f}, "height");
    expect_mistake(&doll.mesh, (kkh_autorig_options){.unit = NAN}, "unit");
    expect_mistake(&doll.mesh, (kkh_autorig_options){.up = {0, NAN, 0}}, "\"up\"");
    expect_mistake(&doll.mesh, (kkh_autorig_options){.up = {0, 1, 0}, .facing = {0, -2, 0}}, "along its up");
    expect_mistake(NULL, none, "no positions");
    const kkh_surface surface = {.first_index = 3, .index_count = doll.mesh.index_count};
    doll.mesh.surfaces = &surface;
    doll.mesh.surface_count = 1;
    expect_mistake(&doll.mesh, none, "surface 0");
    doll.positions[3 * 7 + 1] = INFINITY;
    expect_mistake(&doll.mesh, none, "position of vertex 7");
    doll.indices[16] = doll.mesh.vertex_count;
    expect_mistake(&doll.mesh, none, "triangle 5");
    doll.mesh.index_count--;
    expect_mistake(&doll.mesh, none, "multiple of 3");
    specimen_release(&doll);
}

static void misplaced_markers_are_named(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    kkh_model *model = specimen_rig(&doll, NULL);
    const kkh_markers *good = kkh_model_body(model)->made->markers;
    kkh_markers markers = *good;
    const kkh_autorig_options options = {.markers = &markers};
    markers.points[KKH_MARKER_WRIST_R][0] *= 100.0f;
    expect_mistake(&doll.mesh, options, "wrist_r is far from the mesh");
    markers = *good;
    markers.points[KKH_MARKER_CHIN][1] = 0.5f;
    expect_mistake(&doll.mesh, options, "chin is not above groin");
    markers = *good;
    markers.facing[2] = -1.0f;
    expect_mistake(&doll.mesh, options, "swapped");
    markers = *good;
    memcpy(markers.points[KKH_MARKER_WRIST_L], markers.points[KKH_MARKER_ELBOW_L], sizeof markers.points[0]);
    expect_mistake(&doll.mesh, options, "elbow_l and wrist_l");
    markers.placed |= 1u << KKH_MARKER_COUNT;
    expect_mistake(&doll.mesh, options, "no marker");
    kkh_model_destroy(model);
    specimen_release(&doll);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(things_are_refused),
                                       cmocka_unit_test(arms_against_the_sides_are_referred_to_markers),
                                       cmocka_unit_test(hair_and_clothes_alone_are_refused),
                                       cmocka_unit_test(shapeless_meshes_are_refused),
                                       cmocka_unit_test(broken_meshes_and_options_are_named),
                                       cmocka_unit_test(misplaced_markers_are_named)};
    return RUN_TESTS(tests);
}
