// Inter, made sharp for the screen's scale, without touching the game's own fonts.
#ifndef KKH_SCREEN_FONTS_HPP
#define KKH_SCREEN_FONTS_HPP

#include <imgui.h>
#include <kkhuman/screen.h>

#include <array>
#include <memory>
#include <string>

namespace kkh
{

enum class Type {
    caption,
    body,
    strong,
    title
};

class Fonts
{
  public:
    Fonts(const kkh_screen_renderer &game, const std::string &folder);
    Fonts(const Fonts &) = delete;
    Fonts &operator=(const Fonts &) = delete;
    ~Fonts();

    // Between these two, `get` may be drawn with. `scale` is the pixels in a unit of the design.
    void push(float scale);
    void pop();

    ImFont *get(Type type) const;
    static float size(Type type); // in units of the design

  private:
    kkh_screen_renderer renderer;
    std::array<std::string, 2> files; // the bytes of the regular and the semibold; empty if missing
    std::array<ImFont *, 4> fonts{};
    std::unique_ptr<ImFontAtlas> atlas; // our own, unless the fonts are in the game's
    uint64_t texture = 0;
    float built_scale = 0;

    void build_atlas(float scale);
    void release_atlas();
    void add_to(ImFontAtlas &to, float scale);
};

template <typename Id = ImTextureID> Id texture_id(uint64_t texture)
{
    if constexpr (std::is_pointer_v<Id>)
        return reinterpret_cast<Id>(static_cast<uintptr_t>(texture));
    else
        return static_cast<Id>(texture);
}

} // namespace kkh

#endif
