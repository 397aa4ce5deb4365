// Line drawings, so that the screen needs no image files and is sharp at any size.
#ifndef KKH_SCREEN_ICONS_HPP
#define KKH_SCREEN_ICONS_HPP

#include "rect.hpp"

#include <string_view>

namespace kkh
{

// Fills a square. A name that has no icon gets three dots.
void draw_icon(ImDrawList &list, std::string_view name, const Rect &square, ImU32 colour);

} // namespace kkh

#endif
