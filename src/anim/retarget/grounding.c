/* When the clip is on the floor, and how high that puts the body's hips at each key. */
#include "anim/retarget/context.h"
#include "anim/retarget/floor_contact.h"
#include "anim/retarget/foot_planting.h"
#include "anim/retarget/ground.h"

static const float usual_lying_height = 0.13f; /* of a person's hips, as a part of their standing height */

/* The clip's legs to one unit of height off the floor. A stubby figure's legs would make every hop a leap. */
static float height_unit(const kkh_bind_context *bind)
{
    return 1.0f + bind->build.stubbiness;
}

kkh_status kkh_bind_survey_clip(kkh_bind_context *bind, kkh_error *error)
{
    const kkh_motion_info *info = &bind->motion->info;
    for (size_t key = 0; key < info->key_count; key++) {
        kkh_source_pose sampled;
        kkh_retarget_source_sample(&bind->source, bind->options.start + info->key_times[key], &sampled);
        const float lowest = kkh_source_lowest(&bind->source, &sampled);
        bind->lifts[key] = lowest / height_unit(bind);
        bind->records[key] = (kkh_key_record){.clip_stride = sampled.stride, .clip_lowest = lowest};
        bind->travel[key] = (kkh_travel_key){
            sampled.hips, sampled.root, kkh_heading_of(sampled.turns[KKH_UAL_PELVIS]), sampled.root_heading};
        if (!(fabsf(bind->lifts[key]) + kkh_v3_length(sampled.hips) + kkh_v3_length(sampled.root) <
              KKH_TOO_FAR))
            return kkh_fail_too_far(error);
    }
    const kkh_floor_kind kind =
        bind->clip.gait ? KKH_FLOOR_EXACT : (bind->source.on_floor ? KKH_FLOOR_AT_ZERO : KKH_FLOOR_UNKNOWN);
    KKH_TRY(kkh_find_lifts(&bind->scratch, info->key_times, bind->lifts, info->key_count, kind,
                           &bind->clip_floor, error));
    bind->clip_floor *= height_unit(bind);
    return KKH_OK;
}

/* How fast one foot passes the other, in legs a second. */
static float passing_speed(const kkh_bind_context *bind, size_t key)
{
    const float *times = bind->motion->info.key_times;
    const float half_window = 0.03f; /* seconds, to smooth a capture's jitter */
    size_t before = key;
    size_t after = key;
    while (before > 0 && times[key] - times[before] < half_window)
        before--;
    while (after + 1 < bind->motion->info.key_count && times[after] - times[key] < half_window)
        after++;
    const kkh_vec3 moved = kkh_v3_sub(bind->records[after].clip_stride, bind->records[before].clip_stride);
    return kkh_v3_length(moved) / kkh_max(times[after] - times[before], half_window);
}

/* The gap under the higher foot, but closing no faster than a foot settles. Otherwise the hips would duck to
 * bring down a heel that is about to land by itself. */
static float settling_gap(kkh_bind_context *bind, size_t key, size_t higher, float gap)
{
    const float *times = bind->motion->info.key_times;
    const float fall = key > 0 ? 0.5f * (times[key] - times[key - 1]) : 0.0f; /* at half a leg a second */
    for (size_t side = 0; side < 2; side++)
        bind->gaps[side] = kkh_max(bind->gaps[side] - fall, side == higher ? kkh_min(gap, 0.08f) : 0.0f);
    return bind->gaps[higher];
}

/* The higher foot is planted too if it is low and keeps pace with the other. A lower foot that digs into the
 * clip's floor does not make it any higher. */
void kkh_bind_plant_feet(kkh_bind_context *bind, const kkh_source_pose *sampled, size_t key)
{
    const size_t higher = sampled->soles[1] > sampled->soles[0];
    const float level =
        kkh_max(sampled->soles[1 - higher], bind->clip_floor + bind->lifts[key] * height_unit(bind));
    const float gap = sampled->soles[higher] - level;
    const float grounded = kkh_smoothstep(0.1f, 0.0f, fabsf(bind->lifts[key]));
    const float planted = kkh_smoothstep(0.08f, KKH_TOUCHING, settling_gap(bind, key, higher, gap)) *
                          kkh_smoothstep(3.8f, 1.8f, passing_speed(bind, key));
    const float clear = kkh_max(planted, kkh_smoothstep(0.0f, KKH_TOUCHING, gap));
    kkh_plant_feet(&bind->soles, &bind->target, higher, grounded * planted, grounded * clear);
}

