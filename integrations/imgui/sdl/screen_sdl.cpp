#include "screen_sdl.h"

#include <backends/imgui_impl_opengl3.h>
#if IMGUI_VERSION_NUM < 18930
#include <backends/imgui_impl_sdl.h>
#else
#include <backends/imgui_impl_sdl2.h>
#endif

#include <cfloat>
#include <utility>

struct kkh_sdl_ui {
    kkh_pad pad{};
    bool frame_is_full = false;
    // As of the last event that was polled. SDL's own state is as of the last that was queued.
    ImVec2 mouse{-FLT_MAX, -FLT_MAX};
    bool mouse_down = false;
    unsigned modifiers = 0;
};

namespace
{

uint32_t pad_button(int button)
{
    static const std::pair<int, uint32_t> buttons[] = {
        {SDL_CONTROLLER_BUTTON_A, KKH_PAD_A},
        {SDL_CONTROLLER_BUTTON_B, KKH_PAD_B},
        {SDL_CONTROLLER_BUTTON_X, KKH_PAD_X},
        {SDL_CONTROLLER_BUTTON_Y, KKH_PAD_Y},
        {SDL_CONTROLLER_BUTTON_BACK, KKH_PAD_BACK},
        {SDL_CONTROLLER_BUTTON_START, KKH_PAD_START},
        {SDL_CONTROLLER_BUTTON_LEFTSTICK, KKH_PAD_LEFT_STICK},
        {SDL_CONTROLLER_BUTTON_RIGHTSTICK, KKH_PAD_RIGHT_STICK},
        {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, KKH_PAD_LEFT_SHOULDER},
        {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, KKH_PAD_RIGHT_SHOULDER},
        {SDL_CONTROLLER_BUTTON_DPAD_UP, KKH_PAD_UP},
        {SDL_CONTROLLER_BUTTON_DPAD_DOWN, KKH_PAD_DOWN},
        {SDL_CONTROLLER_BUTTON_DPAD_LEFT, KKH_PAD_LEFT},
        {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, KKH_PAD_RIGHT}};
    for (const auto &[theirs, ours] : buttons)
        if (theirs == button)
            return ours;
    return 0;
}

void hear_pad(kkh_pad &pad, const SDL_Event &event)
{
    float *const axes[] = {pad.left_stick,      pad.left_stick + 1, pad.right_stick,
                           pad.right_stick + 1, pad.triggers,       pad.triggers + 1};
    if (event.type == SDL_CONTROLLERDEVICEADDED) {
        SDL_GameControllerOpen(event.cdevice.which);
    } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
        pad = {};
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN) {
        pad.buttons |= pad_button(event.cbutton.button);
    } else if (event.type == SDL_CONTROLLERBUTTONUP) {
        pad.buttons &= ~pad_button(event.cbutton.button);
    } else if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.axis < SDL_arraysize(axes)) {
        *axes[event.caxis.axis] = float(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX;
    }
}

} // namespace

kkh_sdl_ui *kkh_sdl_ui_create(SDL_Window *window, SDL_GLContext context)
{
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    if (ImGui_ImplSDL2_InitForOpenGL(window, context)) {
        if (ImGui_ImplOpenGL3_Init("#version 330 core"))
            return new kkh_sdl_ui;
        ImGui_ImplSDL2_Shutdown();
    }
    ImGui::DestroyContext();
    return nullptr;
}

void kkh_sdl_ui_destroy(kkh_sdl_ui *ui)
{
    if (!ui)
        return;
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    delete ui;
}

bool kkh_sdl_ui_poll(kkh_sdl_ui *ui, SDL_Event *event)
{
    if (ui->frame_is_full)
        return false;
    // A frame that ended early leaves SDL's end-of-frame mark in the queue, which reads as no event once.
    for (int tries = 0; SDL_PollEvent(event) == 0; tries++)
        if (tries == 1)
            return false;
    ImGui_ImplSDL2_ProcessEvent(event);
    hear_pad(ui->pad, *event);
    const bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    const bool is_click = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    if (event->type == SDL_MOUSEMOTION)
        ui->mouse = {float(event->motion.x), float(event->motion.y)};
    if (is_click)
        ui->mouse = {float(event->button.x), float(event->button.y)};
    if (is_click && event->button.button == SDL_BUTTON_LEFT)
        ui->mouse_down = event->button.state == SDL_PRESSED;
    if (event->type == SDL_FINGERDOWN)
        ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_IsTouchScreen;
    if (is_key)
        ui->modifiers = event->key.keysym.mod;
    ui->frame_is_full = (is_key && event->key.repeat == 0) || is_click ||
                        event->type == SDL_CONTROLLERBUTTONDOWN || event->type == SDL_CONTROLLERBUTTONUP;
    return true;
}

const kkh_pad *kkh_sdl_ui_begin(kkh_sdl_ui *ui)
{
    ui->frame_is_full = false;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700 // later back ends queue their events
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = ui->mouse;
    io.MouseDown[0] = ui->mouse_down;
    io.KeyShift = (ui->modifiers & KMOD_SHIFT) != 0;
    io.KeyCtrl = (ui->modifiers & KMOD_CTRL) != 0;
    io.KeyAlt = (ui->modifiers & KMOD_ALT) != 0;
#endif
    ImGui::NewFrame();
    return &ui->pad;
}

void kkh_sdl_ui_render(kkh_sdl_ui * /*ui*/)
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}
