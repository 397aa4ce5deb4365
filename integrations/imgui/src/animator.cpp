#include "animator.hpp"

#include "lens.hpp"

#include <cglm/cglm.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>

namespace kkh
{
namespace
{

constexpr float fade_seconds = 0.25f, turn_speed = 1.6f;
constexpr size_t builtin_poses = 4;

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

bool is_hair(const kkh_body &body, kkh_range range)
{
    return std::any_of(body.surfaces, body.surfaces + body.surface_count, [&](const kkh_surface &surface) {
        return std::strcmp(surface.name, "hair") == 0 && surface.index_count > 0 &&
               body.indices[surface.first_index + surface.index_count - 1] - range.first < range.count;
    });
}

void hand_over(const kkh_swung_vertices &vertices, kkh_stage &stage)
{
    if (!is_hair(*stage.body, vertices.range)) {
        stage.cloth[stage.cloth_count++] = vertices;
        return;
    }
    stage.hair = vertices.range;
    stage.hair_positions = vertices.positions;
    stage.hair_normals = vertices.normals;
}

} // namespace

Animator::Animator(bool still) : builtin(kkh_clips_builtin(nullptr, nullptr)), current(still ? 2 : 0)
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
    if (has_face)
        labels.emplace_back("Neutral");
    for (uint32_t at = 0; has_face && kkh_face_animator_emotion(face.get(), at); at++) {
        std::string label = kkh_face_animator_emotion(face.get(), at);
        label[0] = char(std::toupper(static_cast<unsigned char>(label[0])));
        labels.push_back(label);
    }
    return labels;
}

void Animator::feel(float seconds)
{
    kkh_face_animator_feel(face.get(), nullptr, 0, seconds, nullptr);
    if (emotion > 0)
        kkh_face_animator_feel(face.get(), kkh_face_animator_emotion(face.get(), uint32_t(emotion - 1)), 1,
                               seconds, nullptr);
    emotion_fade = 0;
}

void Animator::set_expression(size_t index)
{
    emotion = index;
    feel(fade_seconds);
}

// A still figure neither blinks nor glances, so that the game may sleep. Where the rig has face bones they
// are used, and not morphs, so that a renderer need only skin.
void Animator::make_face(const kkh_body &body)
{
    const bool has_bones = kkh_rig_find_joint(body.rig, "jaw") != KKH_NONE;
    auto options = sized<kkh_face_animator_options>();
    face_is_lively = all_poses[current].plays;
    options.flags = KKH_FACE_NO_HEAD_TURN | (face_is_lively ? 0 : KKH_FACE_NO_BLINKS | KKH_FACE_NO_SACCADES);
    face.reset();
    face_body = body;
    face_body.morph_count = has_bones ? 0 : body.morph_count;
    morph_weights.assign(face_body.morph_count, 0);
    face.reset(kkh_face_animator_create(&face_body, &options, nullptr));
    has_face = face && (has_bones || !morph_weights.empty());
    feel(0);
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

// The eyes meet the camera while it is in front of the face.
bool Animator::move_face(float seconds, kkh_stage &stage)
{
    if (stage.changes.rebuilt || face_is_lively != all_poses[current].plays)
        make_face(*stage.body);
    const bool fading = advance(emotion_fade, seconds / 2); // the face takes longer to settle than to fade
    const Point eye = Lens(stage.camera, stage.world, {}).eye;
    const bool in_front = eye[2] > 2 * std::fabs(eye[0]);
    kkh_face_animator_look_at(face.get(), face_is_lively && in_front ? eye.data() : nullptr, nullptr);
    float *weights = morph_weights.empty() ? nullptr : morph_weights.data();
    kkh_face_animator_step(face.get(), seconds, joints.data(), weights, nullptr);
    stage.morph_weights = weights;
    return has_face && fading;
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

// While a slider moves, hair and cloth are the body's own. They swing again once it has come to rest.
bool Animator::swing(const kkh_creator_info &info, float seconds, kkh_stage &stage)
{
    const kkh_body &body = *stage.body;
    if (stage.changes.rebuilt || stage.changes.range_count > 0) {
        for (uint32_t at = 0; !stage.changes.rebuilt && kkh_sway_range(sway.get(), at).count > 0; at++) {
            const kkh_range range = kkh_sway_range(sway.get(), at);
            const size_t first = 3 * size_t(range.first);
            hand_over({range, body.positions + first, body.normals + first}, stage);
        }
        sway.reset();
        sway_is_current = false;
    }
    if (!sway_is_current && info.settled && stage.changes.range_count == 0) {
        sway.reset(kkh_sway_create(info.human, nullptr, nullptr));
        sway_is_current = true;
    }
    auto frame = sized<kkh_sway_frame>();
    frame.seconds = seconds;
    frame.skinning = stage.skinning;
    frame.world = stage.world;
    if (!sway || kkh_sway_step(sway.get(), &frame, nullptr) != KKH_OK || kkh_sway_resting(sway.get()))
        return false;
    uint32_t at = 0;
    for (kkh_range range; (range = kkh_sway_range(sway.get(), at)).count > 0; at++) {
        swung[at].resize(6 * size_t(range.count));
        float *positions = swung[at].data(), *normals = positions + 3 * size_t(range.count);
        kkh_sway_write_vertices(sway.get(), at, positions, normals, 0);
        hand_over({range, positions, normals}, stage);
    }
    return at > 0;
}

void Animator::step(const kkh_creator_info &info, float seconds, kkh_stage &stage)
{
    const kkh_rig &rig = *stage.body->rig;
    const bool was_exact = motion_is_exact;
    refit(info, stage);
    stage.moved |= motion_is_exact != was_exact;
    stage.moved |= move_body(rig, seconds);
    stage.moved |= turn(seconds, stage);
    stage.moved |= move_face(seconds, stage);
    kkh_pose_skinning_matrices(&rig, joints.data(), matrices.data());
    stage.skinning = matrices.data();
    stage.moved |= swing(info, seconds, stage);
}

void Animator::follow_head(const kkh_stage &stage, float point[3]) const
{
    if (head != KKH_NONE)
        transform(stage.skinning + 16 * size_t(head), point);
    transform(stage.world, point);
}

} // namespace kkh
