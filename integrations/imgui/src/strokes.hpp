// ImGui's outline calls, whose last two arguments changed places in 1.92.8.
// The order is read from the declaration, which also holds for builds between two releases.
#ifndef KKH_SCREEN_STROKES_HPP
#define KKH_SCREEN_STROKES_HPP

#include <imgui.h>

#include <type_traits>

namespace kkh
{

template <typename List, typename = void> struct ThicknessComesFirst : std::false_type {
};

template <typename List>
struct ThicknessComesFirst<
    List, std::void_t<decltype(static_cast<void (List::*)(ImU32, float, ImDrawFlags)>(&List::PathStroke))>>
    : std::true_type {
};

template <typename List> void stroke_path(List &list, ImU32 colour, float thickness, ImDrawFlags flags = 0)
{
    if constexpr (ThicknessComesFirst<List>::value)
        list.PathStroke(colour, thickness, flags);
    else
        list.PathStroke(colour, flags, thickness);
}

template <typename List>
void stroke_rect(List &list, ImVec2 low, ImVec2 high, ImU32 colour, float rounding, float thickness)
{
    if constexpr (ThicknessComesFirst<List>::value)
        list.AddRect(low, high, colour, rounding, thickness, 0);
    else
        list.AddRect(low, high, colour, rounding, 0, thickness);
}

} // namespace kkh

#endif
