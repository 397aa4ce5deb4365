// The panel that lists the open tab's controls, or what a search found.
#include "screen.hpp"

#include <utility>

namespace kkh
{
namespace
{

constexpr size_t longest_search = 48;

void draw_search(Screen &screen, const Rect &box)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Input &input = ui.input;
    const bool typing = ui.has_focus("search");
    if (typing && input.space)
        input.accept = false;
    if (typing && screen.search.edit(input, longest_search, input.device != Device::pad))
        scroll_to_top(screen);
    const Interaction touch =
        ui.interact("search", screen.search.text.empty() ? ui.tr("Search") : screen.search.text, box);
    if (touch.clicked && (input.device == Device::pad || ui.is_touched()))
        open_popup(screen, Popup::letters, "search", box);
    else if (touch.clicked && input.device == Device::keyboard)
        ui.focus_zone(FocusGroup::controls);
    if (touch.lit())
        explain(screen, "Search", "Finds sliders, hairstyles and clothes on every tab.");
    ui.fill(box, touch.lit() ? colour::hovered : colour::raised, 9);
    if (typing)
        ui.outline(box, touch.focused ? colour::text : colour::accent, 9);
    Rect inside = box.inset(10 * u, 0);
    ui.icon("search", inside.cut_left(16 * u, 8 * u), colour::quiet, 16);
    if (!screen.search.text.empty()) {
        const Rect cross = inside.cut_right(18 * u, 4 * u);
        const Interaction clear =
            ui.interact_by_mouse("search:clear", ui.tr("Clear"), cross.inset(-6 * u, 0));
        ui.icon("close", cross, clear.lit() ? colour::text : colour::quiet, 18);
        if (clear.clicked)
            screen.search = {};
    } else if (!typing) {
        ui.text(Type::body, ui.tr("Search"), inside, colour::quiet);
    }
    screen.search.draw(ui, inside, typing);
}

void draw_tab_actions(Screen &screen, Rect row, bool has_pairs, bool has_changes)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const bool whole_tab = screen.search.text.empty();
    const Button buttons[] = {
        {"random-tab", "random", "Random", "Draws new values for this tab, and leaves the others.", false,
         whole_tab},
        {"reset-tab", "reset", "Reset", "Puts everything on this tab back.", false, whole_tab && has_changes},
        {"mirror", "mirror", "Mirror", "While this is on, the left and right sides move together.",
         screen.info.mirrored && has_pairs, has_pairs}};
    const float width = (row.w - 12 * u) / 3;
    if (draw_button(ui, worded(ui, buttons[0]), row.cut_left(width, 6 * u), ButtonStyle::raised,
                    &screen.hint))
        randomise(screen, screen.tab);
    if (draw_button(ui, worded(ui, buttons[1]), row.cut_left(width, 6 * u), ButtonStyle::raised,
                    &screen.hint))
        check(screen, kkh_creator_reset_tab(screen.creator, screen.tab, &screen.error),
              "Could not reset: {}.");
    if (draw_button(ui, worded(ui, buttons[2]), row, ButtonStyle::raised, &screen.hint))
        kkh_creator_set_mirrored(screen.creator, !screen.info.mirrored);
}

void draw_header(Screen &screen, Rect &space, const std::vector<uint32_t> &controls)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const bool roomy = space.h >= 460 * u;
    const bool has_changes = std::any_of(controls.begin(), controls.end(), [&](uint32_t control) {
        return kkh_creator_state(screen.creator, control).changed;
    });
    const bool has_pairs =
        can_pull(screen) || std::any_of(controls.begin(), controls.end(), [&](uint32_t control) {
            return kkh_creator_control(screen.creator, control)->side != 0;
        });
    ui.zone = FocusGroup::header;
    space.cut_top((roomy ? 20 : 10) * u);
    Rect row = space.cut_top(38 * u, (roomy ? 12 : 8) * u).inset(18 * u, 0);
    if (roomy) {
        draw_search(screen, row.cut_right(std::min(170 * u, row.w / 2), 8 * u));
        ui.text(Type::title,
                screen.search.text.empty() ? kkh_creator_tab(screen.creator, screen.tab)->label
                                           : ui.tr("Results"),
                row, colour::text);
        row = space.cut_top(36 * u, 10 * u).inset(18 * u, 0);
    } else {
        draw_search(screen, row.cut_left(row.w - 144 * u, 6 * u));
    }
    draw_tab_actions(screen, row, has_pairs, has_changes);
}

