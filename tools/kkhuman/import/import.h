/* Model files that the library does not read by itself: FBX, and glTF compressed with Draco or meshopt. The
 * command turns them into a plain .glb in memory. */
#ifndef KKH_CLI_IMPORT_H
#define KKH_CLI_IMPORT_H

#include "cli.h"

/* Whether the operand is named as a mesh, a character or a glTF of clips, and not as a look. */
bool cli_is_mesh_file(const char *operand);

/* As the library's loaders, for those formats too. `options` may be NULL. Errors go to `run->error`. */
kkh_mesh *cli_load_mesh(cli_run *run, const char *path, const kkh_load_options *given);
kkh_model *cli_load_model(cli_run *run, const char *path, const kkh_load_options *options);
kkh_clips *cli_load_clips(cli_run *run, const char *path, const kkh_load_options *options);

/* `convert MODEL -o FILE.glb`. */
kkh_status cli_convert_model(cli_run *run);

#endif
