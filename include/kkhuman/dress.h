/* The catalogue: MakeHuman's clothes, hair, skins and other assets, and a game's own garment recipes and
 * hairstyles. Name it in kkh_bake_options, and looks can wear what it holds. */
#ifndef KKHUMAN_DRESS_H
#define KKHUMAN_DRESS_H

#include "look.h"
#include "wardrobe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Any number of threads may bake from one catalogue, with any packs. It must outlive their humans. */
typedef struct kkh_assets kkh_assets;

typedef enum kkh_asset_kind {
    KKH_ASSET_CLOTHES = 0,
    KKH_ASSET_HAIR = 1,
    KKH_ASSET_BROWS = 2,
    KKH_ASSET_LASHES = 3,
    KKH_ASSET_EYES = 4,
    KKH_ASSET_TEETH = 5,
    KKH_ASSET_TONGUE = 6,
    KKH_ASSET_PROXY = 7, /* another mesh in the place of the skin */
    KKH_ASSET_SKIN = 8,
    KKH_ASSET_GARMENT_RECIPE = 9, /* JSON whose "format" is "kkh-garment" */
    KKH_ASSET_HAIRSTYLE = 10,     /* JSON whose "format" is "kkh-hairstyle" */
    KKH_ASSET_FITTED = 11,        /* a .kkhasset: an artist's mesh, from kkh_fit */
    KKH_ASSET_MARK = 12           /* JSON whose "format" is "kkh-mark": a PNG, and its place on the skin */
} kkh_asset_kind;

/* Lent by the catalogue. Text that the file does not give is "". Later releases may add fields at the end. */
typedef struct kkh_asset {
    kkh_asset_kind kind;
    const char *name;  /* what a look calls it: the file's name with no extension, or a recipe's "name" */
    const char *label; /* the name inside the file, or else `name` */
    const char *uuid;
    const char *path; /* within the catalogue */
    const char *author;
    const char *licence;
    const char *homepage;
    const char *tags; /* with ", " between them */
    const char *slot; /* of a fitted asset: a kkh_garment_slot_name, "hair" or "beard" */
} kkh_asset;

typedef struct kkh_assets_options {
    size_t size;
    /* An asset is read when it is first worn and then kept, so any thread that bakes may call this. */
    kkh_allocator allocator;
    kkh_reporter reporter; /* hears of files that are skipped; not kept */
} kkh_assets_options;

typedef struct kkh_memory_file {
    const char *path; /* such as "hair/bob01/bob01.mhclo"; as in MakeHuman, a folder's name gives the kind */
    const void *data;
    size_t size;
} kkh_memory_file;

/* Catalogues a folder and those below it, reading only the head of each asset. A file that is broken is
 * reported and skipped, here or by the bake that first needs the rest of it. Allocates. Any thread. */
KKH_API kkh_assets *kkh_assets_open(const char *folder, const kkh_assets_options *options, kkh_error *error);

/* The same for files in memory. The list and the paths are copied; the bytes must outlive the catalogue. */
KKH_API kkh_assets *kkh_assets_open_memory(const kkh_memory_file *files, size_t count,
                                           const kkh_assets_options *options, kkh_error *error);
KKH_API void kkh_assets_destroy(kkh_assets *assets);

/* The assets of one kind, in order of name; NULL past the last, or if there is none of that name, label or
 * UUID. `assets` may be NULL. No allocation; any thread. */
KKH_API uint32_t kkh_assets_count(const kkh_assets *assets, kkh_asset_kind kind);
KKH_API const kkh_asset *kkh_assets_at(const kkh_assets *assets, kkh_asset_kind kind, uint32_t index);
KKH_API const kkh_asset *kkh_assets_find(const kkh_assets *assets, kkh_asset_kind kind, const char *name);

/* Reads all of one of the catalogue's assets now, as its first bake would, and says why if it is broken.
 * Allocates. Any thread. */
KKH_API kkh_status kkh_assets_preload(const kkh_assets *assets, const kkh_asset *asset, kkh_error *error);

/* Gives each of the look's choices that the catalogue has both its file's short name, by which a share code
 * carries it, and its UUID, by which MakeHuman finds it in a .mhm. Call it before making either. What the
 * look wears does not change. `assets` may be NULL. No allocation. */
KKH_API void kkh_look_identify_assets(kkh_look *look, const kkh_assets *assets);

/* The authors and licences of exactly what `look` wears, in the form of credits.json: its pack's, and then
 * one entry for each sound asset that it takes from `assets`, which may be NULL. Allocates from the look's
 * pack, or else the catalogue. Any thread. */
KKH_API kkh_buffer *kkh_look_credits(const kkh_look *look, const kkh_assets *assets, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
