/* JSON.stringify with the standard's spelling of numbers. Private to pxhost. */
#ifndef PXJSON_H
#define PXJSON_H

#include "quickjs.h"

/* JSON.stringify(argv[0], argv[1], argv[2]), as a JSCFunction. */
JSValue px_stringify(JSContext *js, JSValueConst self, int argc, JSValueConst *argv);

#endif
