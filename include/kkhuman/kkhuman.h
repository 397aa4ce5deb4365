/* libkkhuman: people for any game. This header includes all the others.
 *
 * Unless a call says otherwise:
 *
 * Units       Metres, seconds and radians. Right-handed, +Y up, a body faces +Z with its left on +X and
 *             its soles on y = 0. Matrices are column-major, quaternions are x, y, z, w, and UVs start
 *             at the top left, all as in glTF. Text and paths are UTF-8.
 * Errors      A call that can fail returns a kkh_status or NULL, fills `error` if that is not NULL, and
 *             leaves its other arguments as they were.
 * Options     `options` may be NULL. Otherwise zero the struct, set `size` to its sizeof, and set what
 *             you need: zero is always the default.
 * Ownership   What a call returns as a pointer to non-const is yours, and has a _destroy call that
 *             accepts NULL. A pointer to const is lent by the object that it came from.
 * Threads     The library has no global state and starts no threads. Any number of threads may pass
 *             one object as const; a call that takes it as non-const needs it to itself.
 *             Allow a call 128 KB of stack. One global is cJSON's: every call that reads JSON, on any
 *             thread, overwrites what cJSON_GetErrorPtr returns. The library never reads it.
 */
#ifndef KKHUMAN_H
#define KKHUMAN_H

#include "anatomy.h"
#include "anim.h"
#include "autorig.h"
#include "base.h"
#include "body.h"
#include "budget.h"
#include "creator.h"
#include "dress.h"
#include "export.h"
#include "face.h"
#include "face_animator.h"
#include "fit.h"
#include "hair.h"
#include "human.h"
#include "io.h"
#include "look.h"
#include "pack.h"
#include "prepare.h"
#include "sculpt.h"
#include "sliders.h"
#include "speech.h"
#include "sway.h"

#endif
