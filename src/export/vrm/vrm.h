/* VRM 1.0: a .glb with a table of humanoid bones, expressions, gaze, a licence and spring bones. */
#ifndef KKH_EXPORT_VRM_VRM_H
#define KKH_EXPORT_VRM_VRM_H

#include "export/writer.h"

/* Gives `glb` its `vrm`, and replaces its body by a copy with joints for the eyes. */
kkh_status kkh_vrm_prepare(kkh_glb_writer *glb);

/* Writes the document's "extensionsUsed" and "extensions". The nodes must have been added. */
kkh_status kkh_vrm_write_extensions(kkh_glb_writer *glb, kkh_json_writer *json);

#endif
