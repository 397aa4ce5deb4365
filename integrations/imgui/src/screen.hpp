// The screen's state, and the parts that draw it.
#ifndef KKH_SCREEN_SCREEN_HPP
#define KKH_SCREEN_SCREEN_HPP

#include "field.hpp"
#include "orbit.hpp"
#include "thumbnails.hpp"
#include "widgets.hpp"

#include <array>

namespace kkh
{

enum class Popup {
    none,
    menu,
    poses,
    expressions,
    scenery,
    person, // what can be done with one of the cast
    finish, // whether Done is to change them
    letters,
    entry
};

enum class Keys {
    letters,
    digits,
    hexadecimal
};

// A question that is answered by typing.
struct Entry {
    std::string title;
    Field field;
    Keys keys = Keys::letters;
    std::function<bool(const std::string &)> accept; // false leaves it open
};

// What the pointer is doing on the stage.
struct Hand {
    enum class Grip {
        none,
        pressed, // on the figure, and not yet moved
        pulling,
        turning,
        panning,
        pinching
    } grip = Grip::none;
    const kkh_spot *spot = nullptr;
    bool lit = false; // the spot's weights are for the body as it is
    ImVec2 pressed_at;
    std::vector<float> posed;
    std::vector<Rect> buttons; // that lay over the stage in the last frame
};

// The free colour picker that is open under some swatches.
struct Picker {
    uint32_t control = KKH_NONE;
    std::array<float, 3> hsv{};
    std::string stands_for; // the colour that `hsv` was made from; converting again would lose a grey's hue
};

struct Message {
    std::string text;
    bool is_error = false;
    float seconds_left = 0;
};

} // namespace kkh

struct kkh_screen {
    kkh_screen(kkh_creator *edited, const kkh_screen_options &options);

    kkh_creator *creator;
    const kkh_creator_info &info;
    std::string export_path;
    kkh::Ui ui;
    kkh::Thumbnails thumbnails;
    kkh::Animator animator;
    kkh::Orbit orbit;
    kkh::Owned<kkh_model> imported; // a dropped mesh that is being dressed
    kkh_stage stage{};
    kkh_error error{}; // of the call being checked

    uint32_t tab = 0;
    bool in_cast = false;               // the panel shows the cast, and not the tab
    uint32_t person = 0;                // of the cast, whose popup is open
    std::map<uint32_t, uint32_t> pages; // the first control of the section that each paged tab shows
    kkh::Field search;
    kkh::Entry entry;
    kkh::Hand hand;
    kkh_view suggested_view = KKH_VIEW_BODY; // by the tab, page or control that was last used
    bool has_scenery, ruler = false;
    uint32_t lighting = 0, backdrop = 0;
    kkh::Picker picker;
    kkh::Scroller tab_scroller, page_scroller, control_scroller, popup_scroller;
    kkh::Popup popup = kkh::Popup::none;
    std::string opener; // the widget that the popup belongs to
    kkh::Rect opener_rect;
    bool popup_is_new = false;
    kkh::Hint hint;
    kkh::Message message;
    uint32_t last_note_number = 0;
    bool dragging = false; // a control is being dragged
    bool finishing = false;
    bool shown_before = false; // false after a banner too, since the game has drawn other things
};

namespace kkh
{

using Screen = kkh_screen;

void show_message(Screen &screen, const std::string &text, bool is_error = false);
// Translates it first. `value` takes the place of its "{}".
void tell(Screen &screen, std::string_view english, std::string_view value = {});
void explain(Screen &screen, std::string_view title, std::string_view text); // in the hint, translated
// Tells the player what went wrong, with `screen.error` for the "{}", unless the status is KKH_OK.
bool check(Screen &screen, kkh_status status, std::string_view what_failed);

std::vector<uint32_t> listed(const Screen &screen, uint32_t tab, const char *search);
void open_tab(Screen &screen, uint32_t tab);
void open_cast(Screen &screen);
void open_control(Screen &screen, uint32_t control);
void step_tab(Screen &screen, int step);
void open_popup(Screen &screen, Popup popup, const std::string &opener, const Rect &rect);
void close_popup(Screen &screen);
void ask(Screen &screen, Entry entry, const std::string &opener, const Rect &rect);
void scroll_to_top(Screen &screen);
void look_at(Screen &screen, kkh_view view);
void suggest_view(Screen &screen, kkh_view view);
void undo(Screen &screen);
void finish(Screen &screen);
void randomise(Screen &screen, uint32_t tab);

void draw_tabs(Screen &screen, Rect space);
void draw_panel(Screen &screen, Rect space);
void draw_cast(Screen &screen, Rect space);
void draw_hint(Screen &screen, Rect space);
// Each control cuts what it needs off the top of `space`.
void draw_control(Screen &screen, uint32_t index, Rect &space);
void draw_overlay(Screen &screen, Rect stage);
void draw_message(Screen &screen, Rect stage);
void draw_popup(Screen &screen);

// Whether a drag on the figure shapes it, on this tab.
bool can_pull(const Screen &screen);
// The mouse, fingers and sticks on the stage. Call it before the buttons over the stage are drawn.
void handle_stage(Screen &screen, const Rect &stage);
void draw_ruler(Screen &screen, const Rect &stage);
// After the stage has been updated, since it must lie exactly on the figure.
void draw_spot(Screen &screen, const Rect &stage);

// A line of a popup's list.
struct Item {
    Button button;
    std::function<void()> act;
};

void ask_for_name(Screen &screen, const std::string &opener, const Rect &rect);
void restore_person(Screen &screen);
std::vector<Item> person_items(Screen &screen);
std::vector<Item> finish_items(Screen &screen);

void save(Screen &screen);
void load(Screen &screen, const char *path);
void copy_code(Screen &screen);
void paste_code(Screen &screen);
void export_look(Screen &screen);
void export_model(Screen &screen);
bool dress(Screen &screen, Owned<kkh_model> model);

} // namespace kkh

#endif
