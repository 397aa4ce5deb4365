// The buttons and sliders that the screen is made of.
#ifndef KKH_SCREEN_WIDGETS_HPP
#define KKH_SCREEN_WIDGETS_HPP

#include "ui.hpp"

#include <functional>
#include <optional>

namespace kkh
{

enum class ButtonStyle {
    raised, // on the panel
    glass,  // over the stage
    row,    // in a list, with its words on the left
    primary
};

struct Button {
    std::string name;
    std::string_view icon; // or empty
    std::string_view label;
    std::string_view hint = {};
    bool on = false;
    bool enabled = true;
};

// The help text at the foot of the panel, for the hovered or focused widget.
struct Hint {
    std::string title, text;
};

float button_width(const Ui &ui, const Button &button);

// True when it is pressed. It shows its icon alone if there is no room for its label.
bool draw_button(Ui &ui, const Button &button, const Rect &rect, ButtonStyle finish, Hint *hint = nullptr);

struct Slider {
    std::string name, label;
    std::string_view text, low_label, high_label;
    float value, minimum, maximum;
    float rest; // where the filled part starts, and what the mouse snaps to
    bool enabled = true;
    bool resettable = false;
    std::function<ImU32(float share)> gradient = {}; // paints the track, for a colour
};

struct Slide {
    std::optional<float> value;
    bool dragging = false; // the player is still holding it
    bool reset = false;
    bool lit = false;
};

// Cuts its row off the top of `space`.
Slide draw_slider(Ui &ui, const Slider &slider, Rect &space);

// A label on the left and a value on the right, with a button to reset it. True when that is pressed.
bool draw_caption(Ui &ui, const std::string &name, std::string_view label, std::string_view value, Rect line,
                  bool enabled, bool resettable);

} // namespace kkh

#endif