/* The clip's own height of the hips, scaled. Below its standing height, it is the room under the trunk that
 * is scaled, since a stubby figure's hips never get as low as a person's. */
static float scaled_height(const kkh_bind_context *bind, float clip_height)
{
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const float clip_stature = 1.0f + bind->source.ankle_height / bind->source.humanoid.leg;
    const float stature =
        humanoid->leg + kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_FOOT_L).y - kkh_bind_floor(bind);
    const float lying = kkh_min(bind->build.trunk_radius / clip_stature, 0.7f);
    const float share = clip_height / clip_stature;
    if (share > 1.0f)
        return stature * (1.0f + (share - 1.0f) / height_unit(bind));
    const float lowered = usual_lying_height + (1.0f - usual_lying_height) * (share - lying) / (1.0f - lying);
    return stature * kkh_lerp(share, kkh_min(share, lowered), bind->build.stubbiness);
}

/* Near the floor the soles set the hips' height, or whatever else rests on it. Well off it, the hips keep the
 * clip's own path. */
kkh_status kkh_bind_find_height(kkh_bind_context *bind, const kkh_source_pose *sampled, size_t key,
                                kkh_error *error)
{
    kkh_key_record *record = &bind->records[key];
    const kkh_humanoid *humanoid = &bind->target.humanoid;
    const float clip_floor = record->clip_lowest - bind->lifts[key] * height_unit(bind);
    const float clip_height = sampled->hips.y - bind->clip_floor;
    const float lift =
        (bind->lifts[key] +
         (kkh_min(sampled->soles[0], sampled->soles[1]) - record->clip_lowest) / height_unit(bind)) *
        (1.0f - kkh_source_dangles(&bind->source, &bind->build, clip_height));
    record->on_sole = lift == 0.0f;
    record->height = scaled_height(bind, clip_height);
    if (bind->options.flags & KKH_MOTION_NO_GROUNDING)
        return KKH_OK;
    const float sole = bind->contact.point.y;
    record->sole = sole;
    record->height =
        kkh_lerp(record->height, lift * humanoid->leg - sole, kkh_smoothstep(0.5f, 0.15f, fabsf(lift)));
    if (bind->lifts[key] < 0.0f) /* it swims, or has gone downstairs */
        return KKH_OK;
    record->height = kkh_max(record->height, -sole);

    float touches[KKH_BODY_PARTS];
    kkh_find_touches(&bind->source, &bind->build, sampled, clip_floor, touches);
    if (!kkh_is_near_floor(&bind->target, touches, record->height))
        return KKH_OK;
    if (!bind->hull.vertices)
        KKH_TRY(kkh_hull_find(&bind->hull, &bind->scratch, humanoid, bind->body, error));
    record->height = kkh_rest_on_floor(&bind->hull, &bind->target, touches, record->height);
    return KKH_OK;
}
/* In the built-in run's low flights the hips keep to the clip's own arc, from where they leave to where they
 * land. By the soles they would dip, since this body's toes leave the floor at another moment. */
void kkh_bind_bridge_flights(kkh_bind_context *bind)
{
    const size_t count = bind->motion->info.key_count;
    kkh_key_record *records = bind->records;
    if (!bind->clip.gait || bind->options.flags & KKH_MOTION_NO_GROUNDING)
        return;
    for (size_t leaves = 0, lands = 1; lands < count; lands++) {
        if (!records[lands].on_sole)
            continue;
        const float before = records[leaves].height - scaled_height(bind, bind->travel[leaves].hips.y);
        const float after = records[lands].height - scaled_height(bind, bind->travel[lands].hips.y);
        for (size_t key = leaves + 1; key < lands; key++) {
            const float offset = kkh_lerp(before, after, (float)(key - leaves) / (float)(lands - leaves));
            records[key].height =
                kkh_max(scaled_height(bind, bind->travel[key].hips.y) + offset, -records[key].sole);
        }
        leaves = lands;
    }
}
