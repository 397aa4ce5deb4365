// Pictures of each option of a choice, and of the cast, taken as they come into sight.
#ifndef KKH_SCREEN_THUMBNAILS_HPP
#define KKH_SCREEN_THUMBNAILS_HPP

#include <kkhuman/screen.h>

#include <map>
#include <optional>

namespace kkh
{

class Thumbnails
{
  public:
    explicit Thumbnails(const kkh_screen_renderer &game) : renderer(game)
    {
    }
    Thumbnails(const Thumbnails &) = delete;
    Thumbnails &operator=(const Thumbnails &) = delete;
    ~Thumbnails();

    static constexpr uint32_t cast = KKH_NONE; // in the place of a control, whose options are then people

    // The texture, or 0. One that is out of date is shown until its turn comes.
    uint64_t get(uint32_t control, uint32_t option, uint64_t stamp, int size);

    // Renders the first thumbnail that the last frame lacked, unless `wait`. Call it before drawing any.
    void render_next(const kkh_creator *creator, bool wait);
    bool pending() const
    {
        return wanted.has_value();
    }

  private:
    using Key = std::pair<uint32_t, uint32_t>;

    struct Thumbnail {
        uint64_t texture = 0;
        uint64_t stamp = 0;
        int size = 0; // 0 until it has been tried
    };

    kkh_screen_renderer renderer;
    std::map<Key, Thumbnail> taken;
    std::optional<std::pair<Key, Thumbnail>> wanted;
};

} // namespace kkh

#endif
