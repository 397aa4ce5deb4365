// The menu, the lists of poses and expressions, and the letters with which a gamepad searches.
#include "screen.hpp"

namespace kkh
{
namespace
{

struct Item {
    Button button;
    std::function<void()> act;
};

std::vector<Item> menu_items(Screen &screen)
{
    std::vector<Item> items;
    if (screen.info.guest)
        items.push_back({{"menu:own", "undo", "Back to your own body"}, [&] { dress(screen, nullptr); }});
    if (screen.info.save_path[0] != '\0') {
        items.push_back({{"menu:save", "save", "Save"}, [&] { save(screen); }});
        items.push_back({{"menu:load", "load", "Load the last save"}, [&] { load(screen, nullptr); }});
    }
    items.push_back({{"menu:copy", "copy", "Copy share code"}, [&] { copy_code(screen); }});
    items.push_back({{"menu:paste", "paste", "Paste share code"}, [&] { paste_code(screen); }});
    if (!screen.export_path.empty()) {
        items.push_back({{"menu:glb", "export", "Export a model (.glb)"}, [&] { export_model(screen); }});
        items.push_back({{"menu:mhm", "export", "Export for MakeHuman"}, [&] { export_look(screen); }});
    }
    items.push_back({{"menu:reset", "reset", "Start again"}, [&] {
                         if (check(screen, kkh_creator_reset_tab(screen.creator, KKH_NONE, &screen.error),
                                   "Could not reset"))
                             show_message(screen, "Started again. Undo brings your person back.");
                     }});
    items.push_back({{"menu:done", "done", "Done"}, [&] { screen.finishing = true; }});
    return items;
}

std::vector<Item> pose_items(Screen &screen)
{
    std::vector<Item> items;
    const auto &poses = screen.animator.poses();
    for (size_t at = 0; at < poses.size(); at++)
        items.push_back(
            {{"pose:" + std::to_string(at), "", poses[at].label, "", at == screen.animator.pose()},
             [&screen, at] {
                 if (!screen.animator.set_pose(at, kkh_human_body(screen.info.human), screen.error))
                     check(screen, screen.error.code, "Could not play that");
             }});
    return items;
}

std::vector<Item> expression_items(Screen &screen, const std::vector<std::string> &labels)
{
    std::vector<Item> items;
    for (size_t at = 0; at < labels.size(); at++)
        items.push_back({{"expression:" + labels[at], "", labels[at], "", at == screen.animator.expression()},
                         [&screen, at] {
                             screen.animator.set_expression(at);
                             if (screen.orbit.view() != KKH_VIEW_PROFILE &&
                                 screen.orbit.view() != KKH_VIEW_HAIR)
                                 look_at(screen, KKH_VIEW_FACE);
                         }});
    return items;
}

// Draws the card beside whatever opened it, and returns its inside. A click elsewhere closes it.
Rect draw_card(Screen &screen, float width, float height)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const Rect room = ui.display.inset(8 * u);
    const Rect from = screen.opener_rect;
    Rect card{0, 0, std::min(width + 16 * u, room.w), std::min(height + 16 * u, room.h)};
    const bool leftwards = from.x + card.w > room.right();
    const bool upwards = from.centre().y > room.centre().y;
    card.x = std::max(room.x, std::min(leftwards ? from.right() - card.w : from.x, room.right() - card.w));
    card.y = std::max(
        room.y, std::min(upwards ? from.y - 8 * u - card.h : from.bottom() + 8 * u, room.bottom() - card.h));
    if (ui.interact_by_mouse("popup:outside", "Close", ui.display).clicked)
        close_popup(screen);
    ui.interact_by_mouse("popup:card", "", card);
    ui.fill(card.inset(-u), colour::hovered, 13);
    ui.fill(card, colour::rail, 12);
    return card.inset(4 * u);
}

void draw_list(Screen &screen, const std::vector<Item> &items, bool with_code)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const float foot = with_code ? 46 * u : 0;
    float width = 150 * u;
    for (const Item &item : items)
        width = std::max(width, std::min(button_width(ui, item.button) + 12 * u, 320 * u));
    const Rect view = draw_card(screen, width, 42 * u * float(items.size()) - 2 * u + foot);
    Rect space = ui.begin_scroll(screen.popup_scroller, view).inset(4 * u);
    const Item *pressed = nullptr;
    for (const Item &item : items)
        if (screen.popup_is_new && ui.is_modal() && item.button.on)
            ui.set_focus(item.button.name);
    screen.popup_is_new = screen.popup_is_new && !ui.is_modal();
    for (const Item &item : items)
        if (draw_button(ui, item.button, space.cut_top(40 * u, &item == &items.back() ? 0 : 2 * u),
                        ButtonStyle::row))
            pressed = &item;
    if (with_code) {
        Rect lines = space.cut_top(foot).inset(12 * u, 6 * u);
        ui.text(Type::caption, "Your share code", lines.cut_top(lines.h / 2), colour::faint);
        ui.text(Type::caption, screen.info.code, lines, colour::quiet);
    }
    ui.end_scroll(space);
    if (pressed) {
        close_popup(screen);
        pressed->act();
    }
}

void draw_letters(Screen &screen)
{
    constexpr int columns = 7, rows = 4;
    Ui &ui = screen.ui;
    const float key = 40 * ui.u, gap = 6 * ui.u;
    Rect space = draw_card(screen, columns * (key + gap) - gap, rows * (key + gap) - gap).inset(4 * ui.u);
    Rect row;
    for (int at = 0; at < columns * rows; at++) {
        if (at % columns == 0)
            row = space.cut_top(key, gap);
        const std::string letter(1, at < 26 ? char('a' + at) : ' ');
        const Button button = at < 27
                                  ? Button{"letter:" + letter, "", at < 26 ? letter : std::string_view("_")}
                                  : Button{"letter:erase", "undo", "Erase"};
        if (draw_button(ui, button, row.cut_left(key, gap), ButtonStyle::raised))
            at < 27 ? set_search(screen, screen.search + letter) : erase_letter(screen);
    }
    if (ui.input.erase)
        erase_letter(screen);
}

} // namespace

void open_popup(Screen &screen, Popup popup, const std::string &opener, const Rect &rect)
{
    screen.popup = popup;
    screen.opener = opener;
    screen.opener_rect = rect;
    screen.popup_scroller = {};
    screen.popup_is_new = true;
    screen.ui.input.menu = false;
    screen.ui.keep_busy();
}

void close_popup(Screen &screen)
{
    screen.popup = Popup::none;
    screen.ui.set_focus(screen.opener);
}

void draw_popup(Screen &screen)
{
    const Popup popup = screen.popup;
    screen.ui.zone = FocusGroup::popup;
    if (popup == Popup::menu)
        draw_list(screen, menu_items(screen), true);
    else if (popup == Popup::poses)
        draw_list(screen, pose_items(screen), false);
    else if (popup == Popup::expressions)
        draw_list(screen, expression_items(screen, screen.animator.expressions()), false);
    else if (popup == Popup::letters)
        draw_letters(screen);
    if (popup != Popup::none && (screen.ui.input.cancel || screen.ui.input.menu))
        close_popup(screen);
}

} // namespace kkh
