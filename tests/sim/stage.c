#include "stage.h"

#include "body/roles.h"
#include "geometry/affine.h"
#include "geometry/triangles.h"

#include <stdlib.h>
#include <string.h>

const char *const stage_clip_names[STAGE_CLIPS] = {"Walk_Loop",         "Jog_Fwd_Loop", "Crouch_Fwd_Loop",
                                                   "Sitting_Idle_Loop", "walk",         "run"};

kkh_look *stage_look(uint32_t person, const char *outfit)
{
    static const float builds[STAGE_PEOPLE][3] = {
        {0.0f, 0.5f, 0.5f}, {1.0f, 0.95f, 0.7f}, {0.0f, 0.2f, 0.3f}};
    kkh_look *look = kkh_look_create(test_makehuman_pack(), NULL);
    kkh_look_set(look, "macrodetails/Gender", builds[person][0]);
    kkh_look_set(look, "macrodetails-universal/Weight", builds[person][1]);
    kkh_look_set(look, "macrodetails-height/Height", builds[person][2]);
    while (*outfit) {
        char name[32] = {0};
        const size_t length = strcspn(outfit, ",");
        memcpy(name, outfit, length);
        assert_int_equal(kkh_look_wear(look, name, NULL, NULL), KKH_OK);
        outfit += length + (outfit[length] == ',');
    }
    return look;
}

actor actor_of(kkh_human *human)
{
    assert_non_null(human);
    actor it = {.human = human,
                .body = kkh_human_body(human),
                .world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                .scene_arena = kkh_arena_make(NULL)};
    const kkh_rig *rig = it.body->rig;
    it.pose = calloc(rig->joint_count, sizeof *it.pose);
    it.skinning = calloc(rig->joint_count, 16 * sizeof(float));
    it.positions = calloc(it.body->vertex_count, sizeof(kkh_vec3));
    it.normals = calloc(it.body->vertex_count, sizeof(kkh_vec3));
    memcpy(it.pose, rig->rest, rig->joint_count * sizeof *it.pose);
    kkh_pose_skinning_matrices(rig, it.pose, it.skinning);
    return it;
}

actor actor_in(uint32_t person, const char *outfit, kkh_bake_options options)
{
    kkh_look *look = stage_look(person, outfit);
    options.flags |= KKH_BAKE_PLAIN_FACE;
    const actor it = actor_of(must_bake(look, options));
    kkh_look_destroy(look);
    return it;
}

void actor_destroy(actor *it)
{
    kkh_arena_release(&it->scene_arena);
    free(it->normals);
    free(it->positions);
    free(it->skinning);
    free(it->pose);
    kkh_motion_destroy(it->motion);
    kkh_sway_destroy(it->sway);
    kkh_human_destroy(it->human);
}

void actor_sway(actor *it, uint32_t level)
{
    kkh_error error;
    kkh_sway_destroy(it->sway);
    it->body = kkh_human_level(it->human, level, NULL);
    it->sway = kkh_sway_create(it->human,
                               &(kkh_sway_options){.size = sizeof(kkh_sway_options), .level = level}, &error);
    if (!it->sway)
        fail_msg("%s", error.message);
}

void actor_play(actor *it, stage_clip clip)
{
    static kkh_clips *sets[2];
    const bool is_own = clip >= STAGE_OWN_WALK;
    if (!sets[is_own])
        sets[is_own] =
            is_own
                ? kkh_clips_builtin(NULL, NULL)
                : kkh_clips_load(test_shared_path("data/ual/def53/AnimationLibrary_Godot_Standard.gltf").text,
                                 NULL, NULL);
    kkh_motion_destroy(it->motion);
    it->motion = kkh_motion_bind(sets[is_own], kkh_clips_find(sets[is_own], stage_clip_names[clip]),
                                 kkh_human_body(it->human), NULL, NULL);
    assert_non_null(it->motion);
    it->time = 0.0f;
}

void actor_advance(actor *it, float seconds)
{
    kkh_error error;
    const kkh_rig *rig = kkh_human_body(it->human)->rig;
    it->time += seconds;
    if (it->motion) {
        assert_ok(kkh_motion_sample(it->motion, rig, it->time, KKH_PLAY_LOOP, it->pose, &error), error);
        it->world[14] += seconds * kkh_motion_describe(it->motion)->ground_speed;
    }
    kkh_pose_skinning_matrices(rig, it->pose, it->skinning);
    const kkh_sway_frame frame = {
        .size = sizeof frame, .seconds = seconds, .skinning = it->skinning, .world = it->world};
    if (it->sway)
        assert_ok(kkh_sway_step(it->sway, &frame, &error), error);
}

