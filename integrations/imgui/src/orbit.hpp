// The stage's camera: one of the creator's views, turned and zoomed by the player, and gliding there.
#ifndef KKH_SCREEN_ORBIT_HPP
#define KKH_SCREEN_ORBIT_HPP

#include "animator.hpp"

namespace kkh
{

class Orbit
{
  public:
    kkh_view view() const
    {
        return current;
    }
    void look_at(kkh_view view);
    void turn(float across, float down); // radians
    void zoom(float inwards);            // the distance is divided by exp(inwards)

    // Fills the stage's camera. The view is not framed anew while a control is being dragged, so that the
    // player sees a body grow and shrink, unless it would leave the picture.
    void step(const kkh_creator *creator, const Animator &animator, bool dragging, float seconds,
              kkh_stage &stage);

  private:
    kkh_view current = KKH_VIEW_BODY;
    kkh_camera framed{}, face{}, shown{};
    bool stale = true;
    float aspect = 0, yaw = 0, pitch = 0, closeness = 0;

    kkh_camera wanted(const Animator &animator, const kkh_stage &stage) const;
};

} // namespace kkh

#endif
