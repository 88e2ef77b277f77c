// Fortified, glibc's inline functions clash with their copies in clang's module of intrinsics,
// which graphene imports. Swift calls none of them through this module.
#undef _FORTIFY_SOURCE
#include <adwaita.h>
