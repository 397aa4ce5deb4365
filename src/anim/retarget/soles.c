#include "anim/retarget/soles.h"

#include "body/floor.h"

enum {
    ROLLS = 3,
    PITCHES = KKH_SOLE_DIRECTIONS / ROLLS
};

typedef struct extremes {
    float reach[KKH_SOLE_DIRECTIONS];
    uint32_t vertices[KKH_SOLE_DIRECTIONS];
} extremes;

/* Down, as a foot sees it from heel strike to past tiptoe, on its inner edge, flat, and on its outer edge. */
static void list_directions(kkh_vec3 *directions)
{
    static const float pitches[PITCHES] = {-1.5f, -0.9f, -0.5f, -0.25f, -0.08f, 0.0f, 0.08f,
                                           0.25f, 0.5f,  0.8f,  1.2f,   1.7f,   2.4f};
    for (size_t pitch = 0; pitch < PITCHES; pitch++)
        for (size_t roll = 0; roll < ROLLS; roll++)
            directions[pitch * ROLLS + roll] =
                kkh_v3(0.3f * ((float)roll - 1.0f), -kkh_cos(pitches[pitch]), kkh_sin(pitches[pitch]));
}

static void add_extremes(kkh_soles *soles, size_t side, const extremes *found)
{
    for (size_t direction = 0; direction < KKH_SOLE_DIRECTIONS; direction++) {
        const uint32_t vertex = found->vertices[direction];
        bool known = vertex == KKH_NONE;
        for (size_t at = 0; at < soles->counts[side]; at++)
            known |= soles->vertices[side][at] == vertex;
        if (!known)
            soles->vertices[side][soles->counts[side]++] = vertex;
    }
}

void kkh_soles_find(kkh_soles *soles, const kkh_humanoid *humanoid, const kkh_body *body)
{
    kkh_vec3 directions[KKH_SOLE_DIRECTIONS];
    list_directions(directions);
    extremes parts[4]; /* the left foot and toes, and the right */
    for (size_t part = 0; part < 4; part++) {
        for (size_t direction = 0; direction < KKH_SOLE_DIRECTIONS; direction++) {
            parts[part].reach[direction] = -INFINITY;
            parts[part].vertices[direction] = KKH_NONE;
        }
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const uint32_t role = humanoid->roles.carrier[body->joints[4 * (size_t)vertex]];
        if (role < KKH_UAL_THIGH_L || !kkh_on_foot(body, &humanoid->roles, vertex))
            continue;
        const bool toes = role == KKH_UAL_BALL_L || role == KKH_UAL_BALL_R;
        extremes *part = &parts[(role >= KKH_UAL_THIGH_R ? 2 : 0) + (toes ? 1 : 0)];
        const kkh_vec3 point = kkh_quat_rotate(humanoid->upright, kkh_v3_at(body->positions, vertex));
        for (size_t direction = 0; direction < KKH_SOLE_DIRECTIONS; direction++) {
            const float reach = kkh_v3_dot(point, directions[direction]);
            if (reach > part->reach[direction]) {
                part->reach[direction] = reach;
                part->vertices[direction] = vertex;
            }
        }
    }
    *soles = (kkh_soles){.body = body};
    for (size_t part = 0; part < 4; part++)
        add_extremes(soles, part / 2, &parts[part]);
}

kkh_contact kkh_soles_lowest(const kkh_soles *soles, const kkh_retarget_target *target, size_t side)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const uint32_t foot = humanoid->roles.joint[KKH_UAL_FOOT_L + side * KKH_UAL_LEG_JOINTS];
    kkh_vec3 under_ankle = humanoid->rest[foot].origin;
    under_ankle.y = kkh_quat_rotate(humanoid->upright, kkh_v3_at(soles->body->root, 0)).y;
    kkh_contact lowest = {KKH_NONE, kkh_retarget_target_carry(target, foot, under_ankle)};
    for (size_t at = 0; at < soles->counts[side]; at++) {
        const kkh_vec3 point = kkh_retarget_target_skin(target, soles->body, soles->vertices[side][at]);
        if (at == 0 || point.y < lowest.point.y)
            lowest = (kkh_contact){soles->vertices[side][at], point};
    }
    return lowest;
}
