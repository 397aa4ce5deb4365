#include "widgets.hpp"

#include <cmath>

namespace kkh
{
namespace
{

constexpr float corner = 9;

ImU32 background_of(const Button &button, ButtonStyle finish, bool lit)
{
    finish = finish == ButtonStyle::tile ? ButtonStyle::row : finish;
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
        return finish == ButtonStyle::row || finish == ButtonStyle::tile ? colour::accent : colour::on_accent;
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

Button worded(const Ui &ui, Button button)
{
    button.label = ui.tr(button.label);
    button.hint = ui.tr(button.hint);
    return button;
}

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
    if (finish == ButtonStyle::tile) {
        Rect inside = rect.inset(0, 4 * u);
        ui.text(Type::caption, button.label, inside.cut_bottom(18 * u), ink, Align::centre);
        ui.icon(button.icon, inside, ink, 22);
    } else if (button.icon.empty()) {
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

Slide draw_caption(Ui &ui, const Caption &caption, Rect line)
{
    const float u = ui.u;
    Slide slide;
    slide.line = line;
    if (caption.resettable) {
        const Rect spot = line.cut_right(18 * u, 8 * u);
        const Interaction touch =
            ui.interact_by_mouse("reset:" + caption.name, ui.tr("Reset"), spot.inset(-3 * u, -2 * u));
        ui.icon("reset", spot, touch.lit() ? colour::text : colour::quiet, 15);
        slide.reset = touch.clicked;
    }
    const bool typeable = caption.typeable && caption.enabled;
    const float width = std::min(ui.measure(Type::body, caption.value).x, line.w / 2);
    const Rect value = line.cut_right(typeable ? std::max(width + 12 * u, 36 * u) : width, 8 * u);
    if (typeable) {
        const Interaction touch = ui.interact_by_mouse("type:" + caption.name, caption.value, value);
        ui.fill(value, touch.lit() ? colour::hovered : colour::row, 5);
        slide.types = touch.clicked;
    }
    ui.text(Type::body, caption.value, value, caption.resettable ? colour::accent : colour::quiet,
            Align::centre);
    ui.text(Type::body, caption.label, line, caption.enabled ? colour::text : colour::faint);
    return slide;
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
    const Slide caption = draw_caption(
        ui, {slider.name, slider.label, slider.text, slider.enabled, slider.resettable, !slider.gradient},
        line);
    slide.reset |= caption.reset;
    slide.types = caption.types || (touch.clicked && touch.focused && slider.enabled);
    slide.line = line;
    draw_track(ui, slider, track, slide.lit && slider.enabled);
    const ImU32 ends = slider.enabled ? colour::quiet : colour::faint;
    ui.text(Type::caption, slider.low_label, inside, ends);
    ui.text(Type::caption, slider.high_label, inside, ends, Align::right);
    return slide;
}

Grid::Grid(Rect &within, float least_width, float spacing, float margin)
    : space(within), gap(spacing), side(margin),
      columns(std::max(1, int((space.w - 2 * side + gap) / (least_width + gap)))),
      width((space.w - 2 * side + gap) / float(columns) - gap)
{
}

Rect Grid::next(float extra_height)
{
    if (filled++ % columns == 0)
        row = space.cut_top(width + extra_height, gap).inset(side, 0);
    return row.cut_left(width, gap);
}

void draw_tile(const Ui &ui, const Tile &tile, const Interaction &touch, Rect cell)
{
    if (!ui.is_visible(cell))
        return;
    ui.fill(cell, tile.chosen ? colour::accent : touch.lit() ? colour::hovered : colour::raised, corner);
    if (touch.focused)
        ui.outline(cell, colour::text, corner);
    const Rect photo = cell.cut_top(cell.w).inset(3 * ui.u);
    const int pixels = int(std::ceil(photo.w * std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0f)));
    const uint64_t texture = tile.picture ? tile.picture(pixels) : 0;
    if (texture != 0) {
        ui.list->AddImageRounded(texture_id(texture), photo.low(), photo.high(), {0, 0}, {1, 1},
                                 IM_COL32(255, 255, 255, tile.enabled ? 255 : 70), 7 * ui.u);
    } else {
        ui.fill(photo, colour::panel, 7);
        ui.icon(tile.icon, photo, colour::faint, 36);
    }
    cell.cut_bottom(3 * ui.u);
    const ImU32 ink = tile.chosen ? colour::on_accent : tile.enabled ? colour::text : colour::faint;
    ui.text(Type::caption, tile.label, cell.inset(3 * ui.u, 0), ink, Align::centre);
}

} // namespace kkh
