#include "input.hpp"

#include <cmath>

namespace kkh
{
namespace
{

constexpr float first_repeat = 0.35f, next_repeat = 0.06f, dead_zone = 0.2f;

#if IMGUI_VERSION_NUM < 18700
int key(ImGuiKey name)
{
    return ImGui::GetKeyIndex(name);
}
#else
ImGuiKey key(ImGuiKey name)
{
    return name;
}
#endif

bool pressed(ImGuiKey name, bool repeats = false)
{
    return ImGui::IsKeyPressed(key(name), repeats);
}

int between(ImGuiKey less, ImGuiKey more)
{
    return int(ImGui::IsKeyDown(key(more))) - int(ImGui::IsKeyDown(key(less)));
}

float past_dead_zone(float tilt)
{
    return std::fabs(tilt) > dead_zone ? (tilt - std::copysign(dead_zone, tilt)) / (1 - dead_zone) : 0;
}

void append_utf8(std::string &text, unsigned code)
{
    static const unsigned leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int tails = int(code >= 0x80) + int(code >= 0x800) + int(code >= 0x10000);
    text += char(leads[tails] | code >> 6 * tails);
    for (int tail = tails - 1; tail >= 0; tail--)
        text += char(0x80 | (code >> 6 * tail & 0x3F));
}

void read_mouse(Input &input, const ImGuiIO &io)
{
    input.mouse = io.MousePos;
    input.mouse_move = io.MouseDelta;
    input.mouse_down = ImGui::IsMouseDown(0);
    input.mouse_pressed = ImGui::IsMouseClicked(0);
    input.mouse_released = ImGui::IsMouseReleased(0);
    input.right_down = ImGui::IsMouseDown(1);
    input.middle_down = ImGui::IsMouseDown(2);
    input.shift = io.KeyShift;
    input.wheel = io.MouseWheel;
}

void read_keys(Input &input, const ImGuiIO &io)
{
    const bool command = io.KeyCtrl || io.KeySuper;
    input.space = pressed(ImGuiKey_Space);
    input.accept = pressed(ImGuiKey_Enter) || input.space;
    input.cancel = pressed(ImGuiKey_Escape);
    input.reset = pressed(ImGuiKey_Delete) || pressed(ImGuiKey_Backspace);
    input.erase = pressed(ImGuiKey_Backspace, true);
    input.tab_step = int(pressed(ImGuiKey_PageDown)) - int(pressed(ImGuiKey_PageUp));
    input.zone_step = pressed(ImGuiKey_Tab) && !io.KeyAlt ? (io.KeyShift ? -1 : 1) : 0;
    input.undo = command && !io.KeyShift && pressed(ImGuiKey_Z);
    input.redo = command && (pressed(ImGuiKey_Y) || (io.KeyShift && pressed(ImGuiKey_Z)));
    input.copy = command && pressed(ImGuiKey_C);
    input.paste = command && pressed(ImGuiKey_V);
    input.cut = command && pressed(ImGuiKey_X);
    input.select_all = command && pressed(ImGuiKey_A);
    input.erase_next = pressed(ImGuiKey_Delete, true);
    input.home = pressed(ImGuiKey_Home);
    input.end = pressed(ImGuiKey_End);
    for (const ImWchar character : io.InputQueueCharacters)
        if (character >= ' ' && character != 127 && (!command || io.KeyAlt)) // AltGr is Ctrl and Alt
            append_utf8(input.typed, character);
}

void read_pad(Input &input, const kkh_pad &pad, uint32_t fresh)
{
    input.accept |= (fresh & KKH_PAD_A) != 0;
    input.cancel |= (fresh & KKH_PAD_B) != 0;
    input.reset |= (fresh & KKH_PAD_X) != 0;
    input.erase |= (fresh & KKH_PAD_X) != 0;
    input.randomise = (fresh & KKH_PAD_Y) != 0;
    input.menu = (fresh & KKH_PAD_START) != 0;
    input.undo |= (fresh & KKH_PAD_LEFT_STICK) != 0;
    input.redo |= (fresh & KKH_PAD_RIGHT_STICK) != 0;
    input.zone_step += int((fresh & KKH_PAD_BACK) != 0);
    input.tab_step += int((fresh & KKH_PAD_RIGHT_SHOULDER) != 0) - int((fresh & KKH_PAD_LEFT_SHOULDER) != 0);
    const bool pans = std::min(pad.triggers[0], pad.triggers[1]) > dead_zone;
    (pans ? input.pan : input.orbit) = {past_dead_zone(pad.right_stick[0]),
                                        past_dead_zone(pad.right_stick[1])};
    input.zoom = pans ? 0 : past_dead_zone(pad.triggers[1]) - past_dead_zone(pad.triggers[0]);
}

// The D-pad's, or the left stick's if this is the axis along which it leans most.
int pad_direction(const kkh_pad &pad, int axis, uint32_t less, uint32_t more)
{
    const float tilt = pad.left_stick[axis];
    if (std::fabs(tilt) > 0.55f && std::fabs(tilt) > std::fabs(pad.left_stick[1 - axis]))
        return tilt > 0 ? 1 : -1;
    return int((pad.buttons & more) != 0) - int((pad.buttons & less) != 0);
}

} // namespace

void InputReader::steer(Input &input, int across, int down)
{
    const bool turned = across != held_across || down != held_down;
    held_across = across;
    held_down = down;
    until_repeat -= std::min(input.seconds, 0.1f); // one slow frame does not make a tap into a hold
    input.steering = across != 0 || down != 0;
    if (!input.steering || (!turned && until_repeat > 0))
        return;
    repeats = turned ? 0 : repeats + 1;
    until_repeat = turned ? first_repeat : next_repeat;
    input.across = down != 0 ? 0 : across;
    input.down = down;
    input.repeats = repeats;
}

Input InputReader::read(const kkh_pad *given)
{
    const ImGuiIO &io = ImGui::GetIO();
    const kkh_pad pad = given ? *given : kkh_pad{};
    const uint32_t fresh = pad.buttons & ~pad_buttons;
    pad_buttons = pad.buttons;
    Input input;
    input.seconds = io.DeltaTime;
    read_mouse(input, io);
    read_keys(input, io);
    int across = between(ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
    int down = between(ImGuiKey_UpArrow, ImGuiKey_DownArrow);
    if (across != 0 || down != 0 || input.accept || input.cancel || input.zone_step != 0 ||
        input.tab_step != 0)
        device = Device::keyboard;
    read_pad(input, pad, fresh);
    if ((io.KeyShift || io.KeyCtrl) && (across != 0 || down != 0)) {
        (io.KeyShift ? input.orbit : input.pan) = {float(across), float(down)};
        across = down = 0;
    }
    const int pad_across = pad_direction(pad, 0, KKH_PAD_LEFT, KKH_PAD_RIGHT);
    const int pad_down = pad_direction(pad, 1, KKH_PAD_UP, KKH_PAD_DOWN);
    if (fresh != 0 || pad_across != 0 || pad_down != 0)
        device = Device::pad;
    if (input.mouse_pressed || input.wheel != 0 ||
        std::fabs(input.mouse_move.x) + std::fabs(input.mouse_move.y) > 2)
        device = Device::mouse;
    steer(input, across != 0 ? across : pad_across, down != 0 ? down : pad_down);
    input.device = device;
    return input;
}

} // namespace kkh
