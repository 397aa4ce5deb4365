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
    {"start", "|M24 5 L29 18 L43 19 L32 28 L36 42 L24 34"},
    {"family", "|O12 10 5 M4 32 Q4 19 12 19 Q17 19 19 23 O24 29 4 M16 44 Q17 37 24 37"},
    {"cast", "|M24 6 L7 6 L7 42 L24 42 O24 19 6 M14 36 Q16 29 24 29"},
    {"brows", "M6 17 Q26 5 43 16 M8 33 Q24 18 40 33 Q24 44 8 33 Z D24 32 4"},
    {"marks", "M13 43 L13 27 L31 27 L31 43 Z M17 27 L17 14 L27 7 L27 27 D39 10 2 D41 19 2"},
    {"beard", "|M9 8 Q7 38 24 44 M9 16 Q12 27 17 24 Q21 20 24 22 M20 30 L24 30"},
    {"outfits", "|M24 19 L4 35 L4 39 L24 39 M24 19 L24 15 O24 10 4"},
    {"patterns", "M7 7 L41 7 L41 41 L7 41 Z M7 22 L22 7 M7 37 L37 7 M18 41 L41 18 M32 41 L41 32"},
    {"fit", "|M24 7 L14 7 Q21 24 13 41 L24 41 M2 24 L11 24 M7 19 L12 24 L7 29"},
    {"accessories", "|O13 29 8 M21 27 L24 26 M5 27 L8 13 L13 11"},
    {"locked", "|M24 21 L10 21 L10 42 L24 42 M15 21 Q14 6 24 6 D24 31 3"},
    {"unlocked", "M10 21 L38 21 L38 42 L10 42 Z M15 21 Q14 6 24 6 Q31 6 33 12"},
    {"ruler", "M15 4 L33 4 L33 44 L15 44 Z M15 12 L22 12 M15 20 L25 20 M15 28 L22 28 M15 36 L25 36"},
    {"light", "|O24 24 8 M24 4 L24 9 M24 39 L24 44 M4 24 L9 24 M10 10 L13 13 M10 38 L13 35"},
    {"hide-hair", "M5 41 Q10 34 9 22 Q9 5 24 5 Q39 5 39 22 Q38 34 43 41 M24 12 Q22 20 15 22 M4 4 L44 44"},
    {"hide-clothes",
     "M18 7 L4 14 L8 23 L14 21 L14 42 L34 42 L34 21 L40 23 L44 14 L30 7 Q24 15 18 7 M4 4 L44 44"},
    {"rename", "M8 40 L10 30 L33 7 L41 15 L18 38 Z M28 12 L36 20"},
    {"delete", "|M6 13 L24 13 M18 13 L18 6 L24 6 M11 13 L13 43 L24 43 M20 21 L20 35"},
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
