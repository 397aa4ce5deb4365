// A small toolkit on ImGui's draw list: hit tests, a focus that arrows and sticks move, and scrolling.
// ImGui's own widgets would take the game's style, and its navigation differs from one release to the next.
#ifndef KKH_SCREEN_UI_HPP
#define KKH_SCREEN_UI_HPP

#include "fonts.hpp"
#include "input.hpp"

#include <map>
#include <string_view>
#include <vector>

namespace kkh
{

namespace colour
{
constexpr ImU32 rail = IM_COL32(15, 17, 22, 255);
constexpr ImU32 panel = IM_COL32(24, 27, 34, 255);
constexpr ImU32 raised = IM_COL32(39, 43, 53, 255);
constexpr ImU32 hovered = IM_COL32(56, 62, 75, 255);
constexpr ImU32 row = IM_COL32(255, 255, 255, 12);
constexpr ImU32 glass = IM_COL32(18, 20, 26, 205);
constexpr ImU32 shade = IM_COL32(8, 9, 12, 130);
constexpr ImU32 text = IM_COL32(238, 240, 244, 255);
constexpr ImU32 quiet = IM_COL32(158, 165, 178, 255);
constexpr ImU32 faint = IM_COL32(96, 103, 117, 255);
constexpr ImU32 accent = IM_COL32(245, 179, 78, 255);
constexpr ImU32 accent_hovered = IM_COL32(255, 201, 119, 255);
constexpr ImU32 on_accent = IM_COL32(33, 23, 8, 255);
constexpr ImU32 trouble = IM_COL32(255, 122, 110, 255);
} // namespace colour

// Tab, or the gamepad's Back, moves the focus to the next group. An open popup takes all input.
enum class FocusGroup {
    tabs,
    header,
    controls,
    actions,
    views,
    tools,
    finish,
    popup
};

enum class Align {
    left,
    centre,
    right
};

struct Scroller {
    bool sideways = false;
    float offset = 0, wanted = 0, extent = 0;
    Rect view;
};

struct Widget {
    std::string name, label;
    Rect rect;   // for moving the focus
    Rect target; // what the mouse can reach of it
    FocusGroup zone;
    Scroller *scroller;
    bool focusable;
};

struct Interaction {
    bool hovered = false;
    bool held = false;    // by the mouse
    bool focused = false; // and the player is on keys or a pad
    bool clicked = false; // by any device

    bool lit() const
    {
        return hovered || held || focused;
    }
};

class Ui
{
  public:
    Ui(const kkh_creator *words, const kkh_screen_renderer &renderer, const std::string &font_folder,
       float scale);

    // In the creator's language. With `value`, that takes the place of the text's "{}".
    std::string_view tr(std::string_view english) const;
    std::string tr(std::string_view english, std::string_view value) const;
    bool is_touched() const; // by fingers, so that there may be no keyboard

    // With a popup, all input goes to FocusGroup::popup.
    void begin(const kkh_pad *pad, bool has_popup);
    void end();

    Input input;
    Rect display;
    float u = 1; // the size of one unit of the design
    FocusGroup zone = FocusGroup::tabs;
    ImDrawList *list = nullptr;
    std::string home; // the widget that the focus falls back on: the open tab

    // Declares a widget. `target`, if given, is the part of it that takes clicks.
    Interaction interact(const std::string &name, std::string_view label, const Rect &rect,
                         const Rect *target = nullptr);
    // Declares a widget that never takes the focus, because keys and pads have another way to its action.
    Interaction interact_by_mouse(const std::string &name, std::string_view label, const Rect &rect);
    // Declares something that is only read.
    void describe(const std::string &name, std::string_view label, const Rect &rect);
    // Whether a held slider follows the mouse. It does not if the player set off up or down, to scroll.
    bool slides();
    bool mouse_is_over(const Rect &rect) const;
    bool is_visible(const Rect &rect) const;

    const std::string &focus() const
    {
        return focused;
    }
    bool has_focus(const std::string &name) const
    {
        return focused == name && takes_input();
    }
    void set_focus(const std::string &name);
    void focus_zone(FocusGroup wanted)
    {
        entering = int(wanted);
    }
    void reveal(const std::string &name)
    {
        revealing = name;
    }
    // For a widget that the next frame will be the first to show: it gets the focus, in the list's middle.
    void reveal_later(const std::string &name)
    {
        awaited = name;
    }
    FocusGroup focused_zone() const
    {
        return last_zone;
    }
    const std::vector<Widget> &widgets() const
    {
        return shown;
    }
    bool is_busy() const
    {
        return busy;
    }
    bool is_modal() const
    {
        return modal;
    }
    void keep_busy()
    {
        busy = true;
    }

    // Returns the view, moved by the scroll. Cut what it holds off that, and pass the rest to end_scroll.
    Rect begin_scroll(Scroller &scrolled, const Rect &view);
    void end_scroll(const Rect &rest);

    void fill(const Rect &rect, ImU32 with, float rounding = 0) const;
    void outline(const Rect &rect, ImU32 with, float rounding) const; // just outside it
    void icon(std::string_view name, const Rect &rect, ImU32 with, float size = 20) const;
    // One line, in the middle of the rectangle's height, and cut short if it does not fit.
    void text(Type type, std::string_view words, const Rect &rect, ImU32 with,
              Align align = Align::left) const;
    void paragraph(Type type, std::string_view words, const Rect &rect, ImU32 with) const;
    ImVec2 measure(Type type, std::string_view words, float wrap_width = 0) const;

  private:
    const kkh_creator *creator;
    Fonts fonts;
    InputReader reader;
    float extra_scale;
    bool modal = false, mouse_is_ours = false, busy = false;
    std::vector<Widget> shown;
    Scroller *scroller = nullptr;
    Scroller *dragged = nullptr; // by the mouse or a finger
    std::string focused, held, revealing, awaited, arriving;
    std::map<FocusGroup, std::string> last_in_zone;
    FocusGroup last_zone = FocusGroup::tabs;
    int entering = -1;
    ImVec2 pressed_at;
    bool sliding = false;

    bool takes_input() const
    {
        return modal == (zone == FocusGroup::popup);
    }
    Interaction declare(Widget widget);
    void drag_to_scroll(Scroller &scrolled);
    void move_focus();
    const Widget *find(const std::string &name) const;
    const Widget *entry_of(FocusGroup wanted) const;
    const Widget *neighbour(const Widget &from) const;
};

} // namespace kkh

#endif
