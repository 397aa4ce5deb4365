// The menu and the other lists, and the cards on which the player types.
#include "screen.hpp"

namespace kkh
{
namespace
{

constexpr size_t longest_entry = 64;

std::vector<Item> menu_items(Screen &screen)
{
    std::vector<Item> items;
    if (screen.info.guest)
        items.push_back({{"menu:own", "undo", "Back to your own body"}, [&] { dress(screen, nullptr); }});
    if (screen.info.save_path[0] != '\0') {
        items.push_back({{"menu:save", "save", "Save"}, [&] { save(screen); }});
        items.push_back({{"menu:load", "load", "Load the last save", "", false, screen.info.has_save},
                         [&] { load(screen, nullptr); }});
    }
    if (screen.info.cast_path[0] != '\0' && !screen.info.guest)
        items.push_back({{"menu:add", "cast", "Save in the cast as\xE2\x80\xA6"},
                         [&] { ask_for_name(screen, "menu", screen.opener_rect); }});
    items.push_back({{"menu:copy", "copy", "Copy share code"}, [&] { copy_code(screen); }});
    items.push_back({{"menu:paste", "paste", "Paste share code"}, [&] { paste_code(screen); }});
    if (!screen.export_path.empty()) {
        items.push_back({{"menu:glb", "export", "Export a model (.glb)"}, [&] { export_model(screen); }});
        items.push_back({{"menu:mhm", "export", "Export for MakeHuman"}, [&] { export_look(screen); }});
    }
    items.push_back({{"menu:reset", "reset", "Start again"}, [&] {
                         if (check(screen, kkh_creator_reset_tab(screen.creator, KKH_NONE, &screen.error),
                                   "Could not reset: {}."))
                             tell(screen, "Started again. Undo brings your person back.");
                     }});
    items.push_back({{"menu:done", "done", "Done"}, [&] { finish(screen); }});
    for (Item &item : items)
        item.button = worded(screen.ui, item.button);
    return items;
}

std::vector<Item> pose_items(Screen &screen)
{
    std::vector<Item> items;
    const auto &poses = screen.animator.poses();
    for (size_t at = 0; at < poses.size(); at++)
        items.push_back(
            {{"pose:" + std::to_string(at), "", screen.ui.tr(poses[at].label), "",
              at == screen.animator.pose()},
             [&screen, at] {
                 if (!screen.animator.set_pose(at, kkh_human_body(screen.info.human), screen.error))
                     check(screen, screen.error.code, "Could not play that: {}.");
             }});
    return items;
}

std::vector<Item> expression_items(Screen &screen, const std::vector<std::string> &labels)
{
    std::vector<Item> items;
    for (size_t at = 0; at < labels.size(); at++)
        items.push_back({{"expression:" + labels[at], "", screen.ui.tr(labels[at]), "",
                          at == screen.animator.expression()},
                         [&screen, at] {
                             screen.animator.set_expression(at);
                             if (!shows_head(screen.orbit.view()))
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
    if (ui.interact_by_mouse("popup:outside", ui.tr("Close this"), ui.display).clicked)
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
        ui.text(Type::caption, ui.tr("Your share code"), lines.cut_top(lines.h / 2), colour::faint);
        ui.text(Type::caption, screen.info.code, lines, colour::quiet);
    }
    ui.end_scroll(space);
    if (pressed) {
        close_popup(screen);
        pressed->act();
    }
}

// It lies low and stays open, so that the player can see one after another on the face.
void draw_scenery(Screen &screen)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Rect space = draw_card(screen, 480 * u, 116 * u).inset(4 * u);
    const auto draw_row = [&](const char *title, const char *prefix, auto get, uint32_t &chosen) {
        uint32_t count = 0;
        while (get(screen.creator, count))
            count++;
        ui.text(Type::caption, ui.tr(title), space.cut_top(22 * u).inset(4 * u, 0), colour::quiet);
        Rect row = space.cut_top(34 * u, 4 * u);
        for (uint32_t at = 0; const auto *choice = get(screen.creator, at); at++)
            if (draw_button(ui, {prefix + std::string(choice->name), "", choice->label, "", at == chosen},
                            row.cut_left((row.w + 4 * u) / float(count - at) - 4 * u, 4 * u),
                            ButtonStyle::raised))
                chosen = at;
    };
    draw_row("Light", "light:", kkh_creator_lighting, screen.lighting);
    draw_row("Backdrop", "backdrop:", kkh_creator_backdrop, screen.backdrop);
}

constexpr int key_columns = 7;
constexpr float key_size = 40, key_gap = 6, keys_width = key_columns * (key_size + key_gap) - key_gap;

std::string_view characters_of(Keys keys)
{
    return keys == Keys::letters  ? "abcdefghijklmnopqrstuvwxyz "
           : keys == Keys::digits ? "1234567890.-"
                                  : "1234567890abcdef";
}

float height_of(Keys keys)
{
    const size_t rows = characters_of(keys).size() / key_columns + 1;
    return float(rows) * (key_size + key_gap) - key_gap;
}

// For a gamepad or a finger. They type by adding to the frame's input.
void draw_keys(Ui &ui, Keys keys, bool capitals, Rect &space)
{
    const std::string_view characters = characters_of(keys);
    Rect row;
    for (size_t at = 0; at <= characters.size(); at++) {
        if (at % key_columns == 0)
            row = space.cut_top(key_size * ui.u, key_gap * ui.u);
        const std::string letter(characters.substr(at, 1));
        const std::string typed =
            capitals && letter >= "a" ? std::string(1, char(letter[0] - 'a' + 'A')) : letter;
        const Button button =
            letter.empty() ? Button{"letter:erase", "undo", ui.tr("Erase")}
                           : Button{"letter:" + letter, "", letter == " " ? std::string_view("_") : typed};
        if (!draw_button(ui, button, row.cut_left(key_size * ui.u, key_gap * ui.u), ButtonStyle::raised))
            continue;
        ui.input.typed += typed;
        ui.input.erase |= letter.empty();
    }
}

void draw_letters(Screen &screen)
{
    Ui &ui = screen.ui;
    Rect space = draw_card(screen, keys_width * ui.u, height_of(Keys::letters) * ui.u).inset(4 * ui.u);
    draw_keys(ui, Keys::letters, false, space);
    if (ui.is_modal() && screen.search.edit(ui.input, longest_entry, false))
        scroll_to_top(screen);
}

void draw_entry(Screen &screen)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Entry &entry = screen.entry;
    const bool has_keys = ui.input.device == Device::pad || ui.is_touched();
    Rect space =
        draw_card(screen, keys_width * u, (has_keys ? 74 + height_of(entry.keys) : 68) * u).inset(4 * u);
    ui.text(Type::caption, entry.title, space.cut_top(24 * u, 4 * u).inset(4 * u, 0), colour::quiet);
    Rect line = space.cut_top(40 * u, 6 * u);
    const Rect button = line.cut_right(40 * u, 6 * u);
    if (ui.input.space)
        ui.input.accept = false;
    const std::string &text = entry.field.text;
    if (has_keys)
        draw_keys(ui, entry.keys,
                  entry.keys == Keys::letters && (entry.field.selected || text.empty() || text.back() == ' '),
                  space);
    if (ui.is_modal())
        entry.field.edit(ui.input, longest_entry, !has_keys);
    const Interaction touch = ui.interact("entry", text, line);
    ui.fill(line, colour::raised, 9);
    ui.outline(line.inset(2 * u), colour::accent, 7);
    entry.field.draw(ui, line.inset(10 * u, 0), true);
    const bool pressed =
        draw_button(ui, {"entry:accept", "done", ui.tr("Done")}, button, ButtonStyle::primary);
    if (!pressed && !(touch.clicked && touch.focused))
        return;
    if (entry.accept(text))
        close_popup(screen);
    else
        entry.field.select_all();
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

void ask(Screen &screen, Entry entry, const std::string &opener, const Rect &rect)
{
    screen.entry = std::move(entry);
    screen.entry.field.select_all();
    open_popup(screen, Popup::entry, opener, rect);
}

void close_popup(Screen &screen)
{
    screen.popup = Popup::none;
    screen.ui.set_focus(screen.opener);
}

void draw_popup(Screen &screen)
{
    const Popup popup = screen.popup;
    const bool was_open = screen.ui.is_modal();
    screen.ui.zone = FocusGroup::popup;
    if (popup == Popup::menu)
        draw_list(screen, menu_items(screen), true);
    else if (popup == Popup::poses)
        draw_list(screen, pose_items(screen), false);
    else if (popup == Popup::expressions)
        draw_list(screen, expression_items(screen, screen.animator.expressions()), false);
    else if (popup == Popup::scenery)
        draw_scenery(screen);
    else if (popup == Popup::person)
        draw_list(screen, person_items(screen), false);
    else if (popup == Popup::finish)
        draw_list(screen, finish_items(screen), false);
    else if (popup == Popup::letters)
        draw_letters(screen);
    else if (popup == Popup::entry)
        draw_entry(screen);
    if (was_open && screen.popup != Popup::none && (screen.ui.input.cancel || screen.ui.input.menu))
        close_popup(screen);
}

} // namespace kkh
