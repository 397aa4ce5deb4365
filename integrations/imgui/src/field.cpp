#include "field.hpp"

namespace kkh
{
namespace
{

size_t step_from(const std::string &text, size_t at, int direction)
{
    if (direction < 0 ? at == 0 : at == text.size())
        return at;
    do
        at += size_t(direction);
    while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80);
    return at;
}

std::string first_line_of_clipboard()
{
    const char *pasted = ImGui::GetClipboardText();
    std::string line = pasted ? pasted : "";
    line.erase(std::find_if(line.begin(), line.end(), [](unsigned char at) { return at < ' '; }), line.end());
    return line;
}

} // namespace

bool Field::edit(Input &input, size_t longest, bool arrows)
{
    const std::string before = text;
    const std::string typed = input.typed + (input.paste ? first_line_of_clipboard() : "");
    if (input.select_all)
        select_all();
    if (selected && (input.copy || input.cut))
        ImGui::SetClipboardText(text.c_str());
    if (selected && (!typed.empty() || input.erase || input.erase_next || input.cut)) {
        *this = {};
    } else if (input.erase || input.erase_next) {
        const size_t other = step_from(text, caret, input.erase ? -1 : 1);
        text.erase(std::min(caret, other), std::max(caret, other) - std::min(caret, other));
        caret = std::min(caret, other);
    }
    if (text.size() + typed.size() <= longest && !(text.empty() && typed == " ")) {
        text.insert(caret, typed);
        caret += typed.size();
    }
    const int across = arrows ? input.across : 0;
    if (input.home || input.end || (selected && across != 0)) {
        caret = input.home || across < 0 ? 0 : text.size();
        selected = false;
        input.across = 0;
    } else if (across != 0 && step_from(text, caret, across) != caret) { // at an end, it moves the focus
        caret = step_from(text, caret, across);
        input.across = 0;
    }
    input.typed.clear();
    return text != before;
}

void Field::draw(const Ui &ui, const Rect &rect, bool focused) const
{
    const float width = ui.measure(Type::body, text).x;
    const float to_caret = ui.measure(Type::body, std::string_view(text).substr(0, caret)).x;
    const Rect line{rect.x - std::max(0.0f, to_caret + 3 * ui.u - rect.w), rect.y, width, rect.h};
    ui.list->PushClipRect(rect.low(), rect.high(), true);
    if (focused && selected)
        ui.fill(line.inset(0, 9 * ui.u), colour::accent);
    else if (focused)
        ui.fill(Rect{line.x + to_caret, line.y, 1.5f * ui.u, line.h}.inset(0, 9 * ui.u), colour::accent);
    ui.text(Type::body, text, line, focused && selected ? colour::on_accent : colour::text);
    ui.list->PopClipRect();
}

} // namespace kkh
