#include "icons.hpp"

#include "strokes.hpp"

#include <cstdlib>

namespace kkh
{
namespace
{

// On a grid of 48. M x y moves, L x y draws a line, Q x y x y a curve, Z closes; O x y r is a ring, and
// D x y r a dot. A leading | draws it all again, mirrored.
struct Icon {
    std::string_view name;
    const char *path;
};

constexpr Icon icons[] = {
    {"more", "D12 24 3 D24 24 3 D36 24 3"},
    {"body-type", "|O24 9 5 M8 19 L24 20 L24 30 L17 44"},
    {"shape", "|M13 5 Q12 14 16 21 Q18 25 14 31 Q10 37 12 44 M17 24 L24 24"},
    {"torso", "|M19 5 Q19 10 13 11 Q6 12 6 22 M13 20 Q17 32 14 43 L24 43 M16 23 Q21 25 24 21"},
    {"limbs", "M6 39 Q24 44 40 38 Q46 28 37 24 Q29 20 22 29 L19 17 L26 15 L24 7 L14 7 Q6 22 6 39"},
    {"head", "|M24 5 Q12 5 12 18 Q12 33 24 34 M18 32 Q18 40 8 43"},
    {"eyes", "M4 24 Q24 2 44 24 Q24 46 4 24 Z D24 24 6"},
    {"nose", "|M19 6 Q19 21 14 28 Q7 37 16 38 Q20 38 21 40 L24 41"},
    {"mouth", "|M24 17 Q18 9 4 24 Q13 37 24 36 M4 24 Q16 26 24 25"},
    {"ears",
     "M12 18 Q13 5 25 5 Q38 6 37 19 Q36 25 31 30 Q29 43 21 43 Q16 43 15 38 M20 26 Q26 24 20 18 Q22 11 29 16"},
    {"skin", "M24 5 Q37 21 37 30 Q36 43 24 43 Q12 43 11 30 Q11 21 24 5 Z M18 30 Q18 35 23 36"},
    {"hair", "|M24 5 Q9 5 9 22 Q10 34 5 41 L16 41 M24 12 Q22 20 15 22 Q15 36 24 37"},
    {"clothes", "|M24 12 Q19 12 18 7 L4 14 L8 23 L14 21 L14 42 L24 42"},
    {"undo", "M17 9 L8 18 L17 27 M8 18 L28 18 Q40 18 40 29 Q40 40 28 40 L20 40"},
    {"redo", "M31 9 L40 18 L31 27 M40 18 L20 18 Q8 18 8 29 Q8 40 20 40 L28 40"},
    {"reset", "M8 8 L8 19 L19 19 M8 19 Q14 7 26 8 Q40 10 40 24 Q39 39 25 40 Q14 40 10 31"},
    {"random", "|M24 7 L14 7 Q7 7 7 14 L7 34 Q7 41 14 41 L24 41 D16 16 3 D16 32 3 D24 24 3"},
    {"mirror", "|M24 5 L24 43 M17 14 L5 35 L17 35 Z"},
    {"search", "O21 21 13 M31 31 L42 42"},
    {"close", "|M12 12 L36 36"},
    {"menu", "M8 13 L40 13 M8 24 L40 24 M8 35 L40 35"},
    {"done", "M8 25 L19 36 L40 13"},
    {"back", "|D24 9 6 M24 18 L13 19 L9 32 M17 22 L18 44"},
    {"face", "|M24 5 Q8 5 8 22 Q9 42 24 43 D17 22 2 M19 33 L24 33"},
    {"profile", "M16 44 L16 33 Q7 28 8 18 Q10 5 23 5 Q36 6 36 18 L41 27 L36 29 L36 34 Q35 38 28 37 L28 44"},
    {"turn", "M33 33 Q44 30 44 24 Q42 15 24 14 Q6 15 4 24 Q5 33 24 34 M18 27 L25 34 L18 41"},
    {"pose", "O27 8 4 M13 26 L16 18 L25 16 L30 24 L37 26 M25 16 L22 29 L29 35 L30 44 M22 29 L14 44"},
    {"expression", "|O24 24 18 D17 20 2 M15 28 Q18 34 24 34"},
    {"none", "O24 24 17 M12 36 L36 12"},
    {"save", "|M24 6 L24 30 L15 21 M8 30 L8 41 L24 41"},
    {"load", "M6 39 L6 9 L19 9 L23 15 L42 15 L42 39 Z"},
    {"copy", "M17 17 L41 17 L41 41 L17 41 Z M8 31 L8 8 L31 8"},
    {"paste", "|M17 10 L10 10 L10 42 L24 42 M24 6 L17 6 L17 14 L24 14"},
    {"export", "|M24 31 L24 7 L15 16 M8 30 L8 41 L24 41"},
    {"trouble", "O24 24 19 M24 13 L24 27 D24 34 2"},
    {"plus", "M24 11 L24 37 M11 24 L37 24"}};

class Pen
{
  public:
    Pen(ImDrawList &onto, const char *path, const Rect &in, bool flipped)
        : list(onto), next(path), square(in), mirrored(flipped)
    {
    }

    void draw(ImU32 colour)
    {
        const float width = std::max(square.w / 14, 1.3f);
        while (*next != '\0') {
            const char command = *next++;
            if (command == 'M' || command == 'Z')
                stroke_path(list, colour, width, command == 'Z' ? ImDrawFlags_Closed : 0);
            if (command != 'M' && command != 'L' && command != 'Q' && command != 'O' && command != 'D')
                continue;
            const ImVec2 first = point();
            if (command == 'Q') {
                list.PathBezierQuadraticCurveTo(first, point(), 8);
            } else if (command == 'O' || command == 'D') {
                stroke_path(list, colour, width);
                const float radius = length();
                command == 'O' ? list.AddCircle(first, radius, colour, 24, width)
                               : list.AddCircleFilled(first, radius, colour, 16);
            } else {
                list.PathLineTo(first);
            }
        }
        stroke_path(list, colour, width);
    }

  private:
    ImDrawList &list;
    const char *next;
    Rect square;
    bool mirrored;

    float length()
    {
        char *end = nullptr;
        const long number = std::strtol(next, &end, 10);
        next = end;
        return float(number) * square.w / 48;
    }

    ImVec2 point()
    {
        const float across = length();
        return {mirrored ? square.right() - across : square.x + across, square.y + length()};
    }
};

} // namespace

void draw_icon(ImDrawList &list, std::string_view name, const Rect &square, ImU32 colour)
{
    const char *path = icons[0].path;
    for (const Icon &icon : icons)
        if (icon.name == name)
            path = icon.path;
    Pen(list, path, square, false).draw(colour);
    if (path[0] == '|')
        Pen(list, path, square, true).draw(colour);
}

} // namespace kkh
