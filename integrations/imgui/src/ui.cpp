// The toolkit's frame, hit tests, scrolling and drawing.
#include "ui.hpp"

#include "icons.hpp"
#include "strokes.hpp"

#include <cfloat>
#include <cmath>

namespace kkh
{
namespace
{

// The design is for 1280 x 720, or 400 x 800 upright. A smaller window gets less in it, not smaller words.
float scale_for(const Rect &display)
{
    const float fit = display.w >= display.h ? std::min(display.w / 1280, display.h / 720)
                                             : std::min(display.w / 560, display.h / 900);
    const float least =
        std::min({1.0f, std::min(display.w, display.h) / 360, std::max(display.w, display.h) / 620});
    return std::clamp(std::floor(std::max(fit, least) * 8) / 8, 0.5f,
                      6.0f); // few sizes, as each remakes the font
}

} // namespace

Ui::Ui(const kkh_creator *words, const kkh_screen_renderer &renderer, const std::string &font_folder,
       float scale)
    : creator(words), fonts(renderer, font_folder), extra_scale(scale)
{
}

std::string_view Ui::tr(std::string_view english) const
{
    const std::string key(english);
    const char *words = kkh_creator_translate(creator, key.c_str());
    return words == key.c_str() ? english : words;
}

std::string Ui::tr(std::string_view english, std::string_view value) const
{
    std::string line(tr(english));
    const size_t gap = line.find("{}");
    return gap == std::string::npos ? line : line.replace(gap, 2, value);
}

bool Ui::is_touched() const
{
    return (ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_IsTouchScreen) != 0;
}

void Ui::begin(const kkh_pad *pad, bool has_popup)
{
    const ImGuiIO &io = ImGui::GetIO();
    const ImGuiViewport *viewport = ImGui::GetMainViewport();
    display = {viewport->Pos.x, viewport->Pos.y, viewport->Size.x, viewport->Size.y};
    u = scale_for(display) * extra_scale;
    modal = has_popup;
    busy = false;
    shown.clear();
    input = reader.read(pad);
    if (input.mouse_pressed) {
        pressed_at = input.mouse;
        held.clear();
        dragged = nullptr;
        sliding = false;
    }
    ImGui::SetNextWindowPos(display.low());
    ImGui::SetNextWindowSize({display.w, display.h});
    ImGui::Begin("kkhuman creator", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoSavedSettings |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    mouse_is_ours = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    if (io.WantTextInput) { // a window of the game's is being typed in
        Input mouse_alone;
        mouse_alone.seconds = input.seconds;
        mouse_alone.mouse = input.mouse;
        input = mouse_alone;
    }
    fonts.push(u * std::max(io.DisplayFramebufferScale.x, 1.0f));
    list = ImGui::GetWindowDrawList();
    list->PushClipRect(display.low(), display.high());
}

void Ui::end()
{
    list->PopClipRect();
    fonts.pop();
    ImGui::End();
    if (!input.mouse_down) {
        held.clear();
        dragged = nullptr;
    }
    move_focus();
    busy = busy || input.steering;
}

bool Ui::mouse_is_over(const Rect &rect) const
{
    return mouse_is_ours && takes_input() && rect.contains(input.mouse);
}

bool Ui::is_visible(const Rect &rect) const
{
    return !rect.clipped_to(scroller ? scroller->view : display).empty();
}

Interaction Ui::declare(Widget widget)
{
    widget.target = widget.target.clipped_to(scroller ? scroller->view : display);
    widget.focusable = widget.focusable && takes_input();
    const bool over = mouse_is_over(widget.target) && !dragged;
    if (over && input.mouse_pressed) { // what is drawn later lies on top, and takes it
        held = widget.name;
        if (widget.focusable)
            focused = widget.name;
    }
    Interaction touch;
    touch.held = held == widget.name && takes_input();
    touch.hovered = input.device == Device::mouse && (held.empty() || touch.held) && !dragged &&
                    mouse_is_over(widget.rect.clipped_to(scroller ? scroller->view : display));
    touch.focused = widget.focusable && focused == widget.name && input.device != Device::mouse;
    touch.clicked = (touch.held && over && input.mouse_released) || (touch.focused && input.accept);
    if (touch.clicked) {
        input.accept = false;
        busy = true; // what was drawn before it in this frame may be out of date
    }
    shown.push_back(std::move(widget));
    return touch;
}

Interaction Ui::interact(const std::string &name, std::string_view label, const Rect &rect,
                         const Rect *target)
{
    return declare({name, std::string(label), rect, target ? *target : rect, zone, scroller, true});
}

Interaction Ui::interact_by_mouse(const std::string &name, std::string_view label, const Rect &rect)
{
    return declare({name, std::string(label), rect, rect, zone, scroller, false});
}

void Ui::describe(const std::string &name, std::string_view label, const Rect &rect)
{
    shown.push_back({name, std::string(label), rect, rect, zone, nullptr, false});
}

bool Ui::slides()
{
    sliding = sliding || std::fabs(input.mouse.x - pressed_at.x) > 3 * u || input.mouse_released;
    return sliding;
}

void Ui::drag_to_scroll(Scroller &scrolled)
{
    const float across = std::fabs(input.mouse.x - pressed_at.x);
    const float down = std::fabs(input.mouse.y - pressed_at.y);
    const bool along = scrolled.sideways ? across > std::max(8 * u, down) : down > std::max(8 * u, across);
    if (input.mouse_down && !sliding && !dragged && along && scrolled.extent > 0 && takes_input() &&
        mouse_is_ours && scrolled.view.contains(pressed_at)) {
        dragged = &scrolled;
        held.clear();
    }
    if (dragged == &scrolled)
        scrolled.offset = scrolled.wanted -= scrolled.sideways ? input.mouse_move.x : input.mouse_move.y;
}

Rect Ui::begin_scroll(Scroller &scrolled, const Rect &view)
{
    scroller = &scrolled;
    scrolled.view = view;
    if (mouse_is_over(view))
        scrolled.wanted -= input.wheel * 84 * u;
    drag_to_scroll(scrolled);
    scrolled.wanted = std::clamp(scrolled.wanted, 0.0f, scrolled.extent);
    const float gap = scrolled.wanted - scrolled.offset;
    scrolled.offset =
        std::fabs(gap) < 1 ? scrolled.wanted : scrolled.wanted - gap * std::exp(-20 * input.seconds);
    scrolled.offset = std::clamp(scrolled.offset, 0.0f, scrolled.extent);
    busy = busy || gap != 0;
    list->PushClipRect(view.low(), view.high(), true);
    Rect content = view;
    (scrolled.sideways ? content.x : content.y) -= std::round(scrolled.offset);
    return content;
}

void Ui::end_scroll(const Rect &rest)
{
    Scroller &scrolled = *scroller;
    const Rect view = scrolled.view;
    const float extent = std::max(0.0f, scrolled.sideways ? -rest.w : -rest.h);
    busy = busy || std::fabs(extent - scrolled.extent) > 0.5f;
    scrolled.extent = extent;
    list->PopClipRect();
    scroller = nullptr;
    if (scrolled.sideways || extent < 1)
        return;
    const Rect lane{view.right() - 10 * u, view.y, 10 * u, view.h};
    const float length = std::max(view.h * view.h / (view.h + extent), 24 * u);
    const Interaction bar = interact_by_mouse("scroll:" + std::to_string(int(zone)), "", lane);
    if (bar.held && view.h > length) {
        sliding = true;
        scrolled.wanted = (input.mouse.y - view.y - length / 2) / (view.h - length) * extent;
    }
    const float top = view.y + (view.h - length) * std::min(scrolled.offset / extent, 1.0f);
    fill(Rect{lane.x, top, lane.w, length}.inset(3 * u, 2 * u), bar.lit() ? colour::quiet : colour::hovered,
         2);
}

void Ui::fill(const Rect &rect, ImU32 with, float rounding) const
{
    if (is_visible(rect)) // a long list would overflow 16-bit indices
        list->AddRectFilled({std::round(rect.x), std::round(rect.y)},
                            {std::round(rect.right()), std::round(rect.bottom())}, with, rounding * u);
}

void Ui::outline(const Rect &rect, ImU32 with, float rounding) const
{
    const Rect around = rect.inset(-2 * u);
    stroke_rect(*list, around.low(), around.high(), with, (rounding + 2) * u, 2 * u);
}

void Ui::icon(std::string_view name, const Rect &rect, ImU32 with, float size) const
{
    if (is_visible(rect))
        draw_icon(*list, name, rect.middle(size * u, size * u), with);
}

ImVec2 Ui::measure(Type type, std::string_view words, float wrap_width) const
{
    if (words.empty())
        return {0, 0};
    return fonts.get(type)->CalcTextSizeA(Fonts::size(type) * u, FLT_MAX, wrap_width, words.data(),
                                          words.data() + words.size());
}

void Ui::text(Type type, std::string_view words, const Rect &rect, ImU32 with, Align align) const
{
    std::string line(words);
    const float size = Fonts::size(type) * u;
    if (measure(type, line).x > rect.w + 1) {
        const std::string ellipsis = "\xE2\x80\xA6";
        const char *end = nullptr;
        fonts.get(type)->CalcTextSizeA(size, rect.w - measure(type, ellipsis).x, 0, line.c_str(), nullptr,
                                       &end);
        line = line.substr(0, size_t(end - line.c_str())) + ellipsis;
    }
    const float spare = rect.w - measure(type, line).x;
    const float x = rect.x + (align == Align::left ? 0 : align == Align::centre ? spare / 2 : spare);
    list->AddText(fonts.get(type), size, {std::round(x), std::round(rect.centre().y - size / 2)}, with,
                  line.c_str());
}

void Ui::paragraph(Type type, std::string_view words, const Rect &rect, ImU32 with) const
{
    if (!words.empty())
        list->AddText(fonts.get(type), Fonts::size(type) * u, rect.low(), with, words.data(),
                      words.data() + words.size(), rect.w);
}

} // namespace kkh
