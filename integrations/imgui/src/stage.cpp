// The pointer on the stage: lighting up a part, pulling it, and moving the camera. And the ruler.
#include "lens.hpp"
#include "screen.hpp"

#include <cmath>

namespace kkh
{
namespace
{

using Grip = Hand::Grip;

constexpr float click_slack = 4; // units that a click may stray, before it is a drag
constexpr float glow = 56;       // the highlight's alpha, of 255. It is blue, so as to look like no skin
constexpr int most_lit_corners = 45000; // so that 16-bit indices do

// The last frame's body, unless the preview has been replaced since.
const kkh_body *drawn_body(const Screen &screen)
{
    const kkh_body *body = kkh_human_body(screen.info.human);
    return screen.stage.body == body && screen.animator.fits(*body) ? body : nullptr;
}

bool pose_vertices(Screen &screen)
{
    const kkh_body *body = drawn_body(screen);
    if (!body)
        return false;
    screen.hand.posed.resize(3 * size_t(body->vertex_count));
    auto skinning = sized<kkh_skinning>();
    skinning.matrices = screen.stage.skinning;
    skinning.morph_weights = screen.stage.morph_weights;
    skinning.positions = screen.hand.posed.data();
    return kkh_skin(body, &skinning, nullptr) == KKH_OK;
}

void point(Screen &screen, const Lens &lens)
{
    Hand &hand = screen.hand;
    const Point direction = lens.direction_to(screen.ui.input.mouse);
    hand.spot = pose_vertices(screen)
                    ? kkh_creator_point(screen.creator, hand.posed.data(), lens.eye.data(), direction.data())
                    : nullptr;
    hand.lit = hand.spot != nullptr;
}

void pull(Screen &screen, const Lens &lens)
{
    Hand &hand = screen.hand;
    const ImVec2 mouse = screen.ui.input.mouse;
    const bool moved = screen.ui.input.mouse_move.x != 0 || screen.ui.input.mouse_move.y != 0;
    if (hand.grip == Grip::pressed &&
        std::hypot(mouse.x - hand.pressed_at.x, mouse.y - hand.pressed_at.y) > click_slack * screen.ui.u) {
        hand.grip = Grip::pulling;
        hand.lit = false; // it would hide the shape
        if (hand.spot->control != KKH_NONE)
            kkh_creator_uncover(screen.creator, hand.spot->control, nullptr);
    }
    if (hand.grip == Grip::pulling && moved &&
        !check(
            screen,
            kkh_creator_pull(screen.creator, lens.eye.data(), lens.direction_to(mouse).data(), &screen.error),
            "That cannot go further: {}."))
        hand.grip = Grip::none;
    screen.dragging |= hand.grip == Grip::pulling;
}

// Whether the mouse is over one of the buttons that the last frame had on the stage.
bool is_over_button(const Screen &screen)
{
    const ImVec2 mouse = screen.ui.input.mouse;
    return std::any_of(screen.hand.buttons.begin(), screen.hand.buttons.end(),
                       [&](const Rect &rect) { return rect.contains(mouse); });
}

void use_left_button(Screen &screen, const Rect &stage)
{
    Ui &ui = screen.ui;
    Hand &hand = screen.hand;
    const Input &input = ui.input;
    const Interaction touch = ui.interact_by_mouse("stage", ui.tr("The figure"), stage);
    const Lens lens(screen.stage.camera, screen.stage.world, stage);
    const bool over = touch.hovered && !is_over_button(screen);
    if (!touch.held && !(hand.grip == Grip::pinching && input.mouse_down))
        hand.grip = Grip::none;
    if (hand.grip == Grip::none) {
        const bool points = over && can_pull(screen) && !input.shift && !input.right_down &&
                            !input.middle_down && (input.mouse_pressed || !ui.is_touched());
        if (!points)
            hand.spot = nullptr;
        else if (!hand.spot || !hand.lit || screen.stage.moved || input.mouse_pressed ||
                 input.mouse_move.x != 0 || input.mouse_move.y != 0)
            point(screen, lens);
    }
    if (over && input.mouse_pressed && hand.grip == Grip::none) {
        hand.grip = hand.spot ? Grip::pressed : input.shift ? Grip::panning : Grip::turning;
        hand.pressed_at = input.mouse;
        if (ui.focus() == "search") // so that letters are shortcuts again
            ui.set_focus(ui.home);
    } else if (hand.grip == Grip::pressed || hand.grip == Grip::pulling) {
        pull(screen, lens);
    }
    if (hand.grip == Grip::pressed && touch.clicked && hand.spot->control != KKH_NONE)
        open_control(screen, hand.spot->control);
    if (hand.spot)
        screen.hint = {hand.spot->label, std::string(ui.tr("Drag to shape it, or click for its sliders."))};
}

void draw_glow(const Screen &screen, ImDrawList &list, const Lens &lens)
{
    const kkh_body &body = *screen.stage.body;
    const float *weights = screen.hand.spot->weights;
    const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
    int corners = 0;
    for (const kkh_surface *surface = body.surfaces; surface < body.surfaces + body.surface_count;
         surface++) {
        const std::string_view name = surface->name;
        if (surface->material->alpha_mode != KKH_ALPHA_OPAQUE || name == "teeth" || name == "tongue" ||
            name == "eyes")
            continue;
        for (uint32_t at = 0; at < surface->index_count && corners < most_lit_corners; at += 3) {
            const uint32_t *vertices = body.indices + surface->first_index + at;
            if (weights[vertices[0]] + weights[vertices[1]] + weights[vertices[2]] < 0.03f)
                continue;
            std::array<std::optional<ImVec2>, 3> pixels;
            for (size_t corner = 0; corner < 3; corner++)
                pixels[corner] = lens.pixel_of(&screen.hand.posed[3 * size_t(vertices[corner])]);
            const auto &[a, b, c] = pixels;
            if (!a || !b || !c || (b->x - a->x) * (c->y - a->y) >= (b->y - a->y) * (c->x - a->x))
                continue; // it faces away
            list.PrimReserve(3, 3);
            for (size_t corner = 0; corner < 3; corner++)
                list.PrimVtx(pixels[corner].value_or(ImVec2()), white,
                             IM_COL32(90, 190, 255, int(glow * weights[vertices[corner]])));
            corners += 3;
        }
    }
}

} // namespace

bool can_pull(const Screen &screen)
{
    if (screen.info.guest || screen.in_cast)
        return false;
    const std::vector<uint32_t> controls = listed(screen, screen.tab, nullptr);
    return screen.tab == 0 || std::any_of(controls.begin(), controls.end(), [&](uint32_t control) {
               const std::string_view name = kkh_creator_control(screen.creator, control)->name;
               return name.find('/') != std::string_view::npos; // one of the pack's sliders
           });
}

void handle_stage(Screen &screen, const Rect &stage)
{
    Ui &ui = screen.ui;
    const Input &input = ui.input;
    const float seconds = std::min(input.seconds, 0.1f), height = std::max(stage.h, 1.0f);
    use_left_button(screen, stage);
    const bool over = ui.mouse_is_over(stage);
    const ImVec2 move = input.mouse_pressed ? ImVec2() : input.mouse_move;
    if (screen.hand.grip == Grip::panning ||
        (over && (input.middle_down || (input.right_down && input.shift))))
        screen.orbit.pan(move.x / height, move.y / height);
    else if (screen.hand.grip == Grip::turning || (over && input.right_down))
        screen.orbit.turn(move.x * 0.009f / ui.u, move.y * 0.005f / ui.u);
    screen.orbit.turn(input.orbit.x * 2.6f * seconds, input.orbit.y * 1.4f * seconds);
    screen.orbit.pan(-input.pan.x * 0.8f * seconds, -input.pan.y * 0.8f * seconds);
    screen.orbit.zoom(input.zoom * 1.6f * seconds, std::nullopt);
    if (over)
        screen.orbit.zoom(0.16f * input.wheel, ImVec2{(input.mouse.x - stage.centre().x) / height,
                                                      (input.mouse.y - stage.centre().y) / height});
}

void draw_spot(Screen &screen, const Rect &stage)
{
    Hand &hand = screen.hand;
    hand.lit = hand.lit && !screen.stage.changes.rebuilt;
    if (!hand.spot)
        return;
    const float u = screen.ui.u;
    const Lens lens(screen.stage.camera, screen.stage.world, stage);
    ImDrawList &list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(stage.low(), stage.high());
    if (hand.lit && (!screen.stage.moved || pose_vertices(screen)))
        draw_glow(screen, list, lens);
    const std::optional<ImVec2> held = lens.pixel_of(hand.spot->point);
    if (held && hand.grip == Grip::pulling) {
        const ImU32 ink = hand.spot->at_limit ? colour::trouble : colour::accent;
        list.AddLine(*held, screen.ui.input.mouse, ink, 1.5f * u);
        list.AddCircleFilled(*held, 5 * u, colour::shade, 16);
        list.AddCircleFilled(*held, 3.5f * u, ink, 16);
    }
    list.PopClipRect();
}

// It stands beside the figure, in the plane through its feet that faces the camera, and starts at its soles.
void draw_ruler(Screen &screen, const Rect &stage)
{
    Ui &ui = screen.ui;
    const kkh_body *body = drawn_body(screen);
    kkh_measures measures;
    if (!body || kkh_human_measure(screen.info.human, &measures, nullptr) != KKH_OK)
        return;
    const float u = ui.u, height = screen.info.height, floor = measures.bounds_max[1] - measures.height;
    const Lens lens(screen.stage.camera, nullptr, stage);
    const Point right = axes_of(screen.stage.camera)[0];
    const auto pixel_at = [&](float aside, float metres) {
        const Point point{body->root[0] - right[0] * aside, floor + metres, body->root[2] - right[2] * aside};
        return lens.pixel_of(point.data());
    };
    const float aside = 0.23f * height;
    const int top = int(std::ceil(10 * height));
    ui.list->PushClipRect(stage.low(), stage.high(), true);
    for (int tick = 0; tick <= top; tick++) {
        const auto at = pixel_at(aside, 0.1f * float(tick)), next = pixel_at(aside, 0.1f * float(tick + 1));
        if (!at || !next)
            continue;
        if (tick < top)
            ui.list->AddLine(*at, *next, colour::text, 1.5f * u);
        ui.list->AddLine(*at, {at->x - (tick % 5 == 0 ? 12 : 6) * u, at->y}, colour::text, 1.5f * u);
        const Rect label{at->x - 48 * u, at->y - 9 * u, 32 * u, 18 * u};
        if (tick % 5 == 0) {
            ui.fill(label, colour::shade, 5);
            ui.text(Type::caption, std::to_string(10 * tick), label, colour::text, Align::centre);
        }
    }
    const auto from = pixel_at(aside, height), to = pixel_at(-0.3f * aside, height);
    if (from && to) {
        const std::string text = ui.tr("{} cm", std::to_string(std::lround(100 * height)));
        const Rect label{std::max(from->x, stage.x + 110 * u) + 8 * u, to->y - 12 * u,
                         ui.measure(Type::strong, text).x + 16 * u, 24 * u};
        ui.list->AddLine(*from, *to, colour::accent, 1.5f * u);
        ui.fill(label, colour::accent, 6);
        ui.text(Type::strong, text, label, colour::on_accent, Align::centre);
        ui.describe("ruler:height", text, label);
    }
    ui.list->PopClipRect();
}

} // namespace kkh
