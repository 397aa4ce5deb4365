#include "widgets.hpp"

#include <cmath>

namespace kkh
{
namespace
{

constexpr float corner = 9;

ImU32 background_of(const Button &button, ButtonStyle finish, bool lit)
{
    if (finish == ButtonStyle::primary || (button.on && finish != ButtonStyle::row))
        return lit ? colour::accent_hovered : colour::accent;
    if (lit && button.enabled)
        return finish == ButtonStyle::row ? colour::raised : colour::hovered;
    if (finish == ButtonStyle::row)
        return button.on ? colour::raised : 0;
    return finish == ButtonStyle::glass ? colour::glass : colour::raised;
}

ImU32 text_colour_of(const Button &button, ButtonStyle finish)
{
    if (finish == ButtonStyle::primary)
        return colour::on_accent;
    if (button.on)
        return finish == ButtonStyle::row ? colour::accent : colour::on_accent;
    return button.enabled ? colour::text : colour::faint;
}

void draw_gradient(const Ui &ui, const Slider &slider, const Rect &track)
{
    constexpr int pieces = 12;
    const Rect bar = track.middle(track.w, 8 * ui.u);
    ui.list->AddCircleFilled({bar.x, bar.centre().y}, bar.h / 2, slider.gradient(0));
    ui.list->AddCircleFilled({bar.right(), bar.centre().y}, bar.h / 2, slider.gradient(1));
    for (int piece = 0; piece < pieces; piece++) {
        const float from = float(piece) / pieces, to = float(piece + 1) / pieces;
        const ImU32 left = slider.gradient(from), right = slider.gradient(to);
        ui.list->AddRectFilledMultiColor({bar.x + bar.w * from, bar.y}, {bar.x + bar.w * to, bar.bottom()},
                                         left, right, right, left);
    }
}

float share_of(const Slider &slider, float value)
{
    const float range = slider.maximum - slider.minimum;
    return range > 0 ? std::clamp((value - slider.minimum) / range, 0.0f, 1.0f) : 0;
}

void draw_track(const Ui &ui, const Slider &slider, const Rect &track, bool lit)
{
    const float u = ui.u;
    const ImVec2 knob{track.x + track.w * share_of(slider, slider.value), track.centre().y};
    if (slider.gradient) {
        draw_gradient(ui, slider, track);
    } else {
        const float rest = track.x + track.w * share_of(slider, slider.rest);
        const Rect bar = track.middle(track.w, 4 * u);
        ui.fill(bar.inset(-2 * u, 0), colour::hovered, 2);
        ui.fill({rest - u, bar.y - 3 * u, 2 * u, 10 * u}, colour::faint, 1);
        ui.fill({std::min(rest, knob.x), bar.y, std::fabs(rest - knob.x), bar.h},
                slider.enabled ? colour::accent : colour::faint);
    }
    const float radius = (lit ? 9.0f : 7.5f) * u;
    ui.list->AddCircleFilled(knob, radius + 2 * u, colour::shade, 24);
    ui.list->AddCircleFilled(knob, radius, slider.enabled ? colour::text : colour::faint, 24);
}

float value_under_mouse(const Ui &ui, const Slider &slider, const Rect &track)
{
    const float share = std::clamp((ui.input.mouse.x - track.x) / track.w, 0.0f, 1.0f);
    if (std::fabs(share - share_of(slider, slider.rest)) * track.w < 3 * ui.u)
        return slider.rest;
    return slider.minimum + share * (slider.maximum - slider.minimum);
}

// A fiftieth of the range at a time, and twice that once the key has been held for a while.
float value_after_step(const Ui &ui, const Slider &slider)
{
    const float step = (slider.maximum - slider.minimum) / (ui.input.repeats > 8 ? 25 : 50);
    const float steps = std::round((slider.value - slider.rest) / step) + float(ui.input.across);
    return std::clamp(slider.rest + steps * step, slider.minimum, slider.maximum);
}

} // namespace

float button_width(const Ui &ui, const Button &button)
{
    return std::ceil(ui.measure(Type::strong, button.label).x) + (button.icon.empty() ? 24.0f : 52.0f) * ui.u;
}

bool draw_button(Ui &ui, const Button &button, const Rect &rect, ButtonStyle finish, Hint *hint)
{
    const float u = ui.u;
    const Interaction touch = ui.interact(button.name, button.label, rect);
    const ImU32 ink = text_colour_of(button, finish);
    const Type type = finish == ButtonStyle::primary || button.on ? Type::strong : Type::body;
    ui.fill(rect, background_of(button, finish, touch.lit()), corner);
    if (touch.focused)
        ui.outline(rect, colour::text, corner);
    if (hint && touch.lit())
        *hint = {std::string(button.label), std::string(button.hint)};
    if (button.icon.empty()) {
        const bool in_row = finish == ButtonStyle::row;
        ui.text(type, button.label, rect.inset(in_row ? 12 * u : 0, 0), ink,
                in_row ? Align::left : Align::centre);
    } else if (rect.w < 64 * u) {
        ui.icon(button.icon, rect, ink);
    } else {
        const float wanted = ui.measure(type, button.label).x + 28 * u;
        const bool leftwards = finish == ButtonStyle::row || finish == ButtonStyle::glass;
        Rect inside =
            leftwards ? rect.inset(12 * u, 0) : rect.middle(std::min(wanted, rect.w - 8 * u), rect.h);
        ui.icon(button.icon, inside.cut_left(20 * u, (finish == ButtonStyle::row ? 12 : 8) * u), ink);
        ui.text(type, button.label, inside, ink);
    }
    return touch.clicked && button.enabled;
}

bool draw_caption(Ui &ui, const std::string &name, std::string_view label, std::string_view value, Rect line,
                  bool enabled, bool resettable)
{
    bool reset = false;
    if (resettable) {
        const Rect spot = line.cut_right(18 * ui.u, 6 * ui.u);
        const Interaction touch =
            ui.interact_by_mouse("reset:" + name, "Reset", spot.inset(-5 * ui.u, -2 * ui.u));
        ui.icon("reset", spot, touch.lit() ? colour::text : colour::quiet, 15);
        reset = touch.clicked;
    }
    const float width = std::min(ui.measure(Type::body, value).x, line.w / 2);
    ui.text(Type::body, value, line.cut_right(width, 8 * ui.u), resettable ? colour::accent : colour::quiet,
            Align::right);
    ui.text(Type::body, label, line, enabled ? colour::text : colour::faint);
    return reset;
}

Slide draw_slider(Ui &ui, const Slider &slider, Rect &space)
{
    const float u = ui.u;
    const bool has_ends = !slider.low_label.empty();
    const Rect row = space.cut_top((has_ends ? 68.0f : 54.0f) * u, 2 * u);
    Rect inside = row.inset(10 * u, 6 * u);
    const Rect line = inside.cut_top(20 * u);
    const Rect target = inside.cut_top(22 * u).inset(-2 * u, -2 * u);
    const Rect track = target.inset(10 * u, 0);
    const Interaction touch =
        ui.interact(slider.name, slider.label + " " + std::string(slider.text), row, &target);

    Slide slide;
    slide.lit = touch.lit();
    if (slider.enabled && touch.held && ui.slides())
        slide.value = value_under_mouse(ui, slider, track);
    if (slider.enabled && touch.focused && ui.input.across != 0) {
        slide.value = value_after_step(ui, slider);
        ui.input.across = 0;
    }
    slide.dragging = (touch.held && ui.input.mouse_down) || (touch.focused && ui.input.steering);
    slide.reset = slider.resettable && ui.has_focus(slider.name) && ui.input.reset;
    if (!ui.is_visible(row))
        return slide;

    if (slide.lit)
        ui.fill(row, colour::row, corner);
    if (touch.focused)
        ui.outline(row.inset(2 * u), colour::text, corner - 2);
    slide.reset |=
        draw_caption(ui, slider.name, slider.label, slider.text, line, slider.enabled, slider.resettable);
    draw_track(ui, slider, track, slide.lit && slider.enabled);
    const ImU32 ends = slider.enabled ? colour::quiet : colour::faint;
    ui.text(Type::caption, slider.low_label, inside, ends);
    ui.text(Type::caption, slider.high_label, inside, ends, Align::right);
    return slide;
}

} // namespace kkh
