// One frame of the mouse, the keyboard and the gamepad, translated into actions.
#ifndef KKH_SCREEN_INPUT_HPP
#define KKH_SCREEN_INPUT_HPP

#include "rect.hpp"

#include <kkhuman/screen.h>

#include <string>

namespace kkh
{

enum class Device {
    mouse,
    keyboard,
    pad
};

struct Input {
    float seconds = 0;
    Device device = Device::mouse; // the last that was used

    ImVec2 mouse, mouse_move;
    bool mouse_down = false, mouse_pressed = false, mouse_released = false;
    bool right_down = false, middle_down = false, shift = false;
    float wheel = 0;

    int across = 0, down = 0; // a step of the arrows, which repeats while they are held
    int repeats = 0;
    bool steering = false; // an arrow is held
    int tab_step = 0, zone_step = 0;
    bool accept = false, cancel = false, reset = false, erase = false, randomise = false, menu = false;
    bool space = false; // the space bar, which accepts unless the player is typing
    bool undo = false, redo = false, copy = false, paste = false;
    bool cut = false, select_all = false, erase_next = false, home = false, end = false;
    ImVec2 orbit, pan; // from -1 to 1
    float zoom = 0;    // likewise
    std::string typed;
};

class InputReader
{
  public:
    Input read(const kkh_pad *given);

  private:
    void steer(Input &input, int across, int down);

    Device device = Device::mouse;
    uint32_t pad_buttons = ~0u; // so that a button held as the screen opens does not count as a press
    int held_across = 0, held_down = 0, repeats = 0;
    float until_repeat = 0;
};

} // namespace kkh

#endif
