// The stage's camera: one of the creator's views, turned, panned and zoomed by the player, and gliding there.
#ifndef KKH_SCREEN_ORBIT_HPP
#define KKH_SCREEN_ORBIT_HPP

#include "animator.hpp"
#include "lens.hpp"

namespace kkh
{

inline bool shows_head(kkh_view view)
{
    return view == KKH_VIEW_FACE || view == KKH_VIEW_PROFILE || view == KKH_VIEW_HAIR;
}

class Orbit
{
  public:
    kkh_view view() const
    {
        return current;
    }
    void look_at(kkh_view view);
    // So much of the stage's width on each side is under buttons, and no place for the figure.
    void keep_clear(float width)
    {
        margin = width;
    }
    void turn(float across, float down); // radians
    void pan(float across, float down);  // moves the picture, by so much of its height
    // Divides the distance by exp(inwards). What lies at `pointer`, in the picture's heights from its middle,
    // stays there. With no pointer, zooming in on the whole body ends at the face.
    void zoom(float inwards, std::optional<ImVec2> pointer);

    // Fills the stage's camera. The view is not framed anew while a control is being dragged, so that the
    // player sees a body grow and shrink, unless it would leave the picture.
    void step(const kkh_creator *creator, const Animator &animator, bool dragging, float seconds,
              kkh_stage &stage);

  private:
    kkh_view current = KKH_VIEW_BODY;
    kkh_camera framed{}, face{}, shown{};
    bool stale = true, switched = true;
    Point shift{}; // of the target
    float margin = 0, aspect = 0, yaw = 0, pitch = 0, closeness = 0;

    void move_target(float right, float up);
    kkh_camera wanted(const Animator &animator, const kkh_stage &stage) const;
};

} // namespace kkh

#endif
