// What lies over the stage: undo, the views, tools, poses, Done, and messages.
#include "screen.hpp"

#include <cmath>
#include <utility>

namespace kkh
{
namespace
{

// Buttons have their labels only where the stage has room for them beside the figure.
struct Overlay {
    Screen &screen;
    bool roomy;
    float size, gap;

    Rect beside(Rect &row, const Button &button, bool from_left) const
    {
        const float width =
            roomy ? button_width(screen.ui, worded(screen.ui, button)) + 2 * screen.ui.u : size;
        return from_left ? row.cut_left(width, gap) : row.cut_right(width, gap);
    }

    bool press(const Button &button, const Rect &rect) const
    {
        return draw_button(screen.ui, worded(screen.ui, button), rect, ButtonStyle::glass, &screen.hint);
    }
};

void draw_actions(const Overlay &over, Rect row)
{
    Screen &screen = over.screen;
    screen.ui.zone = FocusGroup::actions;
    const Button undo{"undo", "undo",
                      "Undo", "Takes back the last change.",
                      false,  screen.info.can_undo || (screen.in_cast && screen.info.deleted)};
    const Button redo{"redo", "redo", "Redo", "Makes the change again.", false, screen.info.can_redo};
    const Button random{"random", "random", "Random person",
                        "Draws someone new, but for what is locked on the Start tab."};
    const Button menu{"menu", "menu", "Menu", "Save, load, share and export.", screen.popup == Popup::menu};
    if (over.press(undo, row.cut_left(over.size, over.gap)))
        kkh::undo(screen);
    if (over.press(redo, row.cut_left(over.size, over.gap)))
        kkh_creator_redo(screen.creator);
    const Button cover{"cover", "eyes", "Show all", "Puts back what was hidden because it covered the part."};
    if (screen.info.uncovered && over.press(cover, over.beside(row, cover, true)))
        kkh_creator_uncover(screen.creator, KKH_NONE, nullptr);
    const Rect menu_rect = row.cut_right(over.size, over.gap);
    if (over.press(random, over.beside(row, random, false)))
        randomise(screen, KKH_NONE);
    if (over.press(menu, menu_rect) || (screen.ui.input.menu && screen.popup == Popup::none))
        open_popup(screen, Popup::menu, menu.name, menu_rect);
}

void draw_views(const Overlay &over, Rect space)
{
    static const char *const views[][3] = {{"body-type", "Body", "The whole person, from the front."},
                                           {"back", "Back", "The whole person, from behind."},
                                           {"face", "Face", "The face, close up."},
                                           {"profile", "Profile", "The head, from the side."}};
    Screen &screen = over.screen;
    screen.ui.zone = FocusGroup::views;
    const float height = std::min(over.size, (space.h - 4 * over.gap) / 5);
    Rect column = space.cut_right(space.w >= 820 * screen.ui.u ? 114 * screen.ui.u : over.size);
    screen.orbit.keep_clear(column.w + 12 * screen.ui.u);
    column = column.middle(column.w, 5 * height + 4 * over.gap);
    for (int view = KKH_VIEW_BODY; view <= KKH_VIEW_PROFILE; view++) {
        const auto &[icon, label, hint] = views[view];
        if (over.press({std::string("view:") + label, icon, label, hint, screen.orbit.view() == view},
                       column.cut_top(height, over.gap)))
            look_at(screen, kkh_view(view));
    }
    if (over.press(
            {"turn", "turn", "Turn", "Spins the figure, so that the hair swings.", screen.animator.turning},
            column))
        screen.animator.turning = !screen.animator.turning;
}

void draw_tools(const Overlay &over, Rect space)
{
    Screen &screen = over.screen;
    screen.ui.zone = FocusGroup::tools;
    const float count = screen.has_scenery ? 4 : 3;
    const float height = std::min(over.size, (space.h - (count - 1) * over.gap) / count);
    Rect column = space.cut_left(over.size).middle(over.size, count * (height + over.gap) - over.gap);
    const uint32_t hidden = screen.info.hidden;
    if (over.press({"hide-hair", "hide-hair", "Hide the hair", "Only while you work: the person keeps it.",
                    (hidden & KKH_HIDE_HAIR) != 0},
                   column.cut_top(height, over.gap)))
        kkh_creator_hide(screen.creator, hidden ^ KKH_HIDE_HAIR);
    if (over.press({"hide-clothes", "hide-clothes", "Hide the clothes",
                    "Only while you work: the person keeps them.", (hidden & KKH_HIDE_CLOTHES) != 0},
                   column.cut_top(height, over.gap)))
        kkh_creator_hide(screen.creator, hidden ^ KKH_HIDE_CLOTHES);
    if (over.press(
            {"ruler", "ruler", "Ruler", "Shows how tall the person is.", screen.ruler, !screen.info.guest},
            column.cut_top(height, over.gap))) {
        screen.ruler = !screen.ruler;
        if (screen.ruler)
            look_at(screen, KKH_VIEW_BODY);
    }
    const Button scenery{"scenery", "light", "Light and backdrop", "Tries the person in other surroundings.",
                         screen.popup == Popup::scenery};
    if (screen.has_scenery && over.press(scenery, column.cut_top(height)))
        open_popup(screen, Popup::scenery, scenery.name,
                   {space.x - over.size, space.bottom() + 8 * screen.ui.u, over.size, over.size});
}

void draw_finish(const Overlay &over, Rect row)
{
    Screen &screen = over.screen;
    Ui &ui = screen.ui;
    const Animator &animator = screen.animator;
    ui.zone = FocusGroup::finish;
    const Button done{"done", "done", "Done", "Keeps this person, and goes on to the game."};
    if (draw_button(ui, worded(ui, done), row.cut_right((over.roomy ? 132 : 92) * ui.u, over.gap),
                    ButtonStyle::primary, &screen.hint))
        finish(screen);

    const Button pose{"pose", "pose", animator.poses()[animator.pose()].label,
                      "How the figure moves while you work."};
    Rect rect = row.cut_left(
        over.roomy ? std::min(button_width(ui, worded(ui, pose)), 160 * ui.u) : over.size, over.gap);
    if (over.press(pose, rect))
        open_popup(screen, Popup::poses, pose.name, rect);
    const std::vector<std::string> emotions = animator.expressions();
    if (emotions.empty())
        return;
    const Button emotion{"expression", "expression", emotions[animator.expression()],
                         "Tries an expression on the face."};
    rect = over.beside(row, emotion, true);
    if (over.press(emotion, rect))
        open_popup(screen, Popup::expressions, emotion.name, rect);
}

} // namespace

void draw_overlay(Screen &screen, Rect stage)
{
    const float u = screen.ui.u;
    const bool roomy = stage.w >= 640 * u && stage.h >= 440 * u;
    const Overlay over{screen, roomy, (roomy ? 42 : 40) * u, 6 * u};
    screen.ui.zone = FocusGroup::views;
    handle_stage(screen, stage);
    if (screen.ruler && !screen.info.guest)
        draw_ruler(screen, stage);
    const size_t first_button = screen.ui.widgets().size();
    stage = stage.inset((roomy ? 20 : 10) * u);
    draw_actions(over, stage.cut_top(over.size, 10 * u));
    const Rect foot = stage.cut_bottom(over.size, 10 * u);
    draw_views(over, stage);
    draw_tools(over, stage);
    draw_finish(over, foot);
    screen.hand.buttons.clear();
    for (size_t at = first_button; at < screen.ui.widgets().size(); at++)
        screen.hand.buttons.push_back(screen.ui.widgets()[at].rect);
}

void draw_message(Screen &screen, Rect stage)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Message &message = screen.message;
    if (std::exchange(screen.last_note_number, screen.info.note_number) != screen.info.note_number)
        show_message(screen, screen.info.note, true);
    message.seconds_left -= std::min(ui.input.seconds, 0.1f);
    if (message.seconds_left <= 0)
        return;
    ui.keep_busy();
    stage = stage.inset(12 * u, 72 * u);
    const ImVec2 size = ui.measure(Type::body, message.text, std::min(stage.w, 480 * u) - 60 * u);
    const float height = size.y + 24 * u;
    Rect card = stage.cut_bottom(height).middle(std::ceil(size.x) + 61 * u, height);
    if (ui.interact_by_mouse("message", message.text, card).clicked)
        message.seconds_left = 0;
    ui.fill(card, colour::rail, 10);
    card = card.inset(14 * u, 12 * u);
    ui.icon(message.is_error ? "trouble" : "done", card.cut_left(20 * u, 12 * u),
            message.is_error ? colour::trouble : colour::accent);
    ui.paragraph(Type::body, message.text, card, colour::text);
}

} // namespace kkh
