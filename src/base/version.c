#include <kkhuman/base.h>

#define QUOTED(text) #text
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *kkh_version(void)
{
    return DOTTED(KKH_VERSION_MAJOR, KKH_VERSION_MINOR, KKH_VERSION_PATCH);
}
