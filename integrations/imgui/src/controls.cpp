// The kinds of control: a slider, swatches with a free picker, a grid of pictures, and switches.
#include "screen.hpp"

#include <cmath>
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
    check(screen, kkh_creator_reset(screen.creator, control.index, &screen.error), "Could not reset: {}.");
    screen.ui.keep_busy();
}

// Brings into view what the control changes, unless the player has since chosen another view of it.
void follow(Screen &screen, const Control &control)
{
    const kkh_view view = control.about.view;
    const bool out_of_sight = shows_head(view) != shows_head(screen.orbit.view());
    if (screen.search.text.empty() ? view != screen.suggested_view : out_of_sight)
        suggest_view(screen, view);
    check(screen, kkh_creator_uncover(screen.creator, control.index, &screen.error),
          "Could not show that: {}.");
}

void ask_for_value(Screen &screen, const Control &control, const Rect &line)
{
    const Keys keys = control.about.kind == KKH_CONTROL_COLOUR ? Keys::hexadecimal : Keys::digits;
    const std::string opener = keys == Keys::digits ? control.about.name : screen.ui.focus();
    const Field field{control.state.text};
    ask(screen,
        {control.label, field, keys,
         [&screen, control](const std::string &text) {
             follow(screen, control);
             return check(screen,
                          kkh_creator_type(screen.creator, control.index, text.c_str(), &screen.error),
                          "That did not work: {}.");
         }},
        opener, line);
}

void show_slider(Screen &screen, const Control &control, Rect &space)
{
    const kkh_control &about = control.about;
    const Slide slide = draw_slider(screen.ui,
                                    {about.name, control.label, control.state.text, about.low_label,
                                     about.high_label, control.state.value, about.minimum, about.maximum,
                                     about.default_value, control.state.enabled, control.state.changed},
                                    space);
    if (slide.value) {
        follow(screen, control);
        check(screen, kkh_creator_drag(screen.creator, control.index, *slide.value, &screen.error),
              "That cannot go further: {}.");
    }
    if (slide.reset)
        reset(screen, control);
    if (slide.types)
        ask_for_value(screen, control, slide.line);
    if (slide.lit)
        screen.hint = {control.label, about.description};
    screen.dragging |= slide.dragging;
}

void show_caption(Screen &screen, const Control &control, std::string_view value, Rect &space)
{
    const float u = screen.ui.u;
    const Slide slide = draw_caption(screen.ui,
                                     {control.about.name, control.label, value, control.state.enabled,
                                      control.state.changed, control.about.kind == KKH_CONTROL_COLOUR},
                                     space.cut_top(34 * u, 2 * u).inset(10 * u, 7 * u));
    if (slide.reset)
        reset(screen, control);
    if (slide.types)
        ask_for_value(screen, control, slide.line);
}

void choose(Screen &screen, const Control &control, uint32_t option)
{
    follow(screen, control);
    check(screen, kkh_creator_choose(screen.creator, control.index, option, &screen.error),
          "Could not choose that: {}.");
}

std::string option_widget(const Control &control, uint32_t at)
{
    const kkh_option &option = control.about.options[at];
    const char *unnamed = control.about.kind == KKH_CONTROL_COLOUR ? option.label : "None";
    return std::string(control.about.name) + ":" + (option.name[0] ? option.name : unnamed);
}

Interaction interact_with_option(Screen &screen, const Control &control, uint32_t at, const Rect &cell)
{
    const kkh_option &option = control.about.options[at];
    const std::string name = option_widget(control, at);
    const Interaction touch = screen.ui.interact(name, option.label, cell);
    if (touch.clicked && control.state.enabled)
        choose(screen, control, at);
    if (screen.ui.has_focus(name) && screen.ui.input.reset)
        reset(screen, control);
    if (touch.lit())
        screen.hint = {option.label, control.about.description};
    return touch;
}

