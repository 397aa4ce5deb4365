/* MakeHuman's .mhmat files: what of a material has a meaning in glTF. */
#ifndef KKH_MAKEHUMAN_MHMAT_H
#define KKH_MAKEHUMAN_MHMAT_H

#include "makehuman/mhclo.h"

typedef enum kkh_mhmat_map {
    KKH_MHMAT_DIFFUSE,
    KKH_MHMAT_NORMAL,
    KKH_MHMAT_OCCLUSION,
    KKH_MHMAT_TRANSPARENCY, /* grey, and white where it is opaque */
    KKH_MHMAT_MAPS
} kkh_mhmat_map;

typedef struct kkh_mhmat {
    float diffuse[3]; /* sRGB */
    float emissive[3];
    float opacity;
    float normal_strength;
    float transparency_strength;
    bool transparent; /* only a hint: MakeHuman draws by the diffuse map's alpha whatever this says */
    bool culls_back_faces;
    bool blends_skin; /* MakeHuman picks the colour by ancestry */
    kkh_asset_link maps[KKH_MHMAT_MAPS];
} kkh_mhmat;

/* Empty bytes give the defaults. Errors name the line; the caller adds the file. */
kkh_status kkh_mhmat_read(kkh_bytes bytes, kkh_mhmat *mhmat, kkh_error *error);

#endif