void actor_draw(actor *it)
{
    kkh_body body = *it->body;
    const size_t size = body.vertex_count * sizeof(kkh_vec3);
    float *positions = memcpy(calloc(1, size + sizeof(float)), body.positions, size);
    float *normals = memcpy(calloc(1, size + sizeof(float)), body.normals, size);
    for (uint32_t at = 0; kkh_sway_range(it->sway, at).count > 0; at++) {
        const size_t first = 3 * (size_t)kkh_sway_range(it->sway, at).first;
        kkh_sway_write_vertices(it->sway, at, positions + first, normals + first, 0);
    }
    body.positions = positions;
    body.normals = normals;
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = it->skinning,
                                   .positions = it->positions,
                                   .normals = it->normals};
    assert_int_equal(kkh_skin(&body, &skinning, NULL), KKH_OK);
    free(normals);
    free(positions);
    it->scene.count = 0;
}

void actor_watch(actor *it)
{
    kkh_arena_release(&it->scene_arena);
    assert_true(kkh_aabb_tree_of_triangles(&it->scene_arena, it->positions, it->body->indices,
                                           it->body->index_count / 3, &it->scene));
}

bool is_in_sight(const actor *it, kkh_vec3 point)
{
    enum {
        AROUND = 16,
        HEIGHTS = 3 /* and then straight above */
    };
    const float clear_of_itself = 0.0005f;
    for (int view = 0; it->scene.count > 0 && view <= AROUND * HEIGHTS; view++) {
        const int height = view / AROUND;
        const float pitch = 0.5f * KKH_PI * (float)height / HEIGHTS;
        const float yaw = 2.0f * KKH_PI * (float)view / AROUND;
        const kkh_vec3 way = {kkh_cos(pitch) * kkh_sin(yaw), kkh_sin(pitch), kkh_cos(pitch) * kkh_cos(yaw)};
        if (kkh_raycast(&it->scene, kkh_v3_add_scaled(point, way, clear_of_itself), way, INFINITY, NULL)
                .item == KKH_NONE)
            return true;
    }
    return false;
}

static const kkh_surface *surface_named(const kkh_body *body, const char *name)
{
    uint32_t at = 0;
    while (at + 1 < body->surface_count && strcmp(body->surfaces[at].name, name) != 0)
        at++;
    assert_string_equal(body->surfaces[at].name, name);
    return &body->surfaces[at];
}

static kkh_vec3 joint_at_rest(const actor *it, uint32_t joint)
{
    const kkh_affine bind = kkh_affine_from_matrix(it->body->rig->inverse_bind + 16 * (size_t)joint);
    return kkh_affine_inverse(&bind).origin;
}

static kkh_vec3 carried(const actor *it, uint32_t joint, kkh_vec3 point)
{
    const kkh_affine matrix = kkh_affine_from_matrix(it->skinning + 16 * (size_t)joint);
    return kkh_affine_point(&matrix, point);
}

typedef struct landmarks {
    kkh_roles roles;
    float waist, crotch;
} landmarks;

static void find_landmarks(const actor *it, landmarks *found)
{
    kkh_roles_find(it->body->rig, &found->roles);
    const float hip = joint_at_rest(it, found->roles.joint[KKH_UAL_THIGH_L]).y;
    found->waist = 1.15f * hip;
    found->crotch = 0.9f * hip;
}

static bool hangs_below(const actor *it, const landmarks *marks, const uint32_t *corners, float height)
{
    const uint32_t role = marks->roles.carrier[it->body->joints[4 * (size_t)corners[0]]];
    return kkh_v3_at(it->body->positions, corners[0]).y < height &&
           (role <= KKH_UAL_HEAD || role >= KKH_UAL_THIGH_L);
}

static kkh_vec3 face_of(const float *positions, const uint32_t *corners)
{
    return kkh_area_normal(kkh_v3_at(positions, corners[0]), kkh_v3_at(positions, corners[1]),
                           kkh_v3_at(positions, corners[2]));
}

static kkh_vec3 sum_of(const float *vectors, const uint32_t *corners)
{
    return kkh_v3_add(kkh_v3_add(kkh_v3_at(vectors, corners[0]), kkh_v3_at(vectors, corners[1])),
                      kkh_v3_at(vectors, corners[2]));
}

