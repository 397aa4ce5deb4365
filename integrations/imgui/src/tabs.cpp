// The rail of tabs, among which the cast has a place.
#include "screen.hpp"

#include <utility>

namespace kkh
{
namespace
{

constexpr uint32_t cast_tab = KKH_NONE;

std::string tab_widget(const Screen &screen, uint32_t tab)
{
    return std::string("tab:") + (tab == cast_tab ? "cast" : kkh_creator_tab(screen.creator, tab)->name);
}

uint32_t open_place(const Screen &screen)
{
    return screen.in_cast ? cast_tab : screen.tab;
}

// The tabs that have something to show, with the cast after the first.
std::vector<uint32_t> places(const Screen &screen)
{
    std::vector<uint32_t> tabs;
    for (const uint32_t control : listed(screen, KKH_NONE, nullptr))
        if (tabs.empty() || tabs.back() != kkh_creator_control(screen.creator, control)->tab)
            tabs.push_back(kkh_creator_control(screen.creator, control)->tab);
    if (screen.info.cast_path[0] != '\0' && !screen.info.guest && !tabs.empty())
        tabs.insert(tabs.begin() + 1, cast_tab);
    return tabs;
}

void arrive(Screen &screen)
{
    screen.page_scroller.offset = screen.page_scroller.wanted = 0;
    screen.ui.home = tab_widget(screen, open_place(screen));
    screen.ui.reveal(screen.ui.home);
    if (screen.ui.focused_zone() == FocusGroup::tabs)
        screen.ui.set_focus(screen.ui.home);
    screen.search = {};
    scroll_to_top(screen);
}

void go_to(Screen &screen, uint32_t place)
{
    place == cast_tab ? open_cast(screen) : open_tab(screen, place);
}

Button button_for(const Screen &screen, uint32_t place)
{
    const kkh_tab *tab = kkh_creator_tab(screen.creator, place);
    return {tab_widget(screen, place), tab ? tab->name : "cast", tab ? tab->label : screen.ui.tr("Cast"), "",
            place == open_place(screen) && screen.search.text.empty()};
}

// Steering onto a tab opens it, and `inwards` or a press then goes on to its controls.
void draw_tab(Screen &screen, uint32_t place, const Rect &rect, ButtonStyle style, bool inwards)
{
    Ui &ui = screen.ui;
    const Button button = button_for(screen, place);
    const bool steered_to =
        ui.has_focus(button.name) && ui.input.device != Device::mouse && place != open_place(screen);
    const bool pressed = draw_button(ui, button, rect, style);
    if (pressed || steered_to)
        go_to(screen, place);
    if ((pressed && ui.input.device != Device::mouse) || (ui.has_focus(button.name) && inwards))
        ui.focus_zone(FocusGroup::controls);
}

void draw_groups(Screen &screen, Rect &space)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Grid grid(space, 70 * u, 2 * u, 0);
    std::string_view group;
    for (const uint32_t place : places(screen)) {
        const kkh_tab *tab = kkh_creator_tab(screen.creator, place);
        if (tab && tab->group != std::exchange(group, tab->group)) {
            grid.end_row();
            ui.text(Type::caption, group, space.cut_top(30 * u).inset(14 * u, 0), colour::quiet);
        }
        const Rect rect = grid.next(56 * u - grid.cell_width());
        draw_tab(screen, place, rect, ButtonStyle::tile, grid.ends_row() && ui.input.across > 0);
    }
}

} // namespace

void open_tab(Screen &screen, uint32_t tab)
{
    const auto page = screen.pages.find(tab);
    const kkh_view view = page != screen.pages.end() ? kkh_creator_control(screen.creator, page->second)->view
                                                     : kkh_creator_tab(screen.creator, tab)->view;
    if (tab != open_place(screen)) {
        // From one tab of the face to another, the player's own turn and zoom stay.
        if (view != screen.orbit.view() || view != screen.suggested_view)
            suggest_view(screen, view);
        kkh_creator_uncover(screen.creator, KKH_NONE, nullptr);
    }
    screen.tab = tab;
    screen.in_cast = false;
    arrive(screen);
}

void open_cast(Screen &screen)
{
    kkh_creator_uncover(screen.creator, KKH_NONE, nullptr);
    suggest_view(screen, KKH_VIEW_BODY);
    screen.in_cast = true;
    arrive(screen);
}

void open_control(Screen &screen, uint32_t control)
{
    const kkh_control &about = *kkh_creator_control(screen.creator, control);
    const kkh_view before = screen.orbit.view();
    const Orbit orbit = screen.orbit;
    open_tab(screen, about.tab);
    screen.suggested_view = about.view;
    if (shows_head(before) == shows_head(about.view)) // the part is in sight, or it could not be clicked
        screen.orbit = orbit;
    screen.ui.reveal_later(about.name);
}

void step_tab(Screen &screen, int step)
{
    const std::vector<uint32_t> all = places(screen);
    if (all.empty())
        return;
    const size_t at = size_t(std::find(all.begin(), all.end(), open_place(screen)) - all.begin());
    go_to(screen, at == all.size() ? all[0] : all[(at + (step > 0 ? 1 : all.size() - 1)) % all.size()]);
    if (screen.ui.focused_zone() == FocusGroup::header)
        screen.ui.focus_zone(FocusGroup::controls);
}

void draw_tabs(Screen &screen, Rect space)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const bool sideways = screen.tab_scroller.sideways = space.w > space.h;
    const bool wide = !sideways && space.w > 100 * u;
    ui.zone = FocusGroup::tabs;
    ui.home = tab_widget(screen, open_place(screen));
    if (wide) {
        const kkh_person *person = kkh_creator_person(screen.creator, screen.info.person);
        Rect title = space.cut_top(68 * u).inset(22 * u, 20 * u);
        ui.text(Type::caption, ui.tr(person ? "Editing" : "Create your"), title.cut_top(16 * u),
                colour::quiet);
        ui.text(Type::title, person ? person->name : ui.tr("Character"), title.cut_top(28 * u), colour::text);
    }
    Rect rest = ui.begin_scroll(screen.tab_scroller, space).inset(sideways ? 10 * u : 8 * u, 8 * u);
    if (wide)
        draw_groups(screen, rest);
    for (const uint32_t place : wide ? std::vector<uint32_t>() : places(screen)) {
        const Rect rect = sideways ? rest.cut_left(button_width(ui, button_for(screen, place)) + 5 * u, 2 * u)
                                   : rest.cut_top(44 * u, 4 * u);
        draw_tab(screen, place, rect, ButtonStyle::row, (sideways ? ui.input.down : ui.input.across) > 0);
    }
    ui.end_scroll(rest);
}

} // namespace kkh
