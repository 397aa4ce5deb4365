#include "fonts.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

// From 1.92 on, ImGui draws a font at any size by itself, if the renderer can update its textures. Otherwise
// the screen keeps an atlas of its own.
#define KKH_IMGUI_HAS_DYNAMIC_FONTS (IMGUI_VERSION_NUM >= 19200)

#if KKH_IMGUI_HAS_DYNAMIC_FONTS
#include <imgui_internal.h> // the only way to a second atlas
#endif

namespace kkh
{
namespace
{

// Empty unless the file is a font, since ImGui aborts on one that is not.
std::string read_font(const std::string &path)
{
    std::ostringstream bytes;
    bytes << std::ifstream(std::filesystem::u8path(path), std::ios::binary).rdbuf();
    const std::string font = bytes.str();
    const bool is_font =
        font.size() > 1024 && (font.compare(0, 4, "OTTO") == 0 || font.compare(0, 4, "\0\1\0\0", 4) == 0);
    return is_font ? font : std::string();
}

} // namespace

Fonts::Fonts(const kkh_screen_renderer &game, const std::string &folder)
    : renderer(game), files{read_font(folder + "/Inter-Regular.otf"),
                            read_font(folder + "/Inter-SemiBold.otf")}
{
}

Fonts::~Fonts()
{
#if KKH_IMGUI_HAS_DYNAMIC_FONTS
    for (ImFont *font : fonts)
        if (font && !atlas)
            ImGui::GetIO().Fonts->RemoveFont(font);
#endif
    release_atlas();
}

float Fonts::size(Type type)
{
    static const float sizes[] = {14.5f, 17, 17, 26};
    return sizes[size_t(type)];
}

ImFont *Fonts::get(Type type) const
{
    return fonts[size_t(type)];
}

void Fonts::add_to(ImFontAtlas &to, float scale)
{
    // Latin, Greek and Cyrillic, for the names of files and assets; and punctuation.
    static const ImWchar letters[] = {0x20, 0x17F, 0x391, 0x3C9, 0x401, 0x451, 0x2013, 0x2026, 0};
    for (size_t type = 0; type < fonts.size(); type++) {
        std::string &file = files[Type(type) >= Type::strong];
        ImFontConfig config;
        config.SizePixels = size(Type(type)) * scale;
        config.FontDataOwnedByAtlas = false;
        config.OversampleH = scale < 1.6f ? 3 : 1;
        config.RasterizerMultiply = 1.1f; // light text on a dark ground looks thin otherwise
        fonts[type] = file.empty() ? to.AddFontDefault(&config)
                                   : to.AddFontFromMemoryTTF(file.data(), int(file.size()), config.SizePixels,
                                                             &config, letters);
    }
}

void Fonts::release_atlas()
{
    if (texture != 0)
        renderer.release(renderer.user, texture);
    if (atlas)
        atlas->Locked = false;
    atlas.reset();
    texture = 0;
}

void Fonts::build_atlas(float scale)
{
    release_atlas();
    atlas = std::make_unique<ImFontAtlas>();
    add_to(*atlas, scale);
#if KKH_IMGUI_HAS_DYNAMIC_FONTS
    ImFontAtlasBuildMain(atlas.get());
    ImTextureData &image = *atlas->TexData;
    texture = renderer.upload(renderer.user, image.Pixels, image.Width, image.Height);
    image.SetTexID(texture_id(texture));
    image.SetStatus(ImTextureStatus_OK);
    atlas->Locked = true; // or ImGui would add sizes and letters that the uploaded texture lacks
#else
    unsigned char *pixels = nullptr;
    int width = 0, height = 0;
    atlas->GetTexDataAsRGBA32(&pixels, &width, &height);
    texture = renderer.upload(renderer.user, pixels, width, height);
    atlas->SetTexID(texture_id(texture));
    atlas->ClearTexData();
#endif
    built_scale = scale;
}

void Fonts::push(float scale)
{
#if KKH_IMGUI_HAS_DYNAMIC_FONTS
    const ImGuiIO &io = ImGui::GetIO();
    if (!fonts[0] && (io.BackendFlags & ImGuiBackendFlags_RendererHasTextures))
        add_to(*io.Fonts, scale);
    else if (!fonts[0] || (atlas && scale != built_scale))
        build_atlas(scale);
    if (atlas) // only while we draw, or ImGui would expect it to be updated with each frame
        ImGui::RegisterFontAtlas(atlas.get());
    ImGui::PushFont(get(Type::body), 0);
#else
    if (scale != built_scale)
        build_atlas(scale);
    ImGui::PushFont(get(Type::body));
#endif
}

void Fonts::pop()
{
    ImGui::PopFont();
#if KKH_IMGUI_HAS_DYNAMIC_FONTS
    if (atlas)
        ImGui::UnregisterFontAtlas(atlas.get());
#endif
}

} // namespace kkh