tally count_inverted(const actor *it, const char *garment)
{
    const kkh_body *body = it->body;
    const kkh_surface *surface = surface_named(body, garment);
    landmarks marks;
    find_landmarks(it, &marks);
    tally found = {0};
    for (size_t at = 0; at < surface->index_count; at += 3) {
        const uint32_t *corners = body->indices + surface->first_index + at;
        /* The walls of hems and seams stand square to their normals already. */
        if (!hangs_below(it, &marks, corners, marks.waist) ||
            kkh_v3_dot(kkh_v3_unit(face_of(body->positions, corners)),
                       kkh_v3_unit(sum_of(body->normals, corners))) < 0.7f)
            continue;
        found.count++;
        if (kkh_v3_dot(face_of(it->positions, corners), sum_of(it->normals, corners)) > 0.0f)
            continue;
        found.faults++;
        found.seen += is_in_sight(it, kkh_v3_scale(sum_of(it->positions, corners), 1.0f / 3.0f));
    }
    return found;
}

/* The lining, and the turn of a hem, face down. */
static bool is_outside(const actor *it, const uint32_t *corners)
{
    return kkh_v3_unit(sum_of(it->body->normals, corners)).y > -0.6f;
}

static bool count_hit(void *count, const kkh_hit *hit)
{
    (void)hit;
    ++*(uint32_t *)count;
    return false;
}

static uint32_t crossings(const kkh_aabb_tree *tree, kkh_vec3 from, kkh_vec3 to)
{
    uint32_t count = 0;
    (void)kkh_raycast(tree, from, kkh_v3_unit(kkh_v3_sub(to, from)), kkh_v3_distance(from, to),
                      &(kkh_hit_filter){count_hit, &count});
    return count;
}

static bool has_come_through(const actor *it, const landmarks *marks, const kkh_aabb_tree *tree,
                             uint32_t vertex)
{
    const kkh_vec3 rest = kkh_v3_at(it->body->positions, vertex);
    const uint32_t *leg = marks->roles.joint + kkh_limb_role(true, rest.x < 0.0f);
    uint32_t count = 0;
    kkh_vec3 from = carried(it, leg[0], joint_at_rest(it, leg[0]));
    for (size_t bone = 0; bone < 2; bone++) {
        const kkh_vec3 start = joint_at_rest(it, leg[bone]);
        const kkh_vec3 end = joint_at_rest(it, leg[bone + 1]);
        const float t = (start.y - rest.y) / (start.y - end.y);
        if (t <= 0.0f)
            break;
        const kkh_vec3 to = carried(it, leg[bone], kkh_v3_lerp(start, end, kkh_min(t, 1.0f)));
        count += crossings(tree, from, to);
        from = to;
    }
    return (count + crossings(tree, from, kkh_v3_at(it->positions, vertex))) % 2 == 1;
}

/* The outside of a garment, as it is drawn. */
typedef struct shell {
    kkh_aabb_tree tree;
    float hem; /* its least height at rest */
} shell;

static shell shell_of(kkh_arena *arena, const actor *it, const landmarks *marks, const kkh_surface *surface)
{
    uint32_t *indices = KKH_NEW(arena, uint32_t, surface->index_count);
    uint32_t count = 0;
    shell found = {.hem = INFINITY};
    for (size_t at = 0; at < surface->index_count; at += 3) {
        const uint32_t *corners = it->body->indices + surface->first_index + at;
        if (!hangs_below(it, marks, corners, INFINITY) || !is_outside(it, corners))
            continue;
        memcpy(indices + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        found.hem = kkh_min(found.hem, kkh_v3_at(it->body->positions, corners[0]).y);
    }
    assert_true(kkh_aabb_tree_of_triangles(arena, it->positions, indices, count, &found.tree));
    return found;
}

tally count_pierced(const actor *it, const char *garment)
{
    landmarks marks;
    find_landmarks(it, &marks);
    kkh_arena arena = kkh_arena_make(NULL);
    const shell cloth = shell_of(&arena, it, &marks, surface_named(it->body, garment));
    tally found = {.count = 2};
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *leg = marks.roles.joint + kkh_limb_role(true, side);
        kkh_vec3 joints[3];
        for (size_t at = 0; at < 3; at++)
            joints[at] = carried(it, leg[at], joint_at_rest(it, leg[at]));
        found.faults +=
            (crossings(&cloth.tree, joints[0], joints[1]) + crossings(&cloth.tree, joints[1], joints[2])) % 2;
    }
    kkh_arena_release(&arena);
    return found;
}

