// The screen's frame: layout, shortcuts, and the C interface.
#include "screen.hpp"

#include <cmath>
#include <cstring>
#include <utility>

kkh_screen::kkh_screen(kkh_creator *edited, const kkh_screen_options &options)
    : creator(edited), info(*kkh_creator_get_info(edited)),
      export_path(options.export_path ? options.export_path : ""),
      ui(edited, options.renderer, options.font_folder ? options.font_folder : "kkhuman-data",
         options.scale > 0 ? options.scale : 1),
      thumbnails(options.renderer), animator(options.still), has_scenery(options.scenery)
{
    const float upwards[3] = {0, 9, 0};
    kkh_creator_point(creator, nullptr, upwards, upwards); // a miss, so that the first hover costs no frame
}

namespace kkh
{

void show_message(Screen &screen, const std::string &text, bool is_error)
{
    screen.message = {text, is_error, (is_error ? 5 : 2) + 0.04f * float(text.size())};
    screen.ui.keep_busy();
}

void tell(Screen &screen, std::string_view english, std::string_view value)
{
    show_message(screen, screen.ui.tr(english, value));
}

void explain(Screen &screen, std::string_view title, std::string_view text)
{
    screen.hint = {std::string(screen.ui.tr(title)), std::string(screen.ui.tr(text))};
}

bool check(Screen &screen, kkh_status status, std::string_view what_failed)
{
    if (status != KKH_OK)
        show_message(screen, screen.ui.tr(what_failed, screen.error.message), true);
    return status == KKH_OK;
}

void look_at(Screen &screen, kkh_view view)
{
    screen.orbit.look_at(view);
    screen.animator.face_front();
}

void suggest_view(Screen &screen, kkh_view view)
{
    screen.suggested_view = view;
    look_at(screen, view);
}

void undo(Screen &screen)
{
    if (screen.in_cast && screen.info.deleted)
        restore_person(screen);
    else
        kkh_creator_undo(screen.creator);
}

void finish(Screen &screen)
{
    if (!screen.info.person_changed) {
        screen.finishing = true;
        return;
    }
    const auto &widgets = screen.ui.widgets();
    const auto done =
        std::find_if(widgets.begin(), widgets.end(), [](const Widget &at) { return at.name == "done"; });
    open_popup(screen, Popup::finish, "done", done != widgets.end() ? done->rect : screen.opener_rect);
}

void randomise(Screen &screen, uint32_t tab)
{
    tab = screen.in_cast ? KKH_NONE : tab;
    check(screen, kkh_creator_randomise(screen.creator, tab, &screen.error), "Could not draw anyone: {}.");
}

namespace
{

// A share code is pasted as a person, wherever the focus is.
bool clipboard_holds_code()
{
    const char *text = ImGui::GetClipboardText();
    return text && (std::strstr(text, "kh2.") || std::strstr(text, "kh1."));
}

// Keys that are letters, which the search box takes for itself while it has the focus.
void handle_letter_keys(Screen &screen)
{
    std::string &typed = screen.ui.input.typed;
    while (!typed.empty() && screen.ui.focus() != "search") {
        const char letter = typed[0];
        typed.erase(0, 1);
        if (letter == '/') {
            if (screen.in_cast)
                open_tab(screen, screen.tab);
            screen.ui.set_focus("search");
            screen.search.select_all();
        } else if (letter >= '1' && letter <= '4')
            look_at(screen, kkh_view(KKH_VIEW_BODY + letter - '1'));
        else if (letter == 't' || letter == 'T')
            screen.animator.turning = !screen.animator.turning;
        else if (letter == 'r' || letter == 'R')
            randomise(screen, letter == 'r' ? screen.tab : KKH_NONE);
        else if (letter == '+' || letter == '=' || letter == '-')
            screen.orbit.zoom(letter == '-' ? -0.2f : 0.2f, std::nullopt);
    }
}

void handle_shortcuts(Screen &screen)
{
    Input &input = screen.ui.input;
    const bool typing = screen.ui.focus() == "search";
    if (input.undo)
        undo(screen);
    if (input.redo)
        kkh_creator_redo(screen.creator);
    if (input.copy && !(typing && screen.search.selected))
        copy_code(screen);
    if (input.paste && (!typing || clipboard_holds_code())) {
        paste_code(screen);
        input.paste = false;
    }
    if (input.randomise)
        randomise(screen, screen.tab);
    if (input.tab_step != 0)
        step_tab(screen, input.tab_step);
    if (input.cancel && !screen.search.text.empty())
        screen.search = {};
    else if (input.cancel)
        screen.ui.set_focus(screen.ui.home);
    handle_letter_keys(screen);
}

// Upright, the stage is above the tabs and the panel. Otherwise it is beside them.
void draw_interface(Screen &screen, Rect &stage)
{
    Ui &ui = screen.ui;
    const float u = ui.u;
    Rect rest = ui.display;
    Rect tabs, panel;
    if (rest.h > rest.w) {
        stage = rest.cut_top(std::round(std::max(0.42f * rest.h, std::min(290 * u, 0.5f * rest.h))));
        tabs = rest.cut_top(56 * u);
        panel = rest;
    } else {
        tabs = rest.cut_left((rest.w >= 1000 * u ? 240 : 60) * u);
        panel = rest.cut_left(std::round(std::min(392 * u, std::max(0.46f * rest.w, 290 * u))));
        stage = rest;
    }
    ui.fill(tabs, colour::rail);
    ui.fill(panel, colour::panel);
    const Rect foot = panel.cut_bottom(panel.h >= 560 * u ? 92 * u : panel.h >= 400 * u ? 46 * u : 0);
    screen.hint = {};
    draw_tabs(screen, tabs);
    (screen.in_cast ? draw_cast : draw_panel)(screen, panel);
    draw_overlay(screen, stage);
    draw_hint(screen, foot);
    draw_message(screen, stage);
    draw_popup(screen);
}

void update_stage(Screen &screen, const Rect &place)
{
    kkh_stage &stage = screen.stage;
    const Rect corner = screen.ui.display;
    const kkh_stage before = stage;
    const float seconds = std::min(screen.ui.input.seconds, 1.0f);
    stage = {};
    stage.x = place.x - corner.x;
    stage.y = place.y - corner.y;
    stage.width = place.w;
    stage.height = place.h;
    stage.camera = before.camera;
    check(screen, kkh_creator_update(screen.creator, seconds, &stage.changes, &screen.error),
          "Could not show that: {}.");
    stage.body = kkh_human_body(screen.info.human);
    kkh_changes &changes = stage.changes;
    changes.rebuilt = changes.rebuilt || !screen.shown_before;
    screen.shown_before = true;
    stage.moved = changes.rebuilt || changes.range_count > 0 || changes.joints_moved ||
                  changes.colours_changed || changes.materials_changed || changes.images_changed ||
                  stage.width != before.width || stage.height != before.height;
    stage.lighting = kkh_creator_lighting(screen.creator, screen.lighting);
    stage.backdrop = kkh_creator_backdrop(screen.creator, screen.backdrop);
    stage.moved |= stage.lighting != before.lighting || stage.backdrop != before.backdrop;
    // The figure and the camera hold still under the player's hand.
    const bool held = screen.hand.grip == Hand::Grip::pressed || screen.hand.grip == Hand::Grip::pulling;
    screen.animator.step(screen.info, held ? 0 : seconds, stage);
    screen.orbit.step(screen.creator, screen.animator, screen.dragging, held ? 0 : seconds, stage);
    draw_spot(screen, place);
}

void run_frame(Screen &screen, const kkh_pad *pad)
{
    const bool slept = !kkh_screen_is_busy(&screen);
    screen.thumbnails.render_next(screen.creator, screen.dragging);
    screen.ui.begin(pad, screen.popup != Popup::none);
    if (slept) // the idle time before this input must not count towards the animation that it starts
        screen.ui.input.seconds = std::min(screen.ui.input.seconds, 1.0f / 60);
    screen.in_cast = screen.in_cast && !screen.info.guest;
    if (listed(screen, screen.tab, nullptr).empty()) // an imported body has only hair and clothes
        step_tab(screen, 1);
    if (screen.popup == Popup::none && !screen.dragging)
        handle_shortcuts(screen);
    screen.dragging = false;
    Rect place;
    draw_interface(screen, place);
    screen.ui.end();
    if (!screen.dragging)
        kkh_creator_release(screen.creator);
    update_stage(screen, place);
    if (std::exchange(screen.finishing, false))
        check(screen, kkh_creator_done(screen.creator, &screen.error), "Could not finish: {}.");
}

} // namespace
} // namespace kkh

