// The gallery of named people, and what can be done with each.
#include "screen.hpp"

namespace kkh
{
namespace
{

bool edit(Screen &screen, kkh_cast_action action, uint32_t person, const char *name = nullptr)
{
    return check(screen, kkh_creator_edit_cast(screen.creator, action, person, name, &screen.error),
                 "That did not work: {}.");
}

std::string name_of(const Screen &screen, uint32_t person)
{
    const kkh_person *found = kkh_creator_person(screen.creator, person);
    return found ? found->name : "";
}

void draw_people(Screen &screen, Rect &space)
{
    Ui &ui = screen.ui;
    Grid grid(space, (screen.control_scroller.view.h < 320 * ui.u ? 80 : 104) * ui.u, 8 * ui.u, 10 * ui.u);
    for (uint32_t at = 0; const kkh_person *person = kkh_creator_person(screen.creator, at); at++) {
        const Rect cell = grid.next(22 * ui.u);
        const std::string widget = "person:" + std::to_string(at);
        const Interaction touch = ui.interact(widget, person->name, cell);
        const auto portrait = [&](int pixels) {
            return screen.thumbnails.get(Thumbnails::cast, at, std::hash<std::string_view>()(person->code),
                                         pixels);
        };
        draw_tile(ui, {person->name, "cast", at == screen.info.person, true, portrait}, touch, cell);
        if (touch.lit())
            screen.hint = {person->name, std::string(ui.tr("Open, copy, rename or delete this person."))};
        if (touch.clicked) {
            screen.person = at;
            open_popup(screen, Popup::person, widget, cell);
        }
    }
    if (!kkh_creator_person(screen.creator, 0))
        ui.paragraph(Type::body,
                     ui.tr("Nobody is here yet. Save the person on the stage, and make the next."),
                     space.inset(10 * ui.u, 8 * ui.u), colour::quiet);
}

void ask_to_rename(Screen &screen, uint32_t person)
{
    ask(screen,
        {std::string(screen.ui.tr("Name")),
         {name_of(screen, person)},
         Keys::letters,
         [&screen, person](const std::string &name) {
             return edit(screen, KKH_CAST_RENAME, person, name.c_str());
         }},
        screen.opener, screen.opener_rect);
}

void show_children(Screen &screen)
{
    const uint32_t children = kkh_creator_find(screen.creator, "blend");
    if (children == KKH_NONE)
        return;
    screen.pages[kkh_creator_control(screen.creator, children)->tab] = children;
    tell(screen, "{} is a parent on the Family tab. Choose another for the second.",
         name_of(screen, screen.person));
}

} // namespace

void ask_for_name(Screen &screen, const std::string &opener, const Rect &rect)
{
    const auto add = [&screen](const std::string &name) {
        if (!edit(screen, KKH_CAST_ADD, KKH_NONE, name.c_str()))
            return false;
        tell(screen, "{} is in the cast.", name_of(screen, screen.info.person));
        return true;
    };
    ask(screen,
        {std::string(screen.ui.tr("Name")), {name_of(screen, screen.info.person)}, Keys::letters, add},
        opener, rect);
}

void restore_person(Screen &screen)
{
    const std::string name = screen.info.deleted;
    if (edit(screen, KKH_CAST_RESTORE, KKH_NONE))
        tell(screen, "{} is back.", name);
}

std::vector<Item> person_items(Screen &screen)
{
    const uint32_t person = screen.person;
    const auto doing = [&screen, person](kkh_cast_action action, const char *news) {
        return [&screen, person, action, news] {
            const std::string name = name_of(screen, person);
            if (edit(screen, action, person) && news)
                tell(screen, news, name);
        };
    };
    std::vector<Item> items;
    const auto add = [&](const Button &button, const std::function<void()> &action) {
        items.push_back({worded(screen.ui, button), action});
    };
    const bool is_changed = person == screen.info.person && screen.info.person_changed;
    add({"person:open", "load", "Open"}, doing(KKH_CAST_OPEN, nullptr));
    add({"person:replace", "save", "Save the changes", "", false, is_changed},
        doing(KKH_CAST_REPLACE, "{} is saved."));
    add({"person:duplicate", "copy", "Duplicate"}, doing(KKH_CAST_DUPLICATE, nullptr));
    add({"person:rename", "rename", "Rename"}, [&screen, person] { ask_to_rename(screen, person); });
    add({"person:parent", "family", "Make a parent"}, [&screen, person] {
        if (edit(screen, KKH_CAST_AS_PARENT, person))
            show_children(screen);
    });
    add({"person:delete", "delete", "Delete"},
        doing(KKH_CAST_DELETE, "{} is deleted. Undo brings them back."));
    return items;
}

std::vector<Item> finish_items(Screen &screen)
{
    const auto after = [&screen](kkh_cast_action action) {
        return [&screen, action] {
            screen.finishing =
                edit(screen, action, screen.info.person, name_of(screen, screen.info.person).c_str());
        };
    };
    const Ui &ui = screen.ui;
    return {
        {{"finish:replace", "save", ui.tr("Save the changes in the cast")}, after(KKH_CAST_REPLACE)},
        {{"finish:add", "copy", ui.tr("Keep both in the cast")}, after(KKH_CAST_ADD)},
        {{"finish:leave", "done", ui.tr("Leave the cast as it is")}, [&screen] { screen.finishing = true; }}};
}

void draw_cast(Screen &screen, Rect space)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const bool roomy = space.h >= 460 * u;
    ui.zone = FocusGroup::header;
    space.cut_top((roomy ? 20 : 10) * u);
    if (roomy)
        ui.text(Type::title, ui.tr("Cast"), space.cut_top(38 * u, 12 * u).inset(18 * u, 0), colour::text);
    Rect row = space.cut_top(36 * u, 12 * u).inset(18 * u, 0);
    const Rect left = row.cut_left((row.w - 6 * u) / 2, 6 * u);
    const Button add{"cast:add", "plus", "Save as\xE2\x80\xA6", "Adds the person on the stage to the cast."};
    const Button restore{"cast:restore", "undo",
                         "Undo delete",  "Brings back the last person that was deleted.",
                         false,          screen.info.deleted != nullptr};
    if (draw_button(ui, worded(ui, add), left, ButtonStyle::raised, &screen.hint))
        ask_for_name(screen, add.name, left);
    if (draw_button(ui, worded(ui, restore), row, ButtonStyle::raised, &screen.hint))
        restore_person(screen);
    ui.zone = FocusGroup::controls;
    Rect rest = ui.begin_scroll(screen.control_scroller, space).inset(8 * u, 4 * u);
    draw_people(screen, rest);
    ui.end_scroll(rest);
}

} // namespace kkh
