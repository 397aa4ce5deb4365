// Moving the focus among the widgets that a frame declared.
#include "ui.hpp"

#include <cfloat>
#include <cmath>
#include <utility>

namespace kkh
{
namespace
{

// How far it is from one rectangle to another in a direction, with straying to the side counted heavily.
// FLT_MAX if the other does not lie that way.
float distance(Rect from, Rect to, int across, int down)
{
    if (across != 0) {
        from = {from.y, from.x, from.h, from.w};
        to = {to.y, to.x, to.h, to.w};
    }
    const float ahead = across + down > 0 ? to.y - from.bottom() : from.y - to.bottom();
    if (ahead < -0.3f * std::min(from.h, to.h))
        return FLT_MAX;
    const float aside = std::max({0.0f, to.x - from.right(), from.x - to.right()});
    return ahead + (across != 0 ? 4 : 0.2f) * aside + 0.01f * std::fabs(to.x - from.x);
}

void scroll_to(const Widget &widget, float margin)
{
    Scroller &scroller = *widget.scroller;
    const Rect view = scroller.view;
    const float start =
        scroller.offset + (scroller.sideways ? widget.rect.x - view.x : widget.rect.y - view.y);
    const float spare = scroller.sideways ? view.w - widget.rect.w : view.h - widget.rect.h;
    margin = std::min(margin, spare / 2);
    scroller.wanted = std::min(std::max(scroller.wanted, start + margin - spare), start - margin);
}

} // namespace

void Ui::set_focus(const std::string &name)
{
    focused = revealing = name;
    busy = true;
}

const Widget *Ui::find(const std::string &name) const
{
    for (const Widget &widget : shown)
        if (widget.focusable && widget.name == name)
            return &widget;
    return nullptr;
}

// Where the focus last was in the zone, or else the first widget in sight.
const Widget *Ui::entry_of(FocusGroup wanted) const
{
    const auto last = last_in_zone.find(wanted);
    const Widget *remembered =
        last == last_in_zone.end() || wanted == FocusGroup::popup ? nullptr : find(last->second);
    if (remembered && !remembered->target.empty())
        return remembered;
    for (const Widget &widget : shown)
        if (widget.focusable && widget.zone == wanted && !widget.target.empty())
            return &widget;
    return nullptr;
}

// The nearest that way in the same zone, or else the nearest in sight.
const Widget *Ui::neighbour(const Widget &from) const
{
    for (const bool same_zone : {true, false}) {
        if (!same_zone && input.repeats > 0) // a held key stops at the end of its list
            break;
        const Widget *nearest = nullptr;
        float least = FLT_MAX;
        for (const Widget &to : shown) {
            if (!to.focusable || &to == &from || (to.zone == from.zone) != same_zone ||
                (!same_zone && to.target.empty()))
                continue;
            const bool in_line = to.rect.y < from.rect.bottom() && from.rect.y < to.rect.bottom();
            if (same_zone && input.across != 0 && !in_line)
                continue;
            const float far = distance(from.rect, to.rect, input.across, input.down);
            if (far < least) {
                least = far;
                nearest = &to;
            }
        }
        // Coming back to the tabs must not land on another tab than the open one.
        if (nearest)
            return !same_zone && nearest->zone == FocusGroup::tabs && find(home) ? find(home) : nearest;
    }
    return nullptr;
}

void Ui::move_focus()
{
    if (const Widget *arrived = find(std::exchange(arriving, std::exchange(awaited, "")))) {
        focused = arrived->name;
        if (arrived->scroller)
            scroll_to(*arrived, FLT_MAX);
        busy = true;
    }
    const Widget *from = find(focused);
    const Widget *to = entering < 0 ? nullptr : entry_of(FocusGroup(entering));
    entering = -1;
    if (!to && !from) // the focused widget went away with its tab or popup
        to = entry_of(modal ? FocusGroup::popup : last_zone);
    if (!to && !from && last_zone == FocusGroup::controls) // an empty list, such as a new cast
        to = entry_of(FocusGroup::header);
    if (!to && !from)
        to = find(home);
    if (!to && from && (input.across != 0 || input.down != 0))
        to = neighbour(*from);
    const int zones = int(FocusGroup::popup);
    for (int step = 1; !to && from && !modal && input.zone_step != 0 && step < zones; step++) {
        const FocusGroup next = FocusGroup((int(from->zone) + zones + step * input.zone_step) % zones);
        to = next == FocusGroup::tabs ? find(home) : entry_of(next);
    }
    if (to) {
        focused = to->name;
        busy = true;
    }
    const Widget *now = to ? to : from;
    if (now && now->zone != FocusGroup::popup) {
        last_zone = now->zone;
        last_in_zone[now->zone] = now->name;
    }
    for (const Widget *wanted : {input.device == Device::mouse ? nullptr : to, find(revealing)})
        if (wanted && wanted->scroller)
            scroll_to(*wanted, 48 * u);
    revealing.clear();
}

} // namespace kkh
