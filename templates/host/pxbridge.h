/* Runs the lifecycle's JavaScript, and gives it pxhost. That script has an engine
 * of its own, so it outlives a core that passes a limit, and the core can neither
 * see nor change it. Private to pxlifecycle and pxreplay. */
#ifndef PXBRIDGE_H
#define PXBRIDGE_H

#include "pxengine.h"

typedef struct px_bridge {
    /* Set these before opening it, and zero the rest. It must not move. */
    const px_core *core;
    px_options options; /* for each core that is started */

    px_host *host;    /* the running core, if any */
    px_frame frame;   /* its layers, as the script last read them */
    size_t peak_heap; /* of the cores that have ended */

    px_engine engine;
    JSValue entry;
} px_bridge;

/* The script's value must have a function open(native), which returns the entry.
 * native holds the given functions beside start(), which returns the core. Close
 * the bridge even on failure. */
bool px_bridge_open(px_bridge *bridge, px_script *script, const JSCFunctionListEntry *functions, int count);
void px_bridge_close(px_bridge *bridge);

/* Calls the entry with three strings. After an exception, engine.error says why. */
JSValue px_bridge_call(px_bridge *bridge, const char *first, const char *second, const char *third);

/* Throws a message as it is, with no stack trace of the lifecycle's own. */
JSValue px_bridge_throw(JSContext *js, const char *message, bool hit_limit);

/* Declares a function for the script, in which bridge is at hand. */
#define PX_NATIVE(name)                                                                      \
    static JSValue name##_body(px_bridge *bridge, JSContext *js, JSValueConst *argv);       \
    static JSValue name(JSContext *js, JSValueConst self, int argc, JSValueConst *argv) {   \
        (void)self, (void)argc;                                                              \
        return name##_body(JS_GetContextOpaque(js), js, argv);                               \
    }                                                                                        \
    static JSValue name##_body(PX_UNUSED px_bridge *bridge, PX_UNUSED JSContext *js, PX_UNUSED JSValueConst *argv)
#define PX_UNUSED __attribute__((unused))

#define PX_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* An argument as UTF-8, freed at the end of the block. It is NULL, with an
 * exception pending, if memory ran out. */
#define PX_TEXT(name, value)                                                                  \
    __attribute__((cleanup(px_release))) px_held name##_held = {js, JS_ToCString(js, value)}; \
    const char *name = name##_held.text

typedef struct px_held {
    JSContext *js;
    const char *text;
} px_held;

static inline void px_release(px_held *held) {
    JS_FreeCString(held->js, held->text);
}

static inline double px_number(JSContext *js, JSValueConst value) {
    double number = 0;
    JS_ToFloat64(js, &number, value);
    return number;
}

#endif
