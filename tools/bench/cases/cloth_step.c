/* A step of a long skirt in a walk, at 60 frames a second. The baseline is the same algorithm as one would
 * first write it, a particle at a time. It must end where the library's does. */
#include "bench.h"

#include "sim/sway.h"

#include <stdlib.h>

enum {
    COLUMNS = KKH_SHEET_COLUMNS,
    FRAMES = 64 /* of the walk's cycle */
};

typedef struct particle {
    kkh_vec3 position, velocity;
    float length, stiffness;
} particle;

static particle particles[KKH_CAGE_MOST_ROWS * COLUMNS];

static void copy_particles(const kkh_sheet *sheet)
{
    for (uint32_t row = 0; row < sheet->strands.point_count; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            kkh_point_block *block = kkh_sheet_block(sheet, row, column);
            const size_t lane = column % KKH_BLOCK;
            particles[row * COLUMNS + column] =
                (particle){kkh_lane_get(block->position, lane), kkh_lane_get(block->velocity, lane),
                           block->length[lane], block->stiffness[lane]};
        }
    }
}

static float length_of(kkh_vec3 v)
{
    return kkh_max(kkh_v3_length(v), 1e-8f);
}

static kkh_vec3 near_parent(kkh_vec3 point, const particle *it)
{
    const kkh_vec3 parent = it[-COLUMNS].position;
    const float to_full = it->length / length_of(kkh_v3_sub(point, parent));
    return kkh_v3_lerp(parent, point, kkh_clamp(1.0f, KKH_SOLVER_GATHER * to_full, to_full));
}

static kkh_vec3 above(kkh_vec3 point, kkh_vec3 normal, float height)
{
    return kkh_v3_add_scaled(point, normal, kkh_max(height - kkh_v3_dot(point, normal), 0.0f));
}

static kkh_vec3 skinned_place(kkh_sheet_row *row, const kkh_substep *substep, size_t column)
{
    return kkh_v3_lerp(kkh_column_get(row->skinned[0], column), kkh_column_get(row->skinned[1], column),
                       substep->progress);
}

static kkh_vec3 predict(kkh_sheet_row *row, const kkh_substep *substep, kkh_vec3 air, size_t column,
                        particle *it)
{
    it->position = kkh_affine_point(&substep->carry, it->position);
    kkh_vec3 velocity = kkh_v3_scale(kkh_affine_direction(&substep->carry, it->velocity), substep->keep);
    velocity = kkh_v3_add(kkh_v3_lerp(velocity, air, substep->drag), substep->kick);
    const kkh_vec3 goal = kkh_v3_add(skinned_place(row, substep, column), kkh_column_get(row->flare, column));
    const float spring = it->stiffness * substep->seconds * substep->seconds;
    const kkh_vec3 loose = kkh_v3_lerp(kkh_v3_add_scaled(it->position, velocity, substep->seconds), goal,
                                       spring / (1.0f + spring));
    const kkh_vec3 held = near_parent(loose, it);
    it[-COLUMNS].velocity = kkh_v3_add_scaled(it[-COLUMNS].velocity, kkh_v3_sub(loose, held),
                                              KKH_SOLVER_TENSION / substep->seconds);
    return held;
}

static kkh_vec3 even_out(kkh_sheet_row *row, float seconds, const particle *ring, const kkh_vec3 *predicted,
                         size_t column)
{
    const size_t next = (column + 1) % COLUMNS, last = (column + COLUMNS - 1) % COLUMNS;
    const float spring = KKH_SOLVER_BENDING * seconds * seconds;
    const float friction = KKH_SOLVER_VISCOSITY * seconds;
    const kkh_vec3 between = kkh_v3_lerp(predicted[next], predicted[last], 0.5f);
    const kkh_vec3 usual =
        kkh_v3_lerp(kkh_v3_scale((ring - COLUMNS)[column].velocity, seconds),
                    kkh_v3_sub(between, kkh_v3_lerp(ring[next].position, ring[last].position, 0.5f)),
                    KKH_SOLVER_SIDEWAYS * row->bends[column]);
    const kkh_vec3 point =
        kkh_v3_lerp(predicted[column], kkh_v3_add(between, kkh_column_get(row->bulge, column)),
                    row->bends[column] * spring / (1.0f + spring));
    return kkh_v3_add_scaled(point, kkh_v3_sub(usual, kkh_v3_sub(predicted[column], ring[column].position)),
                             friction / (1.0f + friction));
}

