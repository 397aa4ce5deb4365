// The screen on an ImGui context with no window and no renderer, and someone to press its keys.
#ifndef KKH_TESTS_IMGUI_PLAYER_HPP
#define KKH_TESTS_IMGUI_PLAYER_HPP

#include <imgui.h>
#include <imgui_internal.h>
#include <kkhuman/screen.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

extern "C" {
#include "support/support.h"
}

struct Seen {
    std::string name, label;
    float x = 0, y = 0, width = 0, height = 0;
    int order = -1;
};

// A meaning, as a key and as a button.
struct Press {
    ImGuiKey key;
    uint32_t button;
};

constexpr Press up{ImGuiKey_UpArrow, KKH_PAD_UP}, down{ImGuiKey_DownArrow, KKH_PAD_DOWN},
    left{ImGuiKey_LeftArrow, KKH_PAD_LEFT}, right{ImGuiKey_RightArrow, KKH_PAD_RIGHT},
    accept{ImGuiKey_Enter, KKH_PAD_A}, cancel{ImGuiKey_Escape, KKH_PAD_B},
    next_area{ImGuiKey_Tab, KKH_PAD_BACK}, next_tab{ImGuiKey_PageDown, KKH_PAD_RIGHT_SHOULDER};

// Whether the pretended renderer can update ImGui's textures, as those for 1.92 and later may.
inline bool renderer_has_textures = false;

class Player
{
  public:
    kkh_creator *creator;
    kkh_screen *screen;
    const kkh_creator_info *info;
    const kkh_stage *stage = nullptr;
    kkh_pad pad{};
    bool on_pad = false;
    std::set<uint64_t> textures;
    uint64_t last_texture = 0;
    int photographs = 0;

    Player(float width, float height, bool with_pictures = false)
    {
        kkh_creator_options options{};
        options.size = sizeof options;
        options.save_path = "";
        creator = kkh_creator_create(test_pack(), &options, nullptr);
        assert_non_null(creator);
        info = kkh_creator_get_info(creator);
        ImGui::CreateContext();
        ImGuiIO &io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {width, height};
#if IMGUI_VERSION_NUM < 19200
        io.Fonts->Build();
#else
        if (renderer_has_textures)
            io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
        else
            ImFontAtlasBuildMain(io.Fonts);
#endif
#if IMGUI_VERSION_NUM < 18700
        for (int key = 0; key < ImGuiKey_COUNT; key++)
            io.KeyMap[key] = key;
#endif
        const test_path exports = test_scratch_path("exported");
        kkh_screen_options asked{};
        asked.size = sizeof asked;
        asked.renderer = {[](void *user, const uint8_t *, int, int) { return make_texture(user); },
                          with_pictures ? photograph : nullptr, release, this};
        asked.export_path = exports.text;
        asked.font_folder = KKH_FONT_DIR;
        asked.still = true;
        screen = kkh_screen_create(creator, &asked, nullptr);
        assert_non_null(screen);
        frames(2);
    }

    Player(const Player &) = delete;
    Player &operator=(const Player &) = delete;

    ~Player()
    {
        kkh_screen_destroy(screen);
        ImGui::DestroyContext();
        kkh_creator_destroy(creator);
        assert_true(textures.empty());
    }

    void frames(int count, float seconds = 0.1f)
    {
        for (int frame = 0; frame < count; frame++) {
            ImGui::GetIO().DeltaTime = seconds;
            ImGui::NewFrame();
            stage = kkh_screen_draw(screen, &pad);
            ImGui::Render();
            check_textures();
        }
    }

    void press(Press what)
    {
        for (const bool is_down : {true, false}) {
            pad.buttons = on_pad && is_down ? what.button : 0;
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeysDown[what.key] = !on_pad && is_down;
#else
            ImGui::GetIO().AddKeyEvent(what.key, !on_pad && is_down);
#endif
            frames(1, is_down ? 0.1f : 1); // long enough for a scroll to end
        }
    }

    void mouse(float x, float y, bool is_down)
    {
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().MousePos = {x, y};
        ImGui::GetIO().MouseDown[0] = is_down;
#else
        ImGui::GetIO().AddMousePosEvent(x, y);
        ImGui::GetIO().AddMouseButtonEvent(0, is_down);
#endif
        frames(1);
    }

    void click(const std::string &name)
    {
        const Seen widget = find(name);
        if (widget.width <= 0)
            fail_msg("%s is not in sight", name.c_str());
        for (const bool is_down : {false, true, false, false})
            mouse(widget.x + widget.width / 2, widget.y + widget.height / 2, is_down);
    }

    std::vector<Seen> widgets() const
    {
        std::vector<Seen> all;
        kkh_widget at;
        for (uint32_t index = 0; kkh_screen_widget(screen, index, &at); index++)
            all.push_back({at.name, at.label, at.x, at.y, at.width, at.height, int(index)});
        return all;
    }

    // With no name, the focused one.
    Seen find(const std::string &name = "") const
    {
        kkh_widget at;
        for (uint32_t index = 0; kkh_screen_widget(screen, index, &at); index++)
            if (name.empty() ? at.focused : name == at.name)
                return {at.name, at.label, at.x, at.y, at.width, at.height, int(index)};
        return {};
    }

    // Goes to each of a group of widgets as a player would: into their area, and then by the arrows.
    void visit(const std::vector<std::string> &group)
    {
        for (int tries = 0; tries < 6 && std::count(group.begin(), group.end(), find().name) == 0; tries++)
            press(next_area);
        for (const std::string &name : group) {
            for (int steps = 0; find().name != name; steps++) {
                const Seen from = find(), to = find(name);
                if (steps == 60)
                    fail_msg("%s cannot be reached; the focus is on %s", name.c_str(), from.name.c_str());
                const bool beside = std::fabs(to.y - from.y) < 4 || (to.width == 0 && is_strip(from, to));
                const bool onwards = beside && to.width > 0 ? to.x > from.x : to.order > from.order;
                press(onwards ? (beside ? right : down) : (beside ? left : up));
            }
            if (find().width <= 0)
                fail_msg("%s has the focus out of sight", name.c_str());
        }
    }

  private:
    // All that is drawn must use a texture that the screen has been given, and has not released.
    void check_textures() const
    {
        for (const ImDrawCmd &command : ImGui::FindWindowByName("kkhuman creator")->DrawList->CmdBuffer)
            if (command.ElemCount > 0 && !renderer_has_textures)
                assert_int_equal(textures.count(uint64_t(command.GetTexID())), 1);
    }

    // The chips of a paged tab scroll sideways in a small window.
    static bool is_strip(const Seen &from, const Seen &to)
    {
        return from.name.rfind("page:", 0) == 0 && to.name.rfind("page:", 0) == 0;
    }

    static uint64_t make_texture(void *user)
    {
        Player &player = *static_cast<Player *>(user);
        return *player.textures.insert(++player.last_texture).first;
    }

    static uint64_t photograph(void *user, const kkh_body *body, const kkh_camera *camera, int size)
    {
        assert_true(body->index_count > 0 && camera->distance > 0 && size > 50);
        static_cast<Player *>(user)->photographs++;
        return make_texture(user);
    }

    static void release(void *user, uint64_t texture)
    {
        assert_int_equal(static_cast<Player *>(user)->textures.erase(texture), 1);
    }
};

#endif
