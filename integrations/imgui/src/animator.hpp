// Brings the preview to life: a clip, an expression, the turntable, and hair and cloth that swing.
#ifndef KKH_SCREEN_ANIMATOR_HPP
#define KKH_SCREEN_ANIMATOR_HPP

#include "owned.hpp"

#include <kkhuman/screen.h>

#include <array>
#include <string>
#include <vector>

namespace kkh
{

class Animator
{
  public:
    struct Pose {
        std::string label;
        const kkh_clips *clips; // none is the rest pose
        uint32_t clip;
        bool plays;
    };

    explicit Animator(bool still);

    const std::vector<Pose> &poses() const
    {
        return all_poses;
    }
    size_t pose() const
    {
        return current;
    }
    // Each fails, and changes nothing, if the clip does not suit the body.
    bool set_pose(size_t index, const kkh_body *body, kkh_error &error);
    bool add_clips(Owned<kkh_clips> clips, const kkh_body *body, kkh_error &error);

    // Empty if the pack or the rig has no face to move.
    std::vector<std::string> expressions() const;
    size_t expression() const
    {
        return emotion;
    }
    void set_expression(size_t index);

    bool turning = false;
    void face_front(); // stops turning, and comes round by the shorter way

    // Fills the stage's pose, world, hair and cloth, after its body, its changes and the last frame's camera.
    void step(const kkh_creator_info &info, float seconds, kkh_stage &stage);

    // Whether the last step's pose is for a rig like this body's.
    bool fits(const kkh_body &body) const
    {
        return joints.size() == body.rig->joint_count;
    }

    // Where a point that the head carries at rest is now, in the world.
    void follow_head(const kkh_stage &stage, float point[3]) const;

  private:
    Owned<kkh_clips> builtin, dropped;
    std::vector<Pose> all_poses;
    size_t current = 0;
    Owned<kkh_motion> motion;
    bool motion_is_exact = false;
    float time = 0, fade = 1;
    std::vector<kkh_transform> joints, fading_from;
    std::vector<float> matrices;
    uint32_t head = KKH_NONE;

    kkh_body face_body{}; // the stage's, perhaps without its morphs
    Owned<kkh_face_animator> face;
    bool has_face = false, face_is_lively = false;
    size_t emotion = 0; // 0 is neutral, and the face's own follow
    float emotion_fade = 1;
    std::vector<float> morph_weights;

    float angle = 0, spin = 0;
    bool homing = false;

    Owned<kkh_sway> sway;
    bool sway_is_current = false;
    std::array<std::vector<float>, KKH_MAX_SWAY_RANGES> swung; // positions, and then normals

    void refit(const kkh_creator_info &info, const kkh_stage &stage);
    bool move_body(const kkh_rig &rig, float seconds);
    void make_face(const kkh_body &body);
    void feel(float seconds);
    bool move_face(float seconds, kkh_stage &stage);
    bool turn(float seconds, kkh_stage &stage);
    bool swing(const kkh_creator_info &info, float seconds, kkh_stage &stage);
};

} // namespace kkh

#endif