static bool tie_together(const float *ties, float give, size_t span, kkh_vec3 *points)
{
    kkh_vec3 pulls[COLUMNS];
    bool is_strained = false;
    for (size_t column = 0; column < COLUMNS; column++) {
        const kkh_vec3 link = kkh_v3_sub(points[(column + span) % COLUMNS], points[column]);
        const float excess = kkh_max(1.0f - give * ties[column] / length_of(link), 0.0f);
        pulls[column] = kkh_v3_scale(link, KKH_SOLVER_TIE * excess);
        is_strained |= excess > KKH_SOLVER_TIE_TOLERANCE;
    }
    for (size_t column = 0; column < COLUMNS; column++)
        points[column] =
            kkh_v3_add(points[column], kkh_v3_sub(pulls[column], pulls[(column + COLUMNS - span) % COLUMNS]));
    return is_strained;
}

typedef struct ring_links {
    kkh_vec3 ways[COLUMNS];
    float lengths[COLUMNS];
    float excess;
} ring_links;

static ring_links measure_ring(float girth, const kkh_vec3 *points)
{
    ring_links found = {.excess = -girth};
    for (size_t column = 0; column < COLUMNS; column++) {
        const kkh_vec3 link = kkh_v3_sub(points[(column + 1) % COLUMNS], points[column]);
        found.lengths[column] = length_of(link);
        found.ways[column] = kkh_v3_scale(link, 1.0f / found.lengths[column]);
        found.excess += found.lengths[column];
    }
    return found;
}

static void cinch_ring(float girth, float haste, const ring_links *now, kkh_vec3 *points)
{
    kkh_vec3 bends[COLUMNS];
    float bending = 0.0f;
    for (size_t column = 0; column < COLUMNS; column++) {
        bends[column] = kkh_v3_sub(now->ways[column], now->ways[(column + COLUMNS - 1) % COLUMNS]);
        bending += kkh_v3_dot(bends[column], bends[column]);
    }
    const float tension = kkh_cinch_tension(girth, haste, now->excess, bending);
    for (size_t column = 0; column < COLUMNS; column++)
        points[column] = kkh_v3_add_scaled(points[column], bends[column], tension);
}

static void slide_round(const kkh_sheet_row *row, const ring_links *now, kkh_vec3 *points)
{
    float overs[COLUMNS], slides[COLUMNS + 1] = {0}, strain = 0.0f, mean = 0.0f;
    for (size_t column = 0; column < COLUMNS; column++) {
        overs[column] = now->lengths[column] - row->give * row->ties[0][column];
        strain += kkh_max(overs[column], 0.0f);
    }
    if (strain < KKH_SOLVER_SLIDE_TOLERANCE * row->girth)
        return;
    const float taken = strain / (strain - kkh_min(now->excess, 0.0f));
    for (size_t column = 0; column < COLUMNS; column++) {
        slides[column + 1] = slides[column] - overs[column] * (overs[column] < 0.0f ? taken : 1.0f) +
                             kkh_max(now->excess, 0.0f) / COLUMNS;
        mean += slides[column] / COLUMNS;
    }
    const float most = KKH_SOLVER_MOST_SLIDE * row->girth / COLUMNS;
    for (size_t column = 0; column < COLUMNS; column++) {
        const float by = kkh_clamp(slides[column] - mean, -most, most);
        points[column] = kkh_v3_add_scaled(
            points[column], now->ways[by < 0.0f ? (column + COLUMNS - 1) % COLUMNS : column], by);
    }
}

static kkh_vec3 on_leash(kkh_sheet_row *row, const kkh_substep *substep, size_t column, kkh_vec3 point)
{
    const kkh_vec3 skinned = skinned_place(row, substep, column);
    kkh_vec3 away = kkh_v3_sub(point, skinned);
    away = kkh_v3_scale(away, kkh_min(row->leash[column] / length_of(away), 1.0f));
    away = above(away, kkh_column_get(row->down, column), -row->hitch[column]);
    return kkh_v3_add(skinned, above(away, kkh_column_get(row->facing, column), -row->backstop[column]));
}