// Draws a chip for each section, and keeps only the controls of the chosen one.
void draw_pages(Screen &screen, Rect &space, std::vector<uint32_t> &controls)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    const auto section_of = [&](uint32_t control) {
        return kkh_creator_control(screen.creator, control)->section;
    };
    uint32_t &first_of_page = screen.pages.try_emplace(screen.tab, controls[0]).first->second;
    if (std::find(controls.begin(), controls.end(), first_of_page) == controls.end())
        first_of_page = controls[0];
    std::string_view page = section_of(first_of_page);
    const bool wraps = space.h >= 440 * u;
    const Rect first = space.cut_top(40 * u);
    Rect row = wraps ? first : ui.begin_scroll(screen.page_scroller, first);
    row = row.inset(18 * u, 4 * u);
    std::string_view last;
    for (const uint32_t control : controls) {
        const std::string_view section = section_of(control);
        if (section == std::exchange(last, section))
            continue;
        const Button chip{"page:" + std::string(section), "", section, "", section == page};
        const float width = button_width(ui, chip);
        if (wraps && width > row.w)
            row = space.cut_top(40 * u).inset(18 * u, 4 * u);
        if (draw_button(ui, chip, row.cut_left(width, 6 * u), ButtonStyle::raised)) {
            page = section;
            first_of_page = control;
            if (kkh_creator_control(screen.creator, control)->view != screen.suggested_view)
                suggest_view(screen, kkh_creator_control(screen.creator, control)->view);
            scroll_to_top(screen);
        }
    }
    if (!wraps)
        ui.end_scroll(row);
    space.cut_top(4 * u);
    controls.erase(
        std::remove_if(controls.begin(), controls.end(), [&](uint32_t at) { return page != section_of(at); }),
        controls.end());
}

void draw_heading(Screen &screen, const std::string &heading, Rect &space)
{
    Ui &ui = screen.ui;
    Rect line = space.cut_top(38 * ui.u).inset(10 * ui.u, 0);
    line.cut_top(10 * ui.u);
    ui.text(Type::strong, heading,
            line.cut_left(std::min(ui.measure(Type::strong, heading).x, line.w), 12 * ui.u), colour::accent);
    if (!line.empty())
        ui.fill(line.middle(line.w, std::max(1.0f, ui.u)), colour::raised);
}

void draw_controls(Screen &screen, const Rect &view, const std::vector<uint32_t> &controls, bool headings)
{
    Ui &ui = screen.ui;
    ui.zone = FocusGroup::controls;
    Rect space = ui.begin_scroll(screen.control_scroller, view).inset(8 * ui.u, 0);
    space.cut_right(2 * ui.u);
    std::string last;
    for (const uint32_t index : controls) {
        const kkh_control &control = *kkh_creator_control(screen.creator, index);
        const std::string tab = kkh_creator_tab(screen.creator, control.tab)->label;
        const std::string heading = screen.search.text.empty() || tab == control.section
                                        ? control.section
                                        : tab + " \xC2\xB7 " + control.section;
        if (headings && heading != std::exchange(last, heading))
            draw_heading(screen, heading, space);
        draw_control(screen, index, space);
    }
    if (controls.empty())
        ui.paragraph(Type::body,
                     ui.tr("Nothing has that name. Try a part of the body, such as chin, or a garment."),
                     space.inset(10 * ui.u, 16 * ui.u), colour::quiet);
    space.cut_top(10 * ui.u);
    ui.end_scroll(space);
}

