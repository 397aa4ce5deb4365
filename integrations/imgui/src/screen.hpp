// The screen's state, and the parts that draw it.
#ifndef KKH_SCREEN_SCREEN_HPP
#define KKH_SCREEN_SCREEN_HPP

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
    letters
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
    std::map<uint32_t, std::string> pages; // the section that each paged tab shows
    std::string search;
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
// Tells the player what went wrong, from `screen.error`, unless the status is KKH_OK.
bool check(Screen &screen, kkh_status status, const std::string &what_failed);

std::vector<uint32_t> listed(const Screen &screen, uint32_t tab, const char *search);
void open_tab(Screen &screen, uint32_t tab);
void step_tab(Screen &screen, int step);
void open_popup(Screen &screen, Popup popup, const std::string &opener, const Rect &rect);
void close_popup(Screen &screen);
void set_search(Screen &screen, const std::string &search);
void erase_letter(Screen &screen);
void look_at(Screen &screen, kkh_view view);
void randomise(Screen &screen, uint32_t tab);

void draw_tabs(Screen &screen, Rect space);
void draw_panel(Screen &screen, Rect space);
void draw_hint(Screen &screen, Rect space);
// Each control cuts what it needs off the top of `space`.
void draw_control(Screen &screen, uint32_t index, Rect &space);
void draw_overlay(Screen &screen, Rect stage);
void draw_message(Screen &screen, Rect stage);
void draw_popup(Screen &screen);

void save(Screen &screen);
void load(Screen &screen, const char *path);
void copy_code(Screen &screen);
void paste_code(Screen &screen);
void export_look(Screen &screen);
void export_model(Screen &screen);
bool dress(Screen &screen, Owned<kkh_model> model);

} // namespace kkh

#endif
