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
    tile,   // in a grid, with its words under its icon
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

// With its label and hint in the creator's language.
Button worded(const Ui &ui, Button button);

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
    bool types = false; // the player wants to type its value
    Rect line;          // where that is shown
};

// Cuts its row off the top of `space`.
Slide draw_slider(Ui &ui, const Slider &slider, Rect &space);

struct Caption {
    std::string name;
    std::string_view label, value;
    bool enabled, resettable, typeable;
};

// A label on the left, and on the right a value to click and a button to reset it. Fills `reset` and `types`.
Slide draw_caption(Ui &ui, const Caption &caption, Rect line);

// Lays equal cells out in rows that fill the width.
class Grid
{
  public:
    Grid(Rect &within, float least_width, float spacing, float margin);

    // A square, and `extra_height` more.
    Rect next(float extra_height);
    float cell_width() const
    {
        return width;
    }
    bool ends_row() const
    {
        return filled % columns == 0;
    }
    void end_row()
    {
        filled = 0;
    }

  private:
    Rect &space;
    float gap, side;
    int columns;
    float width;
    int filled = 0;
    Rect row;
};

struct Tile {
    std::string_view label, icon; // the icon stands in while there is no picture
    bool chosen, enabled;
    std::function<uint64_t(int pixels)> picture; // asked only while it is in sight
};

void draw_tile(const Ui &ui, const Tile &tile, const Interaction &touch, Rect cell);

} // namespace kkh

#endif
