// One line of text that the player types.
#ifndef KKH_SCREEN_FIELD_HPP
#define KKH_SCREEN_FIELD_HPP

#include "ui.hpp"

namespace kkh
{

struct Field {
    std::string text;
    size_t caret = 0;      // a byte at which a character starts
    bool selected = false; // all of it, so that typing replaces it

    void select_all()
    {
        caret = text.size();
        selected = !text.empty();
    }

    // Takes the frame's typing, and with `arrows` any step along the text. True if the text changed.
    bool edit(Input &input, size_t longest, bool arrows);
    void draw(const Ui &ui, const Rect &rect, bool focused) const;
};

} // namespace kkh

#endif
