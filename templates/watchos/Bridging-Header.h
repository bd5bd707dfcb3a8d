// The C that Swift can see. Caliber wrote this file once; it is yours to edit.
// Keep quickjs.h out: Swift cannot import JSValue's layout on arm64_32.
#include "pxhost.h"
#include "pxselftest.h"
