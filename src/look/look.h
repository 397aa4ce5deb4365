/* A look's fields. It holds no pointers of its own, so assignment copies it and it may lie on the stack. */
#ifndef KKH_LOOK_LOOK_H
#define KKH_LOOK_LOOK_H

#include "base/arena.h"
#include "base/text.h"
#include "pack/pack.h"

#include <kkhuman/look.h>

enum {
    KKH_LOOK_GARMENTS = 16,
    KKH_LOOK_NAME_SIZE = 128,
    KKH_LOOK_SLOTS = KKH_LOOK_PROXY + 1
};

/* A choice from a catalogue: a garment, a hairstyle or one of MakeHuman's assets. */
typedef struct kkh_look_item {
    char name[KKH_LOOK_NAME_SIZE]; /* "" for none */
    char uuid[40];                 /* from a .mhm, which finds assets by it; or "" */
} kkh_look_item;

typedef struct kkh_look_worn {
    kkh_look_item item;
    float colour[3];
} kkh_look_worn;

struct kkh_look {
    kkh_arena arena; /* empty unless kkh_look_create made it */
    const kkh_pack *pack;
    float skin[3]; /* sRGB, like every colour here */
    float iris[3];
    float hair_root[3];
    float hair_tip[3];
    float hair_length;
    kkh_look_item hair;
    uint32_t garment_count;
    kkh_look_worn garments[KKH_LOOK_GARMENTS];
    kkh_look_item assets[KKH_LOOK_SLOTS];
    char skin_file[KKH_LOOK_NAME_SIZE]; /* a .mhm's path to the skin, where its name does not imply it */
    float values[KKH_MAX_SLIDERS];
};

/* The default look, with no allocation. */
void kkh_look_init(kkh_look *look, const kkh_pack *pack);

/* Whether the packs have one id, or are both NULL. */
bool kkh_packs_share_people(const kkh_pack *a, const kkh_pack *b);

/* Copies everything but the arena. */
void kkh_look_assign(kkh_look *to, const kkh_look *from);

#define KKH_ADULT_YEARS 18.0f
bool kkh_look_is_minor(const kkh_look *look);

/* The slider values that shape the body: under 18, the adult-only ones count as their defaults. */
void kkh_look_shape_values(const kkh_look *look, float *values);

/* Whether two looks choose the same hairstyle, garments and assets, whatever their colours. */
bool kkh_look_wears_same(const kkh_look *a, const kkh_look *b);

uint32_t kkh_look_slider_count(const kkh_look *look);

/* A macro's value, or its usual default where the pack has no such slider. */
float kkh_look_macro(const kkh_look *look, kkh_macro macro);

/* The pack's allocator, or NULL without a pack. */
const kkh_allocator *kkh_look_allocator(const kkh_look *look);

/* The slider of each kkh_macro, or KKH_NONE. */
uint32_t kkh_look_macro_slider(const kkh_look *look, kkh_macro macro);

/* Divides the ancestries by their sum, unless that is within `tolerance` of 1. Returns whether it did. */
bool kkh_look_settle_ancestry(kkh_look *look, float tolerance);

#define KKH_ANCESTRY_TOLERANCE 0.02f /* kk-engine's, for codes and its saves */
#define KKH_ANCESTRY_ROUNDING 1e-6f  /* what a sum of 1 may be off by in floats */

/* How many bytes at the start of `text` are whole printable characters on one line, up to `most`. */
size_t kkh_look_printable_length(kkh_span text, size_t most);

/* Gives `item` a stranger's name, trimmed, and no uuid. A name that is refused fails with `refusal`. */
kkh_status kkh_look_name_item(kkh_look_item *item, kkh_span name, kkh_status refusal, kkh_error *error);

/* Adds a garment that has a name, or replaces the one of that name. */
kkh_status kkh_look_put_on(kkh_look *look, const kkh_look_worn *worn, kkh_error *error);

#endif
