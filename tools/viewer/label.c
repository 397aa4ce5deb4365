#include "viewer.h"

#include <string.h>

#include <stb_easy_font.h>

typedef struct corner {
    float x, y, z;
    uint8_t colour[4];
} corner;

enum {
    LONGEST_LABEL = 48,
    STROKES_IN_LETTER = 16
};

void viewer_write_label(const char *text, int width, int height, uint8_t *pixels, size_t stride)
{
    char line[LONGEST_LABEL + 1] = "";
    for (size_t at = 0; at < LONGEST_LABEL && text[at]; at++)
        line[at] = (char)(text[at] >= ' ' && text[at] <= '~' ? text[at] : '?');
    corner strokes[LONGEST_LABEL * STROKES_IN_LETTER][4];
    const int count = stb_easy_font_print(4.0f, 4.0f, line, NULL, strokes, (int)sizeof strokes);
    const int scale = 2 * stb_easy_font_width(line) + 16 <= width ? 2 : 1;
    for (int stroke = 0; stroke < count; stroke++) {
        const corner *from = &strokes[stroke][0];
        const corner *to = &strokes[stroke][2];
        for (int y = scale * (int)from->y; y < scale * (int)to->y && y < height; y++)
            for (int x = scale * (int)from->x; x < scale * (int)to->x && x < width; x++)
                memset(pixels + (size_t)y * stride + 4 * (size_t)x, 250, 3);
    }
}