// The keys or buttons that are not obvious, each drawn as a key cap, as many as fit.
void draw_tips(const Ui &ui, Rect line)
{
    using Tips = std::array<std::array<const char *, 2>, 4>;
    static const Tips mouse = {
        {{"Right drag", "turn"}, {"Shift drag", "pan"}, {"Scroll", "zoom"}, {"/", "search"}}};
    static const Tips fingers = {
        {{"Drag", "pull or turn"}, {"Pinch", "zoom"}, {"Tap", "open a part"}, {"", ""}}};
    static const Tips keys = {
        {{"PgUp PgDn", "tabs"}, {"Tab", "next area"}, {"Del", "reset"}, {"/", "search"}}};
    static const Tips pad = {{{"LB RB", "tabs"}, {"Back", "next area"}, {"X", "reset"}, {"Y", "random"}}};
    const Device device = ui.input.device;
    const bool handheld = ui.is_touched() || ui.display.h > ui.display.w;
    for (const auto &tip : device == Device::pad        ? pad
                           : device == Device::keyboard ? keys
                           : handheld                   ? fingers
                                                        : mouse) {
        const std::string_view key = ui.tr(tip[0]), meaning = ui.tr(tip[1]);
        const Rect cap = line.cut_left(ui.measure(Type::caption, key).x + 10 * ui.u, 4 * ui.u);
        const Rect words = line.cut_left(ui.measure(Type::caption, meaning).x, 10 * ui.u);
        if (key.empty() || line.w < -16 * ui.u)
            return;
        ui.fill(cap, colour::raised, 4);
        ui.text(Type::caption, key, cap, colour::text, Align::centre);
        ui.text(Type::caption, meaning, words, colour::quiet);
    }
}

} // namespace

std::vector<uint32_t> listed(const Screen &screen, uint32_t tab, const char *search)
{
    std::vector<uint32_t> controls(kkh_creator_list(screen.creator, tab, search, nullptr, 0));
    kkh_creator_list(screen.creator, tab, search, controls.data(), uint32_t(controls.size()));
    return controls;
}

void scroll_to_top(Screen &screen)
{
    screen.control_scroller.offset = screen.control_scroller.wanted = 0;
    screen.ui.keep_busy();
}

void draw_panel(Screen &screen, Rect space)
{
    const auto current = [&] {
        return screen.search.text.empty() ? listed(screen, screen.tab, nullptr)
                                          : listed(screen, KKH_NONE, screen.search.text.c_str());
    };
    screen.page_scroller.sideways = true;
    draw_header(screen, space, current());
    std::vector<uint32_t> controls = current();
    const bool paged =
        screen.search.text.empty() && kkh_creator_tab(screen.creator, screen.tab)->paged && !controls.empty();
    if (paged)
        draw_pages(screen, space, controls);
    draw_controls(screen, space, controls, !paged && (controls.size() > 1 || !screen.search.text.empty()));
}

void draw_hint(Screen &screen, Rect space)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    if (space.empty())
        return;
    const Hint &hint = screen.hint;
    ui.fill(space, colour::panel);
    ui.fill(space.cut_top(std::max(1.0f, u)), colour::raised);
    if (space.h < 60 * u) {
        if (hint.text.empty())
            draw_tips(ui, space.inset(18 * u, 13 * u));
        ui.paragraph(Type::caption, hint.text, space.inset(18 * u, 8 * u), colour::quiet);
        return;
    }
    space = space.inset(18 * u, 8 * u);
    draw_tips(ui, space.cut_bottom(19 * u));
    if (hint.title.empty())
        explain(screen, "Make someone your own",
                can_pull(screen) ? "Drag the figure to shape it, and the backdrop to look around."
                                 : "Point at anything to see what it does.");
    ui.text(Type::strong, hint.title, space.cut_top(20 * u, 2 * u), colour::text);
    ui.paragraph(Type::caption, hint.text, space, colour::quiet);
}

} // namespace kkh
