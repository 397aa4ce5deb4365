/* A step of 400 long guides that collide with head, trunk and arms, on a figure that turns in a breeze. The
 * baseline is the same algorithm as one would first write it: a particle at a time, down one strand after
 * another. It must end where the library's does. */
#include "bench.h"

#include "body/transform.h"
#include "sim/hair/motion.h"

#include <stdlib.h>
#include <string.h>

enum {
    GUIDES = 400,
    POINTS = 17
};

static const char recipe[] = "{\"format\": \"kkh-hairstyle\", \"name\": \"bench\", \"length\": 0.55, "
                             "\"level\": 0.65, \"count\": 400, \"segments\": 16, \"hold\": 0}";

typedef struct particle {
    kkh_vec3 position, velocity, rest, head_probe, trunk_probe;
    float length, stiffness, support, chest, head_clearance, trunk_clearance, arm_clearance;
} particle;

static particle particles[GUIDES][POINTS];

static void copy_particles(const kkh_hair *hair)
{
    for (uint32_t guide = 0; guide < GUIDES; guide++) {
        for (uint32_t i = 0; i < POINTS; i++) {
            kkh_point_block *block = kkh_hair_block(hair, guide, i);
            const size_t lane = guide % KKH_BLOCK;
            particles[guide][i] = (particle){kkh_lane_get(block->position, lane),
                                             kkh_lane_get(block->velocity, lane),
                                             kkh_lane_get(block->rest, lane),
                                             kkh_lane_get(block->head_probe, lane),
                                             kkh_lane_get(block->trunk_probe, lane),
                                             block->length[lane],
                                             block->stiffness[lane],
                                             block->support[lane],
                                             block->chest[lane],
                                             block->head_clearance[lane],
                                             block->trunk_clearance[lane],
                                             block->arm_clearance[lane]};
        }
    }
}

static kkh_vec3 within(kkh_vec3 v, kkh_vec3 middle, float slack)
{
    const kkh_vec3 box = kkh_v3(slack, slack, slack);
    return kkh_v3_min(kkh_v3_max(v, kkh_v3_sub(middle, box)), kkh_v3_add(middle, box));
}

static kkh_vec3 way_out(const kkh_distance_field *field, kkh_vec3 *probe, kkh_vec3 point, float clearance)
{
    *probe = within(*probe, point, KKH_SOLVER_PROBE_SLACK * field->grid.step);
    const float *plane = kkh_field_plane(field, *probe);
    const float distance = kkh_v3_dot(kkh_v3_at(plane, 0), point) + plane[3];
    return kkh_v3_scale(kkh_v3_at(plane, 0), kkh_max(clearance - distance, 0.0f));
}

static kkh_vec3 outside_arm(const kkh_collider *arm, kkh_vec3 point, float clearance)
{
    const kkh_vec3 offset = kkh_collider_offset(arm, point);
    const float square = kkh_max(kkh_v3_dot(offset, offset), 1e-12f);
    const float reach = kkh_max(arm->radius + clearance, 0.0f);
    return square < reach * reach ? kkh_v3_add_scaled(point, offset, reach / sqrtf(square) - 1.0f) : point;
}

static kkh_vec3 at_length(kkh_vec3 point, kkh_vec3 parent, float length)
{
    const kkh_vec3 link = kkh_v3_sub(point, parent);
    return kkh_v3_add_scaled(parent, link, length / sqrtf(kkh_max(kkh_v3_dot(link, link), 1e-16f)));
}

static float step_particle(const kkh_strands *strands, const kkh_substep *substep, kkh_vec3 air, particle *it)
{
    particle *parent = it - 1;
    const kkh_vec3 start = kkh_affine_point(&substep->carry, it->position);
    kkh_vec3 velocity = kkh_v3_scale(kkh_affine_direction(&substep->carry, it->velocity), substep->keep);
    velocity = kkh_v3_add(kkh_v3_lerp(velocity, air, substep->drag), substep->kick);
    velocity.y += it->support * substep->upright;
    const kkh_vec3 goal = kkh_v3_lerp(it->rest, kkh_affine_point(&substep->from_chest, it->rest), it->chest);
    const float spring = it->stiffness * substep->seconds * substep->seconds;
    const kkh_vec3 free =
        kkh_v3_lerp(kkh_v3_add_scaled(start, velocity, substep->seconds), goal, spring / (1.0f + spring));
    kkh_vec3 point = at_length(free, parent->position, it->length);
    parent->velocity =
        kkh_v3_add_scaled(parent->velocity, kkh_v3_sub(free, point), KKH_SOLVER_TENSION / substep->seconds);

    point = kkh_v3_add(point, way_out(&strands->head, &it->head_probe, point, it->head_clearance));
    point = outside_arm(&substep->arms[1], outside_arm(&substep->arms[0], point, it->arm_clearance),
                        it->arm_clearance);
    const kkh_vec3 push = way_out(&strands->trunk, &it->trunk_probe,
                                  kkh_affine_point(&substep->to_chest, point), it->trunk_clearance);
    it->position = at_length(kkh_v3_add(point, kkh_affine_direction(&substep->from_chest, push)),
                             parent->position, it->length);

    const kkh_vec3 moved = kkh_v3_sub(it->position, start);
    it->velocity =
        within(kkh_v3_scale(moved, 1.0f / substep->seconds), kkh_v3(0.0f, 0.0f, 0.0f), KKH_SOLVER_TOP_SPEED);
    return kkh_v3_dot(moved, moved);
}

