// The three kinds of control: a slider, swatches with a free picker, and a grid of pictures.
#include "screen.hpp"

#include <cctype>
#include <cmath>
#include <sstream>
#include <utility>

namespace kkh
{
namespace
{

struct Control {
    uint32_t index;
    const kkh_control &about;
    kkh_control_state state;
    std::string label;
};

// Lays equal cells out in rows that fill the width.
class Grid
{
  public:
    Grid(Rect &within, float least_width, float spacing, float margin)
        : space(within), gap(spacing), side(margin),
          columns(std::max(1, int((space.w - 2 * side + gap) / (least_width + gap)))),
          width((space.w - 2 * side + gap) / float(columns) - gap)
    {
    }

    Rect next(float extra_height)
    {
        if (filled++ % columns == 0)
            row = space.cut_top(width + extra_height, gap).inset(side, 0);
        return row.cut_left(width, gap);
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

ImU32 packed(const float rgb[3])
{
    return ImGui::ColorConvertFloat4ToU32({rgb[0], rgb[1], rgb[2], 1});
}

std::array<float, 3> rgb_of(const std::array<float, 3> &hsv)
{
    std::array<float, 3> rgb{};
    ImGui::ColorConvertHSVtoRGB(hsv[0], hsv[1], hsv[2], rgb[0], rgb[1], rgb[2]);
    return rgb;
}

void reset(Screen &screen, const Control &control)
{
    check(screen, kkh_creator_reset(screen.creator, control.index, &screen.error), "Could not reset");
    screen.ui.keep_busy();
}

void show_slider(Screen &screen, const Control &control, Rect &space)
{
    const kkh_control &about = control.about;
    const Slide slide = draw_slider(screen.ui,
                                    {about.name, control.label, control.state.text, about.low_label,
                                     about.high_label, control.state.value, about.minimum, about.maximum,
                                     about.default_value, control.state.enabled, control.state.changed},
                                    space);
    if (slide.value)
        check(screen, kkh_creator_drag(screen.creator, control.index, *slide.value, &screen.error),
              "That cannot go further");
    if (slide.reset)
        reset(screen, control);
    if (slide.lit)
        screen.hint = {control.label, about.description};
    screen.dragging |= slide.dragging;
}

void show_caption(Screen &screen, const Control &control, std::string_view value, Rect &space)
{
    const float u = screen.ui.u;
    if (draw_caption(screen.ui, control.about.name, control.label, value,
                     space.cut_top(34 * u, 2 * u).inset(10 * u, 7 * u), control.state.enabled,
                     control.state.changed))
        reset(screen, control);
}

Interaction interact_with_option(Screen &screen, const Control &control, uint32_t at, const Rect &cell)
{
    const kkh_option &option = control.about.options[at];
    const std::string name =
        std::string(control.about.name) + ":" + (option.name[0] ? option.name : option.label);
    const Interaction touch = screen.ui.interact(name, option.label, cell);
    if (touch.clicked && control.state.enabled)
        check(screen, kkh_creator_choose(screen.creator, control.index, at, &screen.error),
              "Could not choose that");
    if (screen.ui.has_focus(name) && screen.ui.input.reset)
        reset(screen, control);
    if (touch.lit())
        screen.hint = {option.label, control.about.description};
    return touch;
}

void draw_disc(const Ui &ui, const Rect &cell, ImU32 with, const Interaction &touch, bool chosen)
{
    const float radius = cell.w / 2;
    const bool ringed = chosen || touch.lit();
    ui.list->AddCircleFilled(cell.centre(), radius - (ringed ? 4 : 1.5f) * ui.u, with, 32);
    ui.list->AddCircle(cell.centre(), radius - (ringed ? 4 : 1.5f) * ui.u, IM_COL32(255, 255, 255, 36), 32,
                       ui.u);
    if (ringed)
        ui.list->AddCircle(cell.centre(), radius, chosen && !touch.focused ? colour::accent : colour::text,
                           32, 2 * ui.u);
}

void show_picker(Screen &screen, const Control &control, Rect &space)
{
    static const char *const labels[] = {"Hue", "Saturation", "Brightness"};
    Picker &picker = screen.picker;
    const float *rgb = control.state.colour;
    if (picker.stands_for != control.state.text)
        ImGui::ColorConvertRGBtoHSV(rgb[0], rgb[1], rgb[2], picker.hsv[0], picker.hsv[1], picker.hsv[2]);
    for (size_t channel = 0; channel < 3; channel++) {
        const float value = picker.hsv[channel];
        const std::string text = channel == 0 ? std::to_string(std::lround(360 * value)) + "\xC2\xB0"
                                              : std::to_string(std::lround(100 * value)) + "%";
        Slider slider{
            std::string("picker:") + labels[channel], labels[channel], text, "", "", value, 0, 1, 0};
        slider.gradient = [&](float share) {
            std::array<float, 3> hsv = channel == 0 ? std::array<float, 3>{0, 0.7f, 0.9f} : picker.hsv;
            hsv[channel] = share;
            return packed(rgb_of(hsv).data());
        };
        const Slide slide = draw_slider(screen.ui, slider, space);
        screen.dragging |= slide.dragging;
        if (slide.lit)
            screen.hint = {control.label, control.about.description};
        if (!slide.value)
            continue;
        picker.hsv[channel] = *slide.value;
        check(
            screen,
            kkh_creator_drag_colour(screen.creator, control.index, rgb_of(picker.hsv).data(), &screen.error),
            "Could not colour that");
    }
    picker.stands_for = kkh_creator_state(screen.creator, control.index).text;
}

void show_swatches(Screen &screen, const Control &control, Rect &space)
{
    Ui &ui = screen.ui;
    const kkh_control &about = control.about;
    const bool enabled = control.state.enabled;
    uint32_t chosen = KKH_NONE;
    for (uint32_t at = 0; at < about.option_count; at++)
        chosen = kkh_creator_is_chosen(screen.creator, control.index, at) ? at : chosen;
    show_caption(screen, control, chosen != KKH_NONE ? about.options[chosen].label : control.state.text,
                 space);
    Grid grid(space, (about.option_count > 16 ? 28 : 36) * ui.u, 6 * ui.u, 10 * ui.u);
    for (uint32_t at = 0; at < about.option_count; at++) {
        const Rect cell = grid.next(0);
        const ImU32 with = packed(about.options[at].colour);
        draw_disc(ui, cell, enabled ? with : with & IM_COL32(255, 255, 255, 48),
                  interact_with_option(screen, control, at, cell), at == chosen);
    }
    const Rect cell = grid.next(0);
    const Interaction touch = ui.interact(std::string(about.name) + ":any", "Any colour", cell);
    const bool open = enabled && screen.picker.control == control.index;
    const bool custom = enabled && chosen == KKH_NONE;
    draw_disc(ui, cell, custom ? packed(control.state.colour) : colour::raised, touch, custom);
    const bool light = custom && control.state.colour[1] > 0.55f;
    ui.icon(open ? "close" : "plus", cell,
            !enabled ? colour::faint
            : light  ? colour::on_accent
                     : colour::text,
            16);
    if (touch.lit())
        screen.hint = {"Any colour", "Mix your own from hue, saturation and brightness."};
    if (touch.clicked) {
        screen.picker = {open ? KKH_NONE : control.index, {}, ""};
        ui.reveal("picker:Brightness");
    }
    if (enabled && screen.picker.control == control.index)
        show_picker(screen, control, space);
    space.cut_top(4 * ui.u);
}

void draw_tile(Screen &screen, const Control &control, uint32_t at, Rect cell)
{
    Ui &ui = screen.ui;
    const Interaction touch = interact_with_option(screen, control, at, cell);
    if (!ui.is_visible(cell))
        return;
    const bool chosen = kkh_creator_is_chosen(screen.creator, control.index, at);
    ui.fill(cell, chosen ? colour::accent : touch.lit() ? colour::hovered : colour::raised, 9);
    if (touch.focused)
        ui.outline(cell, colour::text, 9);
    const Rect photo = cell.cut_top(cell.w).inset(3 * ui.u);
    const int pixels = int(std::ceil(photo.w * std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0f)));
    const uint64_t texture =
        at == 0 ? 0 : screen.thumbnails.get(control.index, at, control.state.samples, pixels);
    if (texture != 0) {
        ui.list->AddImageRounded(texture_id(texture), photo.low(), photo.high(), {0, 0}, {1, 1},
                                 IM_COL32_WHITE, 7 * ui.u);
    } else {
        ui.fill(photo, colour::panel, 7);
        ui.icon(at == 0 ? "none" : kkh_creator_tab(screen.creator, control.about.tab)->name, photo,
                colour::faint, 36);
    }
    cell.cut_bottom(3 * ui.u);
    ui.text(Type::caption, control.about.options[at].label, cell.inset(3 * ui.u, 0),
            chosen ? colour::on_accent : colour::text, Align::centre);
}

bool has_word_of(std::string_view label, const std::string &search)
{
    std::istringstream words(search);
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    for (std::string word; words >> word;)
        if (std::search(label.begin(), label.end(), word.begin(), word.end(), same) != label.end())
            return true;
    return false;
}

void show_tiles(Screen &screen, const Control &control, Rect &space)
{
    Ui &ui = screen.ui;
    const kkh_option *options = control.about.options;
    const auto matches_search = [&](const kkh_option &option) {
        return has_word_of(option.label, screen.search);
    };
    const bool narrowed = std::any_of(options + 1, options + control.about.option_count, matches_search);
    show_caption(screen, control, control.state.text, space);
    Grid grid(space, (screen.control_scroller.view.h < 320 * ui.u ? 80 : 104) * ui.u, 8 * ui.u, 10 * ui.u);
    std::string_view group = options[0].group; // the first group needs no heading but the caption
    for (uint32_t at = 0; at < control.about.option_count; at++) {
        if (narrowed && !matches_search(options[at]))
            continue;
        if (!narrowed && options[at].group != std::exchange(group, options[at].group)) {
            grid.end_row();
            ui.text(Type::body, group, space.cut_top(32 * ui.u).inset(10 * ui.u, 0), colour::quiet);
        }
        draw_tile(screen, control, at, grid.next(22 * ui.u));
    }
}

} // namespace

void draw_control(Screen &screen, uint32_t index, Rect &space)
{
    const kkh_control &about = *kkh_creator_control(screen.creator, index);
    Control control{index, about, kkh_creator_state(screen.creator, index), about.label};
    if (about.side != 0 && !screen.info.mirrored)
        control.label += about.side == KKH_SLIDER_LEFT ? ", left" : ", right";
    if (about.kind == KKH_CONTROL_SLIDER)
        show_slider(screen, control, space);
    else if (about.kind == KKH_CONTROL_COLOUR)
        show_swatches(screen, control, space);
    else
        show_tiles(screen, control, space);
}

} // namespace kkh
