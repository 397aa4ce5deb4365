/* A beard's recipe, from assets/beards, and where on the face it grows. Places and lengths are in the
 * survey's millimetres. */
#ifndef KKH_HAIR_BEARD_BEARD_STYLE_H
#define KKH_HAIR_BEARD_BEARD_STYLE_H

#include "skin/survey.h"

enum {
    KKH_BEARD_TEXT_SIZE = 32,
    KKH_MAX_BEARDS = 16
};

typedef struct kkh_beard_style {
    char name[KKH_BEARD_TEXT_SIZE];
    char label[KKH_BEARD_TEXT_SIZE];
    float moustache, chin, cheeks; /* the hair's length there; 0 is shaved */
    float fill;                    /* how much of the skin it hides, from 0 to 1 */
    float volume;                  /* how far it stands off the chin */
    float hang;                    /* from 0, following the jaw, to 1, falling from it */
    float count, segments, width;  /* of its cards */
} kkh_beard_style;

typedef struct kkh_beard_styles {
    uint32_t count;
    kkh_beard_style items[KKH_MAX_BEARDS];
} kkh_beard_styles;

/* In the order of their files' names. */
kkh_status kkh_beard_styles_read(const kkh_allocator *allocator, kkh_beard_styles *styles, kkh_error *error);

/* An unknown name is KKH_ERROR_NOT_FOUND, and the message offers the nearest. */
kkh_status kkh_beard_style_find(kkh_cache *cache, const char *name, kkh_beard_style *style, kkh_error *error);

typedef struct kkh_beard_growth {
    float depth;   /* 0 at the beard's edge, negative on bare skin, and 1 or more where it is full */
    float density; /* from 0 to 1 */
    float length;
    float moustache; /* 1 on the upper lip */
} kkh_beard_growth;

kkh_beard_growth kkh_beard_growth_at(const kkh_beard_style *style, kkh_vec3 at, float lip_ring);

/* The unit tangent along which it is combed. */
kkh_vec3 kkh_beard_flow(kkh_vec3 at, kkh_vec3 normal, float moustache);

#endif