tally count_through(const actor *it, const char *garment, const char *inner)
{
    const kkh_body *body = it->body;
    const kkh_surface *surface = surface_named(body, garment);
    landmarks marks;
    find_landmarks(it, &marks);
    kkh_arena arena = kkh_arena_make(NULL);
    const shell cloth = shell_of(&arena, it, &marks, surface);
    bool *is_done = KKH_NEW(&arena, bool, body->vertex_count);
    for (size_t at = 0; at < surface->index_count; at++)
        is_done[body->indices[surface->first_index + at]] = true;
    const kkh_surface all = {.index_count = body->index_count};
    const kkh_surface *under = inner ? surface_named(body, inner) : &all;
    tally found = {0};
    for (size_t at = under->first_index; at < (size_t)under->first_index + under->index_count; at++) {
        const uint32_t vertex = body->indices[at];
        if (is_done[vertex] || kkh_v3_at(body->positions, vertex).y < cloth.hem ||
            !hangs_below(it, &marks, &vertex, marks.crotch))
            continue;
        is_done[vertex] = true;
        found.count++;
        if (!has_come_through(it, &marks, &cloth.tree, vertex))
            continue;
        found.faults++;
        found.seen += is_in_sight(it, kkh_v3_at(it->positions, vertex));
    }
    kkh_arena_release(&arena);
    return found;
}

tally count_bared(const actor *it, const char *garment)
{
    const kkh_body *body = it->body;
    const kkh_surface *surface = surface_named(body, garment);
    landmarks marks;
    find_landmarks(it, &marks);
    kkh_arena arena = kkh_arena_make(NULL);
    bool *is_drawn = KKH_NEW(&arena, bool, body->vertex_count);
    for (size_t at = 0; at < body->index_count; at++)
        is_drawn[body->indices[at]] = true;
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_triangles(&arena, it->positions, body->indices + surface->first_index,
                                           surface->index_count / 3, &tree));
    tally found = {0};
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (is_drawn[vertex] || body->source_vertex[vertex] == KKH_NONE ||
            !hangs_below(it, &marks, &vertex, marks.crotch))
            continue;
        const uint32_t *leg =
            marks.roles.joint + kkh_limb_role(true, body->positions[3 * (size_t)vertex] < 0.0f);
        const kkh_vec3 hip = carried(it, leg[0], joint_at_rest(it, leg[0]));
        const kkh_vec3 knee = carried(it, leg[1], joint_at_rest(it, leg[1]));
        const kkh_vec3 skin = kkh_v3_at(it->positions, vertex);
        const kkh_vec3 bone = kkh_v3_lerp(hip, knee, kkh_nearest_on_segment(hip, knee, skin));
        found.count++;
        found.faults +=
            kkh_raycast(&tree, bone, kkh_v3_unit(kkh_v3_sub(skin, bone)), INFINITY, NULL).item == KKH_NONE;
    }
    kkh_arena_release(&arena);
    return found;
}

stretch measure_stretch(const actor *it, const char *garment)
{
    enum {
        BANDS = 12 /* and then the edges that run down */
    };
    const kkh_body *body = it->body;
    const kkh_surface *surface = surface_named(body, garment);
    landmarks marks;
    find_landmarks(it, &marks);
    float was[BANDS + 1] = {0}, is[BANDS + 1] = {0};
    for (size_t at = 0; at < surface->index_count; at++) {
        const uint32_t *corners = body->indices + surface->first_index + at / 3 * 3;
        const uint32_t from = corners[at % 3], to = corners[(at + 1) % 3];
        const kkh_vec3 edge = kkh_v3_sub(kkh_v3_at(body->positions, to), kkh_v3_at(body->positions, from));
        const float slope = fabsf(kkh_v3_unit(edge).y);
        if (!hangs_below(it, &marks, corners, marks.crotch) || !is_outside(it, corners) ||
            (slope > 0.2f && slope < 0.92f))
            continue;
        const size_t band =
            slope > 0.5f ? BANDS
                         : (size_t)kkh_clamp((marks.crotch - kkh_v3_at(body->positions, from).y) / 0.1f, 0.0f,
                                             BANDS - 1);
        was[band] += kkh_v3_length(edge);
        is[band] += kkh_v3_distance(kkh_v3_at(it->positions, to), kkh_v3_at(it->positions, from));
    }
    stretch found = {is[BANDS] / was[BANDS] - 1.0f, -1.0f};
    for (size_t band = 0; band < BANDS; band++)
        if (was[band] > 0.0f)
            found.around = kkh_max(found.around, is[band] / was[band] - 1.0f);
    return found;
}
