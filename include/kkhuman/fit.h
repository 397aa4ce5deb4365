/* Fitting: from an artist's mesh to a garment, hair or a prop that fits every body. Do it once, when the game
 * is built, and put the result in a catalogue (dress.h) as a .kkhasset file. */
#ifndef KKHUMAN_FIT_H
#define KKHUMAN_FIT_H

#include "io.h"
#include "look.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kkh_fit_flags {
    /* Sizes a hat or hair and puts it on the head, wherever it was modelled. It must be upright and face +Z.
     * A hat that was modelled about its own origin is placed without this, and with a note. */
    KKH_FIT_PLACE = 1
} kkh_fit_flags;

/* Each list of names ends with NULL, and may be NULL. A name picks the surfaces that have it, in any letter
 * case. With KKH_LOAD_SURFACE_PER_MESH, a mesh's name or a material's is enough. "all" picks every surface.
 * A name that picks none is KKH_ERROR_NOT_FOUND. */
typedef struct kkh_fit_options {
    size_t size;
    kkh_allocator allocator; /* zero takes the pack's */
    kkh_reporter reporter;   /* hears of what is left out; not kept */

    /* One of these two. Unless `on_body` says otherwise, a skinned one was made for its own skeleton. */
    const kkh_mesh *mesh;
    const kkh_body *skinned;
    /* The body that it was made on: at most one of these. With neither, a mesh was made on the pack's default
     * person. A look stands as kkh_bake places it with no shoes, in the pose that it was modelled in. */
    const kkh_look *on_look;
    const kkh_body *on_body;

    const char *name;  /* what a look calls it; its surfaces' names start with this */
    const char *slot;  /* a kkh_garment_slot_name, "hair" or "beard" */
    const char *label; /* this and the next two may be NULL */
    const char *author;
    const char *licence;

    /* With no `take`, everything is taken but the wearer: materials named as skin, eyes, teeth or a tongue.
     */
    const char *const *take;
    const char *const *leave;
    /* Up to three, which take the look's colours in order. With none, hair takes the hair's colour, and so
     * do materials that are named "colour", "colour2" and "colour3" the garment's. */
    const char *const *coloured;
    /* What moves and scales but does not bend, and what does bend. What neither names is rigid if it is a
     * hat, glasses, a prop or a plate of metal. */
    const char *const *rigid;
    const char *const *soft;

    float scale;     /* metres in the mesh's unit; zero means 1 */
    float offset[3]; /* metres to move it by, after that and after KKH_FIT_PLACE */
    uint32_t flags;  /* kkh_fit_flags */
} kkh_fit_options;

/* The bytes of a .kkhasset, with the mesh's UVs, materials and images. A mesh that is not on the body, or is
 * in another unit, is KKH_ERROR_MISMATCH, and the message says which. Keeps nothing that it was lent.
 * Allocates, and takes up to a few seconds. Any thread. */
KKH_API kkh_buffer *kkh_fit(const kkh_pack *pack, const kkh_fit_options *options, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