static kkh_vec3 off_limb(const kkh_limb *limb, kkh_vec3 point, float clearance, kkh_vec3 outward)
{
    const kkh_collider *capsule = &limb->capsule;
    const kkh_vec3 from_start = kkh_v3_sub(point, capsule->start);
    const float t =
        kkh_clamp(kkh_v3_dot(from_start, capsule->run) / kkh_v3_dot(capsule->run, capsule->run), 0.0f, 1.0f);
    const kkh_vec3 offset = kkh_v3_add_scaled(from_start, capsule->run, -t);
    const float reach = kkh_max(capsule->radius + t * limb->growth + clearance, 0.0f);
    if (kkh_v3_dot(offset, offset) >= reach * reach)
        return point;
    const kkh_vec3 side = kkh_affine_direction(&limb->turn, outward);
    const kkh_vec3 way = kkh_v3_add_scaled(
        offset, side,
        2.0f * limb->sweep *
            kkh_max(KKH_SOLVER_FAR_SIDE * length_of(offset) - kkh_v3_dot(offset, side), 0.0f));
    return kkh_v3_add_scaled(kkh_v3_sub(point, offset), way, reach / length_of(way));
}

static float step_ring(const kkh_strands *strands, const kkh_substep *substep, kkh_sheet_row *row,
                       particle *ring)
{
    const kkh_weave *weave = strands->weave;
    kkh_vec3 predicted[COLUMNS], points[COLUMNS];
    for (size_t at = 0; at < COLUMNS; at++)
        predicted[at] = predict(
            row, substep, kkh_lane_get(strands->air[at / KKH_BLOCK].velocity, at % KKH_BLOCK), at, ring + at);
    kkh_vec3 ways[COLUMNS];
    float clearances[COLUMNS];
    const particle *parents = ring - COLUMNS;
    for (size_t at = 0; at < COLUMNS; at++) {
        points[at] = even_out(row, substep->seconds, ring, predicted, at);
        ways[at] = row == weave->rows + 1
                       ? kkh_column_get(row->down, at)
                       : kkh_v3_unit(kkh_v3_sub(parents[at].position, (parents - COLUMNS)[at].position));
        const float slid = kkh_v3_distance(points[at], skinned_place(row, substep, at));
        clearances[at] =
            kkh_min(row->clearance[0][at] + KKH_SOLVER_SLIDE_CLEARANCE * slid, row->clearance[1][at]);
    }
    for (uint32_t pass = 0, passes = 1; pass < passes; pass++) {
        const ring_links now = measure_ring(row->girth * row->give, points);
        if (now.excess > 0.0f)
            cinch_ring(row->girth * row->give, substep->haste, &now, points);
        if (substep->haste >= KKH_SOLVER_HASTY)
            slide_round(row, &now, points);
        else
            (void)tie_together(row->ties[1], row->give, KKH_LONG_TIE, points);
        passes = kkh_passes_needed(row, substep->haste, now.excess,
                                   tie_together(row->ties[0], row->give, 1, points));
        for (size_t at = 0; at < COLUMNS; at++) {
            const kkh_vec3 outward = {weave->outward[0][at], weave->outward[1][at], weave->outward[2][at]};
            kkh_vec3 point = pass == 0 ? on_leash(row, substep, at, points[at]) : points[at];
            point = above(point, ways[at], kkh_v3_dot(parents[at].position, ways[at]));
            points[at] = above(near_parent(point, ring + at), substep->up, substep->floor);
            for (uint32_t limb = 0; limb < weave->limb_count; limb++)
                points[at] = off_limb(substep->limbs + limb, points[at], clearances[at], outward);
        }
    }
    const kkh_vec3 top = {KKH_SOLVER_TOP_SPEED, KKH_SOLVER_TOP_SPEED, KKH_SOLVER_TOP_SPEED};
    float most = 0.0f;
    for (size_t at = 0; at < COLUMNS; at++) {
        const kkh_vec3 point = near_parent(points[at], ring + at);
        const kkh_vec3 moved = kkh_v3_sub(point, ring[at].position);
        ring[at].position = point;
        ring[at].velocity = kkh_v3_min(
            kkh_v3_max(kkh_v3_scale(moved, 1.0f / substep->seconds), kkh_v3_scale(top, -1.0f)), top);
        most = kkh_max(most, kkh_v3_dot(moved, moved));
    }
    return most;
}

static float step_sheet_plainly(const kkh_strands *strands, const kkh_substep *substep)
{
    for (size_t at = 0; at < COLUMNS; at++)
        particles[at] = (particle){.position = skinned_place(strands->weave->rows, substep, at)};
    float most = 0.0f;
    for (size_t row = 1; row < strands->point_count; row++)
        most =
            kkh_max(most, step_ring(strands, substep, strands->weave->rows + row, particles + row * COLUMNS));
    return most;
}

