#include "pxbridge.h"

JSValue px_bridge_throw(JSContext *js, const char *message, bool hit_limit) {
    JSValue error = JS_NewError(js);
    if (JS_IsException(error)) return error;
    JS_SetPropertyStr(js, error, "name", JS_NewString(js, ""));
    JS_SetPropertyStr(js, error, "message", JS_NewString(js, message));
    JS_SetPropertyStr(js, error, "hitLimit", JS_NewBool(js, hit_limit));
    return JS_Throw(js, error);
}

/* The core, as the script's CheckedCore */

static JSValue check(px_bridge *bridge, int status) {
    if (status == 0) return JS_UNDEFINED;
    return px_bridge_throw(bridge->engine.js, px_last_error(bridge->host), px_hit_limit(bridge->host));
}

static JSValue text_from(px_bridge *bridge, int (*get)(px_host *, char **)) {
    char *text;
    if (get(bridge->host, &text) < 0) return check(bridge, -1);
    JSValue value = JS_NewString(bridge->engine.js, text);
    px_free(text);
    return value;
}

PX_NATIVE(js_tick) {
    return check(bridge, px_tick(bridge->host, px_number(js, argv[0]), px_number(js, argv[1])));
}

PX_NATIVE(js_press) {
    PX_TEXT(button, argv[0]);
    return button ? check(bridge, px_press(bridge->host, button)) : JS_EXCEPTION;
}

PX_NATIVE(js_scene) {
    return text_from(bridge, px_scene);
}

PX_NATIVE(js_layers) {
    if (px_layers(bridge->host, &bridge->frame) < 0) return check(bridge, -1);
    return JS_NewInt32(js, bridge->frame.layer_count);
}

PX_NATIVE(js_save) {
    return text_from(bridge, px_save);
}

PX_NATIVE(js_call) {
    PX_TEXT(name, argv[0]);
    PX_TEXT(json, argv[1]);
    return name && json ? check(bridge, px_call(bridge->host, name, json)) : JS_EXCEPTION;
}

PX_NATIVE(js_report) {
    return text_from(bridge, px_report);
}

PX_NATIVE(js_wake_at) {
    double epoch_ms;
    return px_wake_at(bridge->host, &epoch_ms) < 0 ? check(bridge, -1) : JS_NewFloat64(js, epoch_ms);
}

static JSValue object_of(JSContext *js, const JSCFunctionListEntry *functions, int count) {
    JSValue object = JS_NewObject(js);
    for (int i = 0; i < count && !JS_IsException(object); i++) {
        const JSCFunctionListEntry *f = &functions[i];
        JS_SetPropertyStr(js, object, f->name, JS_NewCFunction(js, f->u.func.cfunc.generic, f->name, f->u.func.length));
    }
    return object;
}

static void stop(px_bridge *bridge) {
    if (bridge->host && px_peak_heap(bridge->host) > bridge->peak_heap) bridge->peak_heap = px_peak_heap(bridge->host);
    px_destroy(bridge->host);
    bridge->host = NULL;
}

PX_NATIVE(js_start) {
    static const JSCFunctionListEntry core[] = {
        JS_CFUNC_DEF("tick", 2, js_tick),     JS_CFUNC_DEF("press", 1, js_press), JS_CFUNC_DEF("scene", 0, js_scene),
        JS_CFUNC_DEF("layers", 0, js_layers), JS_CFUNC_DEF("save", 0, js_save),   JS_CFUNC_DEF("call", 2, js_call),
        JS_CFUNC_DEF("report", 0, js_report), JS_CFUNC_DEF("wakeAt", 0, js_wake_at),
    };
    stop(bridge);
    PX_TEXT(saved, argv[0]);
    px_options options = bridge->options;
    options.saved = JS_IsNull(argv[0]) ? NULL : saved;
    if (!saved || !(bridge->host = px_new(bridge->core, &options))) return px_bridge_throw(js, "out of memory", true);
    if (px_start(bridge->host) < 0) return check(bridge, -1);
    JSValue object = object_of(js, core, PX_COUNT(core));
    if (!JS_IsException(object)) JS_SetPropertyStr(js, object, "traits", JS_NewInt32(js, px_traits(bridge->host)));
    return object;
}

/* The script */

bool px_bridge_open(px_bridge *bridge, px_script *script, const JSCFunctionListEntry *functions, int count) {
    static const px_core unlimited = {.heap_limit = SIZE_MAX / 2, .stack_limit = 256 << 10, .call_limit_ms = INT32_MAX};
    bridge->entry = JS_UNDEFINED;
    if (!px_engine_open(&bridge->engine, &unlimited)) return false;
    JSContext *js = bridge->engine.js;
    JS_SetContextOpaque(js, bridge);

    px_enter(&bridge->engine);
    JSValue exports = px_evaluate(js, script);
    JSValue open = JS_IsException(exports) ? JS_EXCEPTION : JS_GetPropertyStr(js, exports, "open");
    JSValue native = object_of(js, functions, count);
    bool ok = !JS_IsException(open) && !JS_IsException(native) &&
              JS_SetPropertyStr(js, native, "start", JS_NewCFunction(js, js_start, "start", 1)) >= 0;
    if (ok) bridge->entry = JS_Call(js, open, JS_UNDEFINED, 1, &native);
    JS_FreeValue(js, native);
    JS_FreeValue(js, open);
    JS_FreeValue(js, exports);
    return px_leave(&bridge->engine, ok && !JS_IsException(bridge->entry)) == 0;
}

void px_bridge_close(px_bridge *bridge) {
    stop(bridge);
    if (bridge->engine.js) JS_FreeValue(bridge->engine.js, bridge->entry);
    px_engine_close(&bridge->engine);
}

JSValue px_bridge_call(px_bridge *bridge, const char *first, const char *second, const char *third) {
    JSContext *js = bridge->engine.js;
    px_enter(&bridge->engine);
    JSValue argv[] = {JS_NewString(js, first), JS_NewString(js, second), JS_NewString(js, third)};
    bool ok = !JS_IsException(argv[0]) && !JS_IsException(argv[1]) && !JS_IsException(argv[2]);
    JSValue result = ok ? JS_Call(js, bridge->entry, JS_UNDEFINED, 3, argv) : JS_EXCEPTION;
    for (int i = 0; i < 3; i++) JS_FreeValue(js, argv[i]);
    if (px_leave(&bridge->engine, !JS_IsException(result)) == 0) return result;
    JS_FreeValue(js, result);
    return JS_EXCEPTION;
}
