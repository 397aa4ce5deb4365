// Pictures of the player's own person in each hairstyle and garment, taken as they come into sight.
#ifndef KKH_SCREEN_PICTURES_HPP
#define KKH_SCREEN_PICTURES_HPP

#include <kkhuman/screen.h>

#include <map>
#include <optional>

namespace kkh
{

class Pictures
{
  public:
    explicit Pictures(const kkh_screen_renderer &game) : renderer(game)
    {
    }
    Pictures(const Pictures &) = delete;
    Pictures &operator=(const Pictures &) = delete;
    ~Pictures();

    // The texture, or 0. One that is out of date is shown until its turn comes.
    uint64_t get(uint32_t control, uint32_t option, uint64_t stamp, int size);

    // Takes the first that the last frame wanted, unless `wait`. Call it before a frame draws any.
    void develop(const kkh_creator *creator, bool wait);
    bool pending() const
    {
        return wanted.has_value();
    }

  private:
    using Key = std::pair<uint32_t, uint32_t>;

    struct Picture {
        uint64_t texture = 0;
        uint64_t stamp = 0;
        int size = 0; // 0 until it has been tried
    };

    kkh_screen_renderer renderer;
    std::map<Key, Picture> taken;
    std::optional<std::pair<Key, Picture>> wanted;
};

} // namespace kkh

#endif