typedef struct walker {
    kkh_sway *sway;
    const float *skinning; /* for each of the FRAMES */
    size_t floats;         /* in one of them */
    float *vertices;
} walker;

static void step(void *user, uint32_t turn)
{
    const walker *it = user;
    kkh_error error;
    const kkh_sway_frame frame = {.size = sizeof frame,
                                  .seconds = 1.0f / 60.0f,
                                  .skinning = it->skinning + turn % FRAMES * it->floats,
                                  .wind = {0.0f, 0.0f, -1.3f}};
    bench_require(kkh_sway_step(it->sway, &frame, &error) == KKH_OK, &error);
}

static void write_vertices(void *user, uint32_t turn)
{
    (void)turn;
    const walker *it = user;
    kkh_sway_write_vertices(it->sway, 0, it->vertices, it->vertices + 3, 6 * sizeof(float));
}

static void create(void *human, uint32_t turn)
{
    (void)turn;
    kkh_sway_destroy(kkh_sway_create(human, NULL, NULL));
}

static float *pose_walk(const kkh_body *body)
{
    kkh_error error = {KKH_ERROR_MEMORY, "out of memory"};
    const size_t count = body->rig->joint_count;
    kkh_clips *clips = kkh_clips_builtin(NULL, &error);
    kkh_motion *motion = kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), body, NULL, &error);
    kkh_transform *pose = calloc(count, sizeof *pose);
    float *skinning = calloc(FRAMES * count, 16 * sizeof(float));
    bench_require(motion && pose && skinning, &error);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        const float time = kkh_motion_describe(motion)->duration * (float)frame / FRAMES;
        bench_require(kkh_motion_sample(motion, body->rig, time, KKH_PLAY_LOOP, pose, &error) == KKH_OK,
                      &error);
        kkh_pose_skinning_matrices(body->rig, pose, skinning + 16 * count * frame);
    }
    free(pose);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    return skinning;
}

static void require_agreement(walker *ours, walker *plain)
{
    static const kkh_solver_kernels plain_kernels = {step_sheet_plainly};
    for (uint32_t turn = 0; turn < 12; turn++) {
        if (turn == 1) { /* the first step hangs the cloth */
            plain->sway->cloth->kernels = &plain_kernels;
            copy_particles(plain->sway->cloth->sheets);
        }
        step(ours, turn);
        step(plain, turn);
    }
    const kkh_sheet *sheet = ours->sway->cloth->sheets;
    const uint32_t hem = sheet->strands.point_count - 1;
    float apart = 0.0f;
    for (uint32_t column = 0; column < COLUMNS; column++)
        apart += kkh_v3_distance(kkh_sheet_position(sheet, hem, column),
                                 particles[hem * COLUMNS + column].position);
    bench_require(apart < COLUMNS * 5e-4f,
                  &(kkh_error){KKH_ERROR_MISMATCH, "the plain cloth step differs from the library's"});
}

void bench_cloth_step(bench *run)
{
    if (!bench_wants(run, "cloth_step"))
        return;
    kkh_error error = {KKH_ERROR_MISMATCH, "the long skirt does not swing"};
    kkh_look *look = kkh_look_create(run->pack, &error);
    bench_require(look && kkh_look_wear(look, "long skirt", NULL, &error) == KKH_OK, &error);
    kkh_human *human = kkh_bake(look, &bench_bare, &error);
    bench_require(human != NULL, &error);
    const kkh_body *body = kkh_human_body(human);
    float *skinning = pose_walk(body);
    walker ours = {kkh_sway_create(human, NULL, &error), skinning, 16 * (size_t)body->rig->joint_count,
                   calloc(body->vertex_count, 6 * sizeof(float))};
    walker plain = ours;
    plain.sway = kkh_sway_create(human, NULL, &error);
    bench_require(ours.sway && plain.sway && ours.sway->cloth && ours.vertices, &error);
    require_agreement(&ours, &plain);
    bench_report(run, "cloth_step", bench_compare((bench_work){step, &ours}, (bench_work){step, &plain}), 0);

    const bench_times rest = bench_compare((bench_work){write_vertices, &ours}, (bench_work){create, human});
    bench_figure(run, "write_vertices_us", rest.ours_us);
    bench_figure(run, "create_us", rest.baseline_us);
    free(ours.vertices);
    free(skinning);
    kkh_sway_destroy(plain.sway);
    kkh_sway_destroy(ours.sway);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}
