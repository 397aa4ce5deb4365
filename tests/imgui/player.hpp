// The screen on an ImGui context with no window and no renderer, and someone to press its keys.
#ifndef KKH_TESTS_IMGUI_PLAYER_HPP
#define KKH_TESTS_IMGUI_PLAYER_HPP

#include <imgui.h>
#include <imgui_internal.h>
#include <kkhuman/screen.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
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
        const test_path cast = test_scratch_path("cast.kkhcast");
        static_cast<void>(std::remove(cast.text));
        kkh_creator_options options{};
        options.size = sizeof options;
        options.save_path = "";
        options.cast_path = cast.text;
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
        asked.still = asked.scenery = true;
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

    void press_with_control(ImGuiKey key)
    {
        for (const bool is_down : {true, false}) {
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeyCtrl = ImGui::GetIO().KeysDown[key] = is_down;
#elif IMGUI_VERSION_NUM < 18900
            ImGui::GetIO().AddKeyEvent(ImGuiKey_ModCtrl, is_down);
            ImGui::GetIO().AddKeyEvent(key, is_down);
#else
            ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, is_down);
            ImGui::GetIO().AddKeyEvent(key, is_down);
#endif
            frames(1);
        }
    }

    void type(const char *text)
    {
        ImGui::GetIO().AddInputCharactersUTF8(text);
        frames(2);
    }

    void scroll(float clicks)
    {
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().MouseWheel = clicks;
#else
        ImGui::GetIO().AddMouseWheelEvent(0, clicks);
#endif
        frames(3, 1);
    }

    // Where a point of the world is drawn, by the camera that docs/creator.md describes.
    ImVec2 pixel_of(const float *point) const
    {
        const kkh_camera &camera = stage->camera;
        const float x = point[0] - camera.target[0], y = point[1] - camera.target[1],
                    z = point[2] - camera.target[2];
        const float across = x * std::cos(camera.yaw) - z * std::sin(camera.yaw);
        const float level = x * std::sin(camera.yaw) + z * std::cos(camera.yaw);
        const float upwards = y * std::cos(camera.pitch) - level * std::sin(camera.pitch);
        const float depth = camera.distance - y * std::sin(camera.pitch) - level * std::cos(camera.pitch);
        const float scale = stage->height / 2 / std::tan(camera.field_of_view / 2) / depth;
        return {stage->x + stage->width / 2 + across * scale, stage->y + stage->height / 2 - upwards * scale};
    }

    ImVec2 pixel_of_vertex(uint32_t vertex) const
    {
        std::vector<float> posed(3 * size_t(stage->body->vertex_count));
        kkh_skinning skinning{};
        skinning.size = sizeof skinning;
        skinning.matrices = stage->skinning;
        skinning.positions = posed.data();
        assert_int_equal(kkh_skin(stage->body, &skinning, nullptr), KKH_OK);
        return pixel_of(&posed[3 * size_t(vertex)]);
    }

    // Through the tabs, as the shoulder buttons go.
    void open_tab(const char *name)
    {
        for (int tries = 0; find(std::string("tab:") + name).width <= 0 && tries < 30; tries++)
            press(next_tab);
        click(std::string("tab:") + name);
        frames(2, 1);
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
        for (int tries = 0; tries < 7 && std::count(group.begin(), group.end(), find().name) == 0; tries++)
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
