#include "sim/carrier.h"

#include "hair/style/chart.h"

#include <string.h>

#define SHORTEST_STEP (1.0f / 500.0f) /* shorter frames are saved up */
#define LONGEST_FRAME (1.0f / 15.0f)
#define JUMP_SPEED 40.0f     /* a carrier that moves faster has been teleported */
#define JUMP_TURN_RATE 30.0f /* likewise, in radians a second */
#define MOST_ACCELERATION 60.0f
#define MOST_AIR_SPEED 20.0f
#define CALM_SPEED 0.004f /* what stays slower than this for CALM_SECONDS is at rest */
#define CALM_SECONDS 0.25f
/* Left alone for this long, the last few points that still creep over the body catch and stop. */
#define CATCH_SECONDS 5.0f

static bool is_sound(const kkh_affine *matrix)
{
    const float volume = fabsf(kkh_affine_determinant(matrix));
    const float size = kkh_v3_length(matrix->x) + kkh_v3_length(matrix->y) + kkh_v3_length(matrix->z);
    return volume > 1e-12f && size < 1e4f && volume > 1e-5f * size * size * size &&
           kkh_v3_length(matrix->origin) < 1e12f;
}

kkh_status kkh_moment_read(const kkh_hair_frame *frame, kkh_moment *moment, kkh_error *error)
{
    kkh_hair_frame given;
    KKH_TRY(kkh_read_options(&given, sizeof given, frame, error));
    *moment = (kkh_moment){given.seconds, given.skinning,
                           given.world ? kkh_affine_from_matrix(given.world) : KKH_AFFINE_IDENTITY,
                           kkh_v3_at(given.wind, 0), given.teleported};
    if (!(given.seconds >= 0.0f && given.seconds < INFINITY))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a step's time must be finite, and not negative");
    if (!(kkh_v3_length(moment->wind) < INFINITY))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the wind must be finite");
    if (!is_sound(&moment->world))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the world matrix is not finite or has no inverse");
    return KKH_OK;
}

kkh_status kkh_moment_joint(const kkh_moment *moment, uint32_t joint, const char *whose, kkh_affine *matrix,
                            kkh_error *error)
{
    *matrix = moment->skinning ? kkh_affine_from_matrix(moment->skinning + 16 * (size_t)joint)
                               : KKH_AFFINE_IDENTITY;
    if (!is_sound(matrix))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the %s skinning matrix is not finite or has no inverse",
                        whose);
    return KKH_OK;
}