void draw_disc(const Ui &ui, const Rect &cell, ImU32 with, const Interaction &touch, bool chosen)
{
    if (!ui.is_visible(cell))
        return;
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
        Slider slider{std::string("picker:") + labels[channel],
                      std::string(screen.ui.tr(labels[channel])),
                      text,
                      "",
                      "",
                      value,
                      0,
                      1,
                      0};
        slider.gradient = [&](float share) {
            std::array<float, 3> hsv = channel == 0 ? std::array<float, 3>{0, 0.7f, 0.9f} : picker.hsv;
            hsv[channel] = share;
            return packed(rgb_of(hsv).data());
        };
        const Slide slide = draw_slider(screen.ui, slider, space);
        screen.dragging |= slide.dragging;
        if (slide.lit)
            screen.hint = {control.label, control.about.description};
        if (slide.types)
            ask_for_value(screen, control, slide.line);
        if (!slide.value)
            continue;
        picker.hsv[channel] = *slide.value;
        check(
            screen,
            kkh_creator_drag_colour(screen.creator, control.index, rgb_of(picker.hsv).data(), &screen.error),
            "Could not colour that: {}.");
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
    const Interaction touch = ui.interact(std::string(about.name) + ":any", ui.tr("Any colour"), cell);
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
        explain(screen, "Any colour", "Mix your own from hue, saturation and brightness.");
    if (touch.clicked) {
        screen.picker = {open ? KKH_NONE : control.index, {}, ""};
        ui.reveal("picker:Brightness");
    }
    if (enabled && screen.picker.control == control.index)
        show_picker(screen, control, space);
    space.cut_top(4 * ui.u);
}

void show_tile(Screen &screen, const Control &control, uint32_t at, const Rect &cell)
{
    const kkh_option &option = control.about.options[at];
    const Interaction touch = interact_with_option(screen, control, at, cell);
    if (!screen.ui.is_visible(cell))
        return;
    Tile tile{
        option.label, kkh_creator_tab(screen.creator, control.about.tab)->name,
        kkh_creator_is_chosen(screen.creator, control.index, at), control.state.enabled,
        [&](int pixels) { return screen.thumbnails.get(control.index, at, control.state.samples, pixels); }};
    if (!option.name[0] || std::string_view(option.name) == "others") {
        tile.icon = option.name[0] ? "random" : "none";
        tile.picture = nullptr;
    }
    draw_tile(screen.ui, tile, touch, cell);
}

void show_tiles(Screen &screen, const Control &control, Rect &space)
{
    Ui &ui = screen.ui;
    const kkh_option *options = control.about.options;
    std::vector<uint32_t> found(control.about.option_count);
    found.resize(kkh_creator_list_options(screen.creator, control.index, screen.search.text.c_str(),
                                          found.data(), uint32_t(found.size())));
    const bool narrowed = found.size() < control.about.option_count;
    show_caption(screen, control, control.state.text, space);
    // Pictures that share their page with sliders are smaller, so that those stay near.
    const bool small = screen.control_scroller.view.h < 320 * ui.u ||
                       std::string_view(control.about.name).find("-preset") != std::string_view::npos;
    Grid grid(space, (small ? 80 : 104) * ui.u, 8 * ui.u, 10 * ui.u);
    std::string_view group = options[0].group; // the first group needs no heading but the caption
    for (const uint32_t at : found) {
        if (!narrowed && options[at].group != std::exchange(group, options[at].group)) {
            grid.end_row();
            ui.text(Type::body, group, space.cut_top(32 * ui.u).inset(10 * ui.u, 0), colour::quiet);
        }
        show_tile(screen, control, at, grid.next(22 * ui.u));
    }
}

void show_switches(Screen &screen, const Control &control, Rect &space)
{
    Ui &ui = screen.ui;
    show_caption(screen, control, "", space);
    Grid grid(space, 130 * ui.u, 6 * ui.u, 10 * ui.u);
    for (uint32_t at = 0; at < control.about.option_count; at++) {
        const bool on = kkh_creator_is_chosen(screen.creator, control.index, at);
        const Button button{option_widget(control, at), on ? "locked" : "unlocked",
                            control.about.options[at].label, control.about.description, on};
        if (draw_button(ui, button, grid.next(40 * ui.u - grid.cell_width()), ButtonStyle::row, &screen.hint))
            choose(screen, control, at);
    }
}

} // namespace

void draw_control(Screen &screen, uint32_t index, Rect &space)
{
    const kkh_control &about = *kkh_creator_control(screen.creator, index);
    Control control{index, about, kkh_creator_state(screen.creator, index), about.label};
    if (about.side != 0 && control.state.uneven)
        control.label = screen.ui.tr(about.side == KKH_SLIDER_LEFT ? "{}, left" : "{}, right", about.label);
    if (about.kind == KKH_CONTROL_SLIDER)
        show_slider(screen, control, space);
    else if (about.kind == KKH_CONTROL_COLOUR)
        show_swatches(screen, control, space);
    else if (about.kind == KKH_CONTROL_SWITCHES)
        show_switches(screen, control, space);
    else
        show_tiles(screen, control, space);
}

} // namespace kkh
