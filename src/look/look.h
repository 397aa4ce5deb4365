/* A look's fields. It holds no pointers of its own, so assignment copies it and it may lie on the stack. */
#ifndef KKH_LOOK_LOOK_H
#define KKH_LOOK_LOOK_H

#include "base/arena.h"
#include "pack/pack.h"

#include <kkhuman/look.h>

enum {
    KKH_LOOK_GARMENTS = 16,
    KKH_LOOK_NAME_SIZE = 128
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

typedef enum kkh_look_slot {
    KKH_LOOK_SKIN,
    KKH_LOOK_EYES,
    KKH_LOOK_BROWS,
    KKH_LOOK_LASHES,
    KKH_LOOK_TEETH,
    KKH_LOOK_TONGUE,
    KKH_LOOK_PROXY,
    KKH_LOOK_SLOTS
} kkh_look_slot;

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
    float values[KKH_MAX_SLIDERS];
};

/* The default look, with no allocation. */
void kkh_look_init(kkh_look *look, const kkh_pack *pack);

/* Copies everything but the arena. */
void kkh_look_assign(kkh_look *to, const kkh_look *from);

bool kkh_look_is_minor(const kkh_look *look);

/* The slider values that shape the body: under 18, the adult-only ones count as their defaults. */
void kkh_look_shape_values(const kkh_look *look, float *values);

/* Whether two looks choose the same hairstyle, garments and assets, whatever their colours. */
bool kkh_look_wears_same(const kkh_look *a, const kkh_look *b);

#endif
