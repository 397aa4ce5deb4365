/* Inside a catalogue. */
#ifndef KKH_CATALOGUE_ENTRIES_H
#define KKH_CATALOGUE_ENTRIES_H

#include "catalogue/catalogue.h"
#include "catalogue/files.h"

enum {
    KKH_ASSET_KINDS = KKH_ASSET_MARK + 1,
    KKH_RECIPE_MAX_BYTES = 1 << 20,
    KKH_FITTED_VERSION = 1,
    KKH_FITTED_HEAD_BYTES = 8000 /* of the JSON at the start of a .kkhasset */
};

#define KKH_FITTED_MAGIC "KKHASSET"

typedef struct kkh_asset_entry {
    kkh_asset shown; /* first, so that its address is the entry's */
    const kkh_memory_file *file;
    bool unfiled;      /* no folder gave its kind, so it may be worn as any mesh */
    bool is_accessory; /* a garment recipe whose "format" is "kkh-accessory" */
    kkh_bytes recipe;  /* all of a recipe's JSON */
    float colour[3];   /* sRGB: what a fitted garment comes in */
} kkh_asset_entry;

struct kkh_assets {
    kkh_arena arena;
    kkh_cache *cache;
    kkh_asset_files files;
    uint32_t entry_count;
    kkh_asset_entry *entries; /* by kind, name and path */
    uint32_t first_of[KKH_ASSET_KINDS + 1];
};

/* The "format" of a recipe or a fitted asset of that kind, or NULL for MakeHuman's kinds. */
const char *kkh_recipe_format(kkh_asset_kind kind);

/* Fills the entry, from the catalogue's arena, if the file is an asset; if not, its name stays NULL. */
kkh_status kkh_asset_describe(kkh_assets *assets, const kkh_memory_file *file, kkh_asset_entry *entry,
                              kkh_error *error);

/* Refuses the rest of a "basemesh" line unless it names ours. */
kkh_status kkh_asset_check_base_mesh(const kkh_text *text, kkh_error *error);

/* By UUID, then by the file's short name, and then by the name inside it. `assets` may be NULL. */
const kkh_asset_entry *kkh_assets_choose(const kkh_assets *assets, kkh_asset_kind kind,
                                         const kkh_look_item *item);

/* The fitted asset of the item's name, if it goes in the item's slot of the look. `assets` may be NULL. */
const kkh_asset_entry *kkh_assets_choose_fitted(const kkh_assets *assets, const kkh_look_item *item);

/* Reads the start of a .kkhasset, and gives its JSON. */
kkh_status kkh_fitted_head(kkh_reader *in, kkh_bytes *json, kkh_error *error);

/* For a file that is no asset: why not, if its author is likely to have meant it as one; or else NULL. */
const char *kkh_asset_why_unused(const kkh_asset_files *files, size_t index);

/* The kind of asset that a look's slot takes. */
kkh_asset_kind kkh_asset_kind_of_slot(kkh_look_slot slot);

#endif
