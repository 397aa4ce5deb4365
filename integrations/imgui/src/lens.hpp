// Between the space of the stage's body and the display.
#ifndef KKH_SCREEN_LENS_HPP
#define KKH_SCREEN_LENS_HPP

#include "rect.hpp"

#include <kkhuman/screen.h>

#include <array>
#include <optional>

namespace kkh
{

using Point = std::array<float, 3>;

// A camera's right, up and back.
std::array<Point, 3> axes_of(const kkh_camera &camera);

class Lens
{
  public:
    // `world` moves the body, or is null for the camera's own space.
    Lens(const kkh_camera &camera, const float *world, const Rect &stage);

    Point eye;
    Point direction_to(ImVec2 pixel) const;
    std::optional<ImVec2> pixel_of(const float point[3]) const; // none for what is behind the eye

  private:
    std::array<Point, 3> axes;
    ImVec2 centre;
    float focal_length; // in the display's units
};

} // namespace kkh

#endif
