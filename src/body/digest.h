/* The hash that shows two bakes equal, on any two machines. */
#ifndef KKH_BODY_DIGEST_H
#define KKH_BODY_DIGEST_H

#include "base/sha256.h"

#include <kkhuman/body.h>

/* Covers the vertices, triangles, materials and their images, morphs and rig. */
kkh_digest kkh_body_digest(const kkh_body *body);

#endif
