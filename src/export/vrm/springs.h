/* Spring bones as the extension VRMC_springBone, which needs no other part of VRM. */
#ifndef KKH_EXPORT_VRM_SPRINGS_H
#define KKH_EXPORT_VRM_SPRINGS_H

#include "export/writer.h"

/* Checks the options' springs against the body, and drops them if they have no chain. For a VRM that has only
 * the options' hair, it makes them, and replaces the body by a copy with their joints. */
kkh_status kkh_glb_prepare_springs(kkh_glb_writer *glb);

/* Writes one member of the document's "extensions". */
void kkh_glb_write_springs(const kkh_glb_writer *glb, kkh_json_writer *json);

#endif