kkh_screen *kkh_screen_create(kkh_creator *creator, const kkh_screen_options *options, kkh_error *error)
{
    kkh_screen_options asked{};
    if (options)
        std::memcpy(&asked, options, std::min(options->size, sizeof asked));
    if (creator && asked.renderer.upload && asked.renderer.release && ImGui::GetCurrentContext())
        return new kkh_screen(creator, asked);
    if (error)
        *error = {KKH_ERROR_ARGUMENT,
                  "a screen needs a creator, an ImGui context, and a renderer that can upload "
                  "and release textures"};
    return nullptr;
}

void kkh_screen_destroy(kkh_screen *screen)
{
    if (screen && screen->imported && kkh_creator_dress_body(screen->creator, nullptr, nullptr) != KKH_OK)
        static_cast<void>(screen->imported.release()); // out of memory, and the creator still reads it
    delete screen;
}

const kkh_stage *kkh_screen_draw(kkh_screen *screen, const kkh_pad *pad)
{
    kkh::run_frame(*screen, pad);
    return &screen->stage;
}

bool kkh_screen_draw_banner(kkh_screen *screen, const kkh_pad *pad, const char *title, const char *text,
                            const char *button)
{
    using namespace kkh;
    Ui &ui = screen->ui;
    ui.begin(pad, false);
    const float u = ui.u;
    const Button back{"banner", "undo", button};
    Rect space = ui.display.inset(16 * u);
    Rect card = space.cut_bottom(72 * u).middle(std::min(space.w, 640 * u), 72 * u);
    ui.fill(card, colour::glass, 14);
    card = card.inset(18 * u, 14 * u);
    ui.zone = FocusGroup::finish;
    ui.set_focus(back.name);
    const Rect place = card.cut_right(card.w > 480 * u ? button_width(ui, back) + 8 * u : 44 * u, 12 * u);
    const bool pressed = draw_button(ui, back, place, ButtonStyle::primary) || ui.input.cancel;
    ui.text(Type::strong, title, card.cut_top(card.h / 2), colour::text);
    ui.text(Type::caption, text, card, colour::quiet);
    draw_message(*screen, space); // Done may have had something to say, such as that an old save was kept
    ui.end();
    screen->shown_before = false;
    return pressed;
}

void kkh_screen_pinch(kkh_screen *screen, float across, float down, float spread)
{
    const kkh_stage &stage = screen->stage;
    if (!(spread > 0 && stage.height > 0) || !std::isfinite(across + down + spread))
        return;
    screen->hand.grip = kkh::Hand::Grip::pinching;
    screen->orbit.pan(across / stage.height, down / stage.height);
    screen->orbit.zoom(std::log(spread), ImVec2{0, 0});
    screen->ui.keep_busy();
}

bool kkh_screen_is_busy(const kkh_screen *screen)
{
    return screen->ui.is_busy() || screen->stage.moved || screen->thumbnails.pending() ||
           !screen->info.settled;
}

bool kkh_screen_widget(const kkh_screen *screen, uint32_t index, kkh_widget *widget)
{
    if (index >= screen->ui.widgets().size())
        return false;
    const kkh::Widget &shown = screen->ui.widgets()[index];
    const kkh::Rect rect = shown.target.empty() ? kkh::Rect{} : shown.target;
    *widget = {shown.name.c_str(),
               shown.label.c_str(),
               rect.x,
               rect.y,
               rect.w,
               rect.h,
               shown.name == screen->ui.focus()};
    return true;
}