static float step_plainly(const kkh_strands *strands, const kkh_substep *substep)
{
    float most = 0.0f;
    for (uint32_t guide = 0; guide < GUIDES; guide++) {
        const kkh_vec3 air = kkh_lane_get(strands->air[guide / KKH_BLOCK].velocity, guide % KKH_BLOCK);
        for (uint32_t i = 1; i < POINTS; i++)
            most = kkh_max(most, step_particle(strands, substep, air, &particles[guide][i]));
    }
    return most;
}

static void step(void *hair, uint32_t turn)
{
    kkh_error error;
    float world[16];
    kkh_transform place = {.scale = {1.0f, 1.0f, 1.0f}};
    const float angle = kkh_sin(0.05f * (float)(turn % 1257));
    kkh_quat_store(place.rotation, kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), angle));
    kkh_transform_to_matrix(&place, world);
    const kkh_hair_frame frame = {
        .size = sizeof frame, .seconds = 1.0f / 60.0f, .world = world, .wind = {2.0f}};
    bench_require(kkh_hair_step(hair, &frame, &error) == KKH_OK, &error);
}

static void require_agreement(kkh_hair *ours, kkh_hair *plain)
{
    for (uint32_t turn = 0; turn < 20; turn++) {
        step(ours, turn);
        step(plain, turn);
    }
    float apart = 0.0f;
    for (uint32_t guide = 0; guide < GUIDES; guide++) {
        kkh_point_block *tips = kkh_hair_block(ours, guide, POINTS - 1);
        apart += kkh_v3_distance(kkh_lane_get(tips->position, guide % KKH_BLOCK),
                                 particles[guide][POINTS - 1].position);
    }
    bench_require(apart < GUIDES * 1e-4f,
                  &(kkh_error){KKH_ERROR_MISMATCH, "the plain hair step differs from the library's"});
}

typedef struct drawing {
    kkh_hair *hair;
    float *vertices;
} drawing;

static void write_vertices(void *user, uint32_t turn)
{
    (void)turn;
    const drawing *it = user;
    kkh_hair_write_vertices(it->hair, it->vertices, it->vertices + 3, 6 * sizeof(float));
}

static void create(void *human, uint32_t turn)
{
    (void)turn;
    kkh_hair_destroy(kkh_hair_create(human, NULL, NULL));
}

void bench_hair_step(bench *run)
{
    if (!bench_wants(run, "hair_step"))
        return;
    static const kkh_solver_kernels plain_kernels = {step_plainly};
    kkh_error error = {KKH_ERROR_MISMATCH, "the benchmark's hairstyle did not grow 400 guides"};
    kkh_bake_options options = bench_bare;
    kkh_assets *assets =
        kkh_assets_open_memory(&(kkh_memory_file){"bench.json", recipe, strlen(recipe)}, 1, NULL, &error);
    options.assets = assets;
    kkh_look *look = kkh_look_create(run->pack, &error);
    bench_require(assets && look && kkh_look_set_hair(look, "bench", &error) == KKH_OK, &error);
    kkh_human *human = NULL;
    kkh_hair *ours = NULL;
    /* The triangles decide how many guides a style grows. */
    for (options.hair_triangles = 15000; !ours || ours->guides.guide_count < GUIDES;
         options.hair_triangles += 16) {
        kkh_hair_destroy(ours);
        kkh_human_destroy(human);
        human = kkh_bake(look, &options, &error);
        ours = kkh_hair_create(human, NULL, &error);
        bench_require(ours != NULL, &error);
    }
    kkh_hair *plain = kkh_hair_create(human, NULL, &error);
    bench_require(plain && ours->guides.guide_count == GUIDES, &error);
    plain->kernels = &plain_kernels;
    copy_particles(plain);
    require_agreement(ours, plain);
    bench_report(run, "hair_step", bench_compare((bench_work){step, ours}, (bench_work){step, plain}), 4);

    drawing drawn = {ours, calloc(kkh_hair_vertices(ours).count, 6 * sizeof(float))};
    bench_require(drawn.vertices != NULL, &(kkh_error){KKH_ERROR_MEMORY, "out of memory"});
    const bench_times rest = bench_compare((bench_work){write_vertices, &drawn}, (bench_work){create, human});
    bench_figure(run, "write_vertices_us", rest.ours_us);
    bench_figure(run, "create_us", rest.baseline_us);
    free(drawn.vertices);
    kkh_hair_destroy(plain);
    kkh_hair_destroy(ours);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_assets_destroy(assets);
}