kkh_status kkh_carrier_start(kkh_carrier *carrier, const float gravity[3], kkh_error *error)
{
    const kkh_vec3 given = kkh_v3_at(gravity, 0);
    if (!(kkh_v3_length(given) <= 1000.0f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "gravity must be finite, and at most 1000 m/s2");
    const bool unset = given.x == 0.0f && given.y == 0.0f && given.z == 0.0f;
    *carrier = (kkh_carrier){.gravity = unset ? kkh_v3(0.0f, -9.81f, 0.0f) : given,
                             .now = {KKH_AFFINE_IDENTITY, KKH_AFFINE_IDENTITY}};
    return KKH_OK;
}

static kkh_vec3 at_most(kkh_vec3 v, float length)
{
    return kkh_v3_scale(v, kkh_min(length / kkh_max(kkh_v3_length(v), 1e-20f), 1.0f));
}

/* How the carrier moved since it was last simulated. */
typedef struct travel {
    kkh_affine from_world; /* for directions */
    kkh_quat turn;
    kkh_vec3 velocity;
    bool jumped;
} travel;

static travel find_travel(const kkh_carrier *carrier)
{
    const kkh_placing *old = &carrier->simulated;
    const kkh_placing *now = &carrier->now;
    const kkh_affine before = kkh_affine_mul(&old->world, &old->joint);
    const kkh_affine after = kkh_affine_mul(&now->world, &now->joint);
    travel found = {.from_world = kkh_affine_inverse(&after)};
    /* The large numbers cancel first. */
    const kkh_vec3 way = kkh_v3_add(
        kkh_v3_sub(now->world.origin, old->world.origin),
        kkh_v3_sub(kkh_affine_direction(&now->world, kkh_affine_point(&now->joint, carrier->centre)),
                   kkh_affine_direction(&old->world, kkh_affine_point(&old->joint, carrier->centre))));
    found.velocity = kkh_v3_scale(way, 1.0f / carrier->pending);
    const kkh_vec3 x = kkh_v3_unit(kkh_affine_direction(&found.from_world, before.x));
    const kkh_vec3 y = kkh_v3_unit_or(kkh_v3_reject(kkh_affine_direction(&found.from_world, before.y), x),
                                      kkh_v3_perpendicular(x));
    found.turn = kkh_quat_from_axes(x, y, kkh_v3_cross(x, y));
    const float angle = 2.0f * kkh_acos(fabsf(found.turn.w));
    found.jumped = !(kkh_v3_length(found.velocity) < JUMP_SPEED) ||
                   angle > JUMP_TURN_RATE * kkh_min(carrier->pending, 0.5f * LONGEST_FRAME);
    return found;
}

static void jump(kkh_carrier *carrier, kkh_passage *passage)
{
    passage->jumped = true;
    carrier->simulated = carrier->now;
    carrier->moving = false;
}

static void take_forces(kkh_carrier *carrier, kkh_vec3 wind, kkh_passage *passage)
{
    travel moved = find_travel(carrier);
    if (moved.jumped) {
        jump(carrier, passage);
        moved = find_travel(carrier);
    }
    passage->seconds = kkh_min(carrier->pending, LONGEST_FRAME);
    const kkh_vec3 change =
        carrier->moving ? kkh_v3_sub(moved.velocity, carrier->velocity) : kkh_v3(0.0f, 0.0f, 0.0f);
    const kkh_vec3 acceleration = at_most(kkh_v3_scale(change, 1.0f / passage->seconds), MOST_ACCELERATION);
    const kkh_vec3 air = at_most(kkh_v3_sub(wind, moved.velocity), MOST_AIR_SPEED);
    passage->turn = moved.turn;
    passage->pull = kkh_affine_direction(&moved.from_world, kkh_v3_sub(carrier->gravity, acceleration));
    passage->gravity = kkh_v3_length(kkh_affine_direction(&moved.from_world, carrier->gravity));
    passage->air = kkh_affine_direction(&moved.from_world, air);
    passage->air_speed = kkh_v3_length(air);
    /* Whole turns of both gusts and flutter, so that the clock wraps unseen. */
    carrier->clock += passage->seconds - (carrier->clock > 20.0f ? 20.0f : 0.0f);
    carrier->velocity = moved.velocity;
    carrier->moving = !passage->jumped;
    carrier->simulated = carrier->now;
    carrier->pending = 0.0f;
}

kkh_passage kkh_carrier_advance(kkh_carrier *carrier, const kkh_moment *moment, const kkh_affine *joint,
                                bool limbs_moved)
{
    kkh_passage passage = {0};
    const bool first = !carrier->started;
    carrier->started = true;
    carrier->now = (kkh_placing){*joint, moment->world};
    carrier->pending += moment->seconds;
    if (limbs_moved || kkh_v3_dot(moment->wind, moment->wind) > 0.0f ||
        memcmp((const void *)&carrier->now, (const void *)&carrier->simulated, sizeof carrier->now) != 0)
        carrier->still = carrier->calm = 0.0f;
    carrier->resting = carrier->calm > CALM_SECONDS || carrier->still > CATCH_SECONDS;
    if (carrier->resting) {
        carrier->pending = 0.0f;
        return passage;
    }
    if (first || moment->teleported)
        jump(carrier, &passage);
    if (carrier->pending >= SHORTEST_STEP)
        take_forces(carrier, moment->wind, &passage);
    return passage;
}

kkh_substep kkh_carrier_substep(const kkh_carrier *carrier, const kkh_passage *passage, uint32_t count,
                                float sail)
{
    const float step = passage->seconds / (float)count;
    const float drag = step * sail * (0.7f + 0.14f * passage->air_speed);
    /* Fibres catch on each other more and more as they settle. */
    const float friction = 2.0f + 12.0f * kkh_smoothstep(1.0f, 3.0f, carrier->still);
    kkh_substep substep = {
        .seconds = step,
        .carry = kkh_affine_rotation(kkh_quat_nlerp(KKH_QUAT_IDENTITY, passage->turn, 1.0f / (float)count)),
        .kick = kkh_v3_scale(passage->pull, step),
        .upright = step * passage->gravity,
        .drag = drag / (1.0f + drag),
        .keep = 1.0f / (1.0f + step * friction)};
    substep.carry.origin = kkh_v3_sub(carrier->centre, kkh_affine_direction(&substep.carry, carrier->centre));
    return substep;
}

void kkh_carrier_stir(const kkh_carrier *carrier, const kkh_passage *passage, float spread, float flutter,
                      const kkh_strands *strands)
{
    const float speed = flutter * kkh_v3_length(passage->air);
    const kkh_vec3 gust = kkh_v3_scale(passage->air, 1.0f + 0.3f * kkh_turn_sin(0.45f * carrier->clock));
    for (uint32_t chain = 0; chain < strands->block_count * KKH_BLOCK; chain++) {
        const kkh_vec3 root = kkh_v3_sub(
            kkh_lane_get(strands->blocks[chain / KKH_BLOCK].rest, chain % KKH_BLOCK), carrier->centre);
        const float phase =
            1.3f * carrier->clock + 0.6f * (root.x + root.z) / spread + 0.04f * (float)(chain % 8);
        kkh_lane_set(strands->air[chain / KKH_BLOCK].velocity, chain % KKH_BLOCK,
                     kkh_v3_add_scaled(gust, kkh_v3(0.8f, 0.4f, chain % 2 ? 0.5f : -0.5f),
                                       speed * kkh_turn_sin(phase)));
    }
}

void kkh_carrier_settle(kkh_carrier *carrier, const kkh_passage *passage, float speed)
{
    carrier->still += passage->seconds;
    carrier->calm = speed < CALM_SPEED ? carrier->calm + passage->seconds : 0.0f;
}
