// Rectangles, in ImGui's units.
#ifndef KKH_SCREEN_RECT_HPP
#define KKH_SCREEN_RECT_HPP

#include <imgui.h>

#include <algorithm>

namespace kkh
{

struct Rect {
    float x = 0, y = 0, w = 0, h = 0;

    float right() const
    {
        return x + w;
    }
    float bottom() const
    {
        return y + h;
    }
    ImVec2 low() const
    {
        return {x, y};
    }
    ImVec2 high() const
    {
        return {right(), bottom()};
    }
    ImVec2 centre() const
    {
        return {x + w / 2, y + h / 2};
    }
    bool empty() const
    {
        return w <= 0 || h <= 0;
    }
    bool contains(ImVec2 point) const
    {
        return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
    }
    Rect inset(float across, float down) const
    {
        return {x + across, y + down, w - 2 * across, h - 2 * down};
    }
    Rect inset(float all) const
    {
        return inset(all, all);
    }
    Rect middle(float width, float height) const
    {
        return inset((w - width) / 2, (h - height) / 2);
    }

    Rect clipped_to(const Rect &other) const
    {
        const float left = std::max(x, other.x);
        const float top = std::max(y, other.y);
        return {left, top, std::min(right(), other.right()) - left, std::min(bottom(), other.bottom()) - top};
    }

    // Each takes a strip off one side, and then a gap, and returns the strip.
    Rect cut_top(float size, float gap = 0)
    {
        y += size + gap;
        h -= size + gap;
        return {x, y - size - gap, w, size};
    }

    Rect cut_bottom(float size, float gap = 0)
    {
        h -= size + gap;
        return {x, bottom() + gap, w, size};
    }

    Rect cut_left(float size, float gap = 0)
    {
        x += size + gap;
        w -= size + gap;
        return {x - size - gap, y, size, h};
    }

    Rect cut_right(float size, float gap = 0)
    {
        w -= size + gap;
        return {right() + gap, y, size, h};
    }
};

} // namespace kkh

#endif
