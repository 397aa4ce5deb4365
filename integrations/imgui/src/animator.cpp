#include "animator.hpp"

#include <cglm/cglm.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace kkh
{
namespace
{

constexpr float fade_seconds = 0.25f, turn_speed = 1.6f, blink_every = 4.3f, blink_seconds = 0.2f;
constexpr size_t builtin_poses = 4;

// A unit with a * in it stands for both of the face's sides.
struct Emotion {
    const char *label;
    struct {
        const char *unit;
        float weight;
    } units[6];
};

constexpr Emotion emotions[] = {
    {"Neutral", {}},
    {"Smile", {{"Mouth*PullUp", 0.65f}, {"*CheekUp", 0.35f}, {"*LowerLidUp", 0.2f}, {"LipsKiss", -0.45f}}},
    {"Laugh",
     {{"Mouth*PullUp", 0.6f},
      {"Mouth*PullSide", 0.3f},
      {"LipsKiss", -0.4f},
      {"*CheekUp", 0.5f},
      {"*LowerLidUp", 0.45f},
      {"JawDrop", 0.6f}}},
    {"Sad",
     {{"Mouth*PullDown", 0.7f}, {"*InnerBrowUp", 0.9f}, {"*UpperLidClosed", 0.2f}, {"lowerLipUp", 0.2f}}},
    {"Angry", {{"*BrowDown", 1}, {"NoseWrinkler", 0.5f}, {"*LowerLidUp", 0.4f}, {"Mouth*PullDown", 0.3f}}},
    {"Surprised",
     {{"*InnerBrowUp", 0.8f},
      {"*OuterBrowUp", 0.9f},
      {"*UpperLidOpen", 0.7f},
      {"JawDrop", 0.45f},
      {"LipsKiss", 0.25f}}},
    {"Wink",
     {{"LeftUpperLidClosed", 1},
      {"LeftLowerLidUp", 0.5f},
      {"LeftCheekUp", 0.5f},
      {"Mouth*PullUp", 0.3f},
      {"MouthLeftPullUp", 0.3f},
      {"LipsKiss", -0.3f}}}};

using Weights = std::map<std::string, float>;

void add_unit(Weights &weights, const std::string &unit, float weight)
{
    const size_t star = unit.find('*');
    if (star == std::string::npos) {
        weights[unit] += weight;
        return;
    }
    for (const char *side : {"Left", "Right"})
        weights[std::string(unit).replace(star, 1, side)] += weight;
}

void add_emotion(Weights &weights, const Emotion &emotion, float share)
{
    for (const auto &[unit, weight] : emotion.units)
        if (unit)
            add_unit(weights, unit, weight * share);
}

// Moves a share towards 1, and says whether it had some way to go.
bool advance(float &share, float seconds)
{
    const bool moving = share < 1;
    share = std::min(1.0f, share + seconds / fade_seconds);
    return moving;
}

void transform(const float *matrix, float point[3])
{
    mat4 aligned;
    std::memcpy(aligned, matrix, sizeof aligned);
    glm_mat4_mulv3(aligned, point, 1, point);
}

Owned<kkh_motion> bind(const Animator::Pose &pose, const kkh_body *body, kkh_error *error)
{
    auto options = sized<kkh_motion_options>();
    options.flags = KKH_MOTION_IN_PLACE;
    return Owned<kkh_motion>(pose.clips ? kkh_motion_bind(pose.clips, pose.clip, body, &options, error)
                                        : nullptr);
}

} // namespace

Animator::Animator(const kkh_pack *pack, bool still)
    : builtin(kkh_clips_builtin(nullptr, nullptr)), current(still ? 2 : 0),
      face(kkh_expression_create(pack, nullptr))
{
    const uint32_t idle = kkh_clips_find(builtin.get(), "idle");
    all_poses = {{"Idle", builtin.get(), idle, true},
                 {"Walk", builtin.get(), kkh_clips_find(builtin.get(), "walk"), true},
                 {"Still", builtin.get(), idle, false},
                 {"Rest pose", nullptr, 0, false}};
}

bool Animator::set_pose(size_t index, const kkh_body *body, kkh_error &error)
{
    Owned<kkh_motion> bound = bind(all_poses[index], body, &error);
    if (all_poses[index].clips && !bound)
        return false;
    motion = std::move(bound);
    current = index;
    fading_from = joints;
    time = fade = 0;
    return true;
}

bool Animator::add_clips(Owned<kkh_clips> clips, const kkh_body *body, kkh_error &error)
{
    const std::vector<Pose> before = all_poses;
    size_t first = 0; // that moves: libraries often begin with a T pose
    all_poses.resize(builtin_poses);
    for (uint32_t clip = 0; clip < kkh_clips_count(clips.get()); clip++) {
        if (first == 0 && kkh_clips_duration(clips.get(), clip) > 0.5f)
            first = all_poses.size();
        all_poses.push_back({kkh_clips_name(clips.get(), clip), clips.get(), clip, true});
    }
    if (!set_pose(std::max(first, builtin_poses), body, error)) {
        all_poses = before;
        return false;
    }
    dropped = std::move(clips);
    return true;
}

std::vector<std::string> Animator::expressions() const
{
    std::vector<std::string> labels;
    for (size_t at = 0; has_face && at < std::size(emotions); at++)
        labels.emplace_back(emotions[at].label);
    return labels;
}

void Animator::set_expression(size_t index)
{
    last_emotion = emotion;
    emotion = index;
    emotion_fade = 0;
}

void Animator::face_front()
{
    turning = false;
    homing = true;
}

// A drag only changes the lengths of limbs, which a bound motion follows. It is bound again afterwards.
void Animator::refit(const kkh_creator_info &info, const kkh_stage &stage)
{
    const kkh_rig &rig = *stage.body->rig;
    if (stage.changes.rebuilt) {
        head = kkh_rig_find_role(&rig, "head");
        joints.assign(rig.rest, rig.rest + rig.joint_count);
        matrices.resize(16 * size_t(rig.joint_count));
        has_face = face && kkh_expression_apply(face.get(), 0, &rig, joints.data(), nullptr) == KKH_OK;
        fade = 1;
    }
    motion_is_exact = motion_is_exact && !stage.changes.joints_moved;
    if (stage.changes.rebuilt || (!motion_is_exact && info.settled && !stage.changes.joints_moved)) {
        motion = bind(all_poses[current], stage.body, nullptr);
        motion_is_exact = true;
    }
}

bool Animator::move_body(const kkh_rig &rig, float seconds)
{
    const bool plays = motion && all_poses[current].plays;
    time =
        plays ? std::fmod(time + seconds, std::max(kkh_motion_describe(motion.get())->duration, 0.01f)) : 0;
    if (!motion ||
        kkh_motion_sample(motion.get(), &rig, time, KKH_PLAY_LOOP, joints.data(), nullptr) != KKH_OK)
        joints.assign(rig.rest, rig.rest + rig.joint_count);
    const bool fading = advance(fade, seconds);
    if (fade < 1 && fading_from.size() == joints.size())
        kkh_pose_blend(&rig, joints.data(), fading_from.data(), 1 - fade, nullptr);
    return plays || fading;
}

bool Animator::move_face(const kkh_rig &rig, float seconds)
{
    const bool fading = advance(emotion_fade, seconds);
    if (!has_face)
        return false;
    Weights weights;
    add_emotion(weights, emotions[last_emotion], 1 - emotion_fade);
    add_emotion(weights, emotions[emotion], emotion_fade);
    blink_clock = all_poses[current].plays ? std::fmod(blink_clock + seconds, blink_every) : 0;
    const float blink =
        std::sin(GLM_PIf * std::max(0.0f, blink_clock - blink_every + blink_seconds) / blink_seconds);
    for (const char *lid : {"LeftUpperLidClosed", "RightUpperLidClosed"})
        weights[lid] = std::max(weights[lid], blink);
    for (uint32_t at = 0; const char *unit = kkh_expression_unit(face.get(), at); at++)
        kkh_expression_set(face.get(), unit, 0, nullptr);
    for (const auto &[unit, weight] : weights)
        kkh_expression_set(face.get(), unit.c_str(), weight, nullptr);
    kkh_expression_apply(face.get(), 1, &rig, joints.data(), nullptr);
    return fading;
}

bool Animator::turn(float seconds, kkh_stage &stage)
{
    const float before = angle;
    const float ease = 1 - std::exp(-8 * seconds);
    homing = homing && !turning && std::fabs(angle) > 0.002f;
    spin = homing || (!turning && spin < 0.01f) ? 0 : spin + ((turning ? turn_speed : 0) - spin) * ease;
    angle = std::remainder(angle + spin * seconds - (homing ? angle * ease : 0), 2 * GLM_PIf);
    vec3 pivot = {stage.body->root[0], 0, stage.body->root[2]}, up = {0, 1, 0};
    mat4 world;
    glm_rotate_atm(world, pivot, angle, up);
    std::memcpy(stage.world, world, sizeof world);
    return angle != before;
}

// While a slider moves, the hair is the body's own, riding the scalp. It swings again once it has regrown.
bool Animator::swing_hair(const kkh_creator_info &info, float seconds, kkh_stage &stage)
{
    if (stage.changes.rebuilt || stage.changes.range_count > 0) {
        if (hair && !stage.changes.rebuilt) {
            stage.hair = kkh_hair_vertices(hair.get());
            stage.hair_positions = stage.body->positions + 3 * size_t(stage.hair.first);
            stage.hair_normals = stage.body->normals + 3 * size_t(stage.hair.first);
        }
        hair.reset();
        hair_is_current = false;
    }
    if (!hair_is_current && info.settled) {
        hair.reset(kkh_hair_create(info.human, nullptr, nullptr));
        hair_is_current = true;
    }
    auto frame = sized<kkh_hair_frame>();
    frame.seconds = seconds;
    frame.skinning = stage.skinning;
    frame.world = stage.world;
    if (!hair || kkh_hair_step(hair.get(), &frame, nullptr) != KKH_OK || kkh_hair_resting(hair.get()))
        return false;
    stage.hair = kkh_hair_vertices(hair.get());
    hair_positions.resize(3 * size_t(stage.hair.count));
    hair_normals.resize(hair_positions.size());
    kkh_hair_write_vertices(hair.get(), hair_positions.data(), hair_normals.data(), 0);
    stage.hair_positions = hair_positions.data();
    stage.hair_normals = hair_normals.data();
    return true;
}

void Animator::step(const kkh_creator_info &info, float seconds, kkh_stage &stage)
{
    const kkh_rig &rig = *stage.body->rig;
    const bool was_exact = motion_is_exact;
    refit(info, stage);
    stage.moved |= motion_is_exact != was_exact;
    stage.moved |= move_body(rig, seconds);
    stage.moved |= move_face(rig, seconds);
    stage.moved |= turn(seconds, stage);
    kkh_pose_skinning_matrices(&rig, joints.data(), matrices.data());
    stage.skinning = matrices.data();
    stage.moved |= swing_hair(info, seconds, stage);
}

void Animator::follow_head(const kkh_stage &stage, float point[3]) const
{
    if (head != KKH_NONE)
        transform(stage.skinning + 16 * size_t(head), point);
    transform(stage.world, point);
}

} // namespace kkh
