// A game that clicks Done on the ready screen, with only the files that were copied beside it.
#include <imgui.h>
#include <kkhuman/screen.h>

#include <cstdio>
#include <cstring>
#include <fstream>

static void point_at_done(const kkh_screen *screen, bool pressed)
{
    kkh_widget widget;
    for (uint32_t index = 0; kkh_screen_widget(screen, index, &widget); index++)
        if (std::strcmp(widget.name, "done") == 0)
            ImGui::GetIO().MousePos = ImVec2(widget.x + 5, widget.y + 5);
    ImGui::GetIO().MouseDown[0] = pressed;
}

int main()
{
    kkh_error error = {KKH_ERROR_FILE, "the font was not copied"};
    uint32_t vertices = 0;
    kkh_creator_options options = {};
    options.size = sizeof options;
    options.user = &vertices;
    options.done = [](void *user, const kkh_look *, const char *, kkh_human *human) {
        *static_cast<uint32_t *>(user) = kkh_human_body(human)->vertex_count;
        kkh_human_destroy(human);
    };
    kkh_screen_options drawing = {};
    drawing.size = sizeof drawing;
    drawing.renderer.upload = [](void *, const uint8_t *, int, int) -> uint64_t { return 1; };
    drawing.renderer.release = [](void *, uint64_t) {};

    ImGui::CreateContext();
    ImGui::GetIO().DisplaySize = ImVec2(1280, 720);
    ImGui::GetIO().Fonts->Build();
    kkh_pack *pack = kkh_pack_open("kkhuman-data/makehuman.kkhpack", nullptr, &error);
    kkh_creator *creator = pack ? kkh_creator_create(pack, &options, &error) : nullptr;
    kkh_screen *screen = creator ? kkh_screen_create(creator, &drawing, &error) : nullptr;
    if (!screen || !std::ifstream("kkhuman-data/Inter-Regular.otf")) {
        std::fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int frame = 0; frame < 5; frame++) {
        point_at_done(screen, frame == 3);
        ImGui::NewFrame();
        kkh_screen_draw(screen, nullptr);
        ImGui::Render();
    }
    kkh_screen_destroy(screen);
    ImGui::DestroyContext();
    kkh_creator_destroy(creator);
    kkh_pack_destroy(pack);
    std::printf("the creator gave %u vertices\n", vertices);
    return vertices > 0 ? 0 : 1;
}
