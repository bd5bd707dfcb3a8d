#include "pxhost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "pxchecks.h"
#include "pxdate.h"
#include "pxengine.h"
#include "pxjson.h"
#include "pxlog.h"

struct px_host {
    px_engine engine;
    px_options options;
    px_core program;
    int32_t traits;
    time_t zone_read_at;
    JSValue core; /* what createCore() returned, behind the SDK's checks of the contract */
    uint8_t pixels[]; /* a copy, so that the core cannot free what a frame points to */
};

/* What the core can call */

static JSValue js_haptic(JSContext *js, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    const px_host *host = JS_GetContextOpaque(js);
    const char *name = JS_ToCString(js, argv[0]);
    if (!name) return JS_EXCEPTION;
    if (host->options.haptic) host->options.haptic(host->options.context, name);
    JS_FreeCString(js, name);
    return JS_UNDEFINED;
}

static JSValue call(JSContext *js, JSValueConst object, const char *name, int argc, JSValueConst *argv);

/* Most cores log no object, so the script for one is compiled late, into the array `cache`. */
static JSValue loggable(JSContext *js, JSValueConst value, JSValueConst cache) {
    if (!JS_IsObject(value)) return JS_DupValue(js, value);
    JSValue script = JS_GetPropertyUint32(js, cache, 0);
    if (JS_IsUndefined(script)) {
        script = px_evaluate(js, &px_log_script);
        if (!JS_IsException(script)) JS_SetPropertyUint32(js, cache, 0, JS_DupValue(js, script));
    }
    JSValue text = call(js, script, "logText", 1, &value);
    JS_FreeValue(js, script);
    return text;
}

static JSValue js_log(JSContext *js, JSValueConst self, int argc, JSValueConst *argv, int magic, JSValueConst *cache) {
    (void)self, (void)magic;
    const px_host *host = JS_GetContextOpaque(js);
    char line[4096];
    size_t used = 0;
    for (int i = 0; i < argc; i++) {
        size_t length;
        JSValue value = loggable(js, argv[i], *cache);
        const char *text = JS_IsException(value) ? NULL : JS_ToCStringLen(js, &length, value);
        JS_FreeValue(js, value);
        if (!text && host->engine.out_of_time) return JS_EXCEPTION;
        if (!text) { /* a value without a text form is no reason to stop a game */
            JS_FreeValue(js, JS_GetException(js));
            continue;
        }
        if (used > 0 && used < sizeof line - 1) line[used++] = ' ';
        if (length > sizeof line - 1 - used) length = sizeof line - 1 - used;
        while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
        memcpy(line + used, text, length);
        used += length;
        JS_FreeCString(js, text);
    }
    line[used] = '\0';
    if (host->options.log) host->options.log(host->options.context, line);
    return JS_UNDEFINED;
}

static JSValue js_virtual_now(JSContext *js, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc, (void)argv;
    const px_host *host = JS_GetContextOpaque(js);
    return JS_NewFloat64(js, host->options.world->now_ms);
}

static JSValue js_is_aside(JSContext *js, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc, (void)argv;
    const px_host *host = JS_GetContextOpaque(js);
    return JS_NewBool(js, host->options.world->is_aside);
}

/* Helpers. Each consumes the values marked "owned", and passes on an exception. */

static bool discard(JSContext *js, JSValue owned) {
    bool ok = !JS_IsException(owned);
    JS_FreeValue(js, owned);
    return ok;
}

static bool set(JSContext *js, JSValueConst object, const char *name, JSValue owned) {
    if (!JS_IsException(object) && !JS_IsException(owned)) return JS_SetPropertyStr(js, object, name, owned) >= 0;
    JS_FreeValue(js, owned);
    return false;
}

static JSValue get_global(JSContext *js, const char *name) {
    JSValue global = JS_GetGlobalObject(js);
    JSValue value = JS_GetPropertyStr(js, global, name);
    JS_FreeValue(js, global);
    return value;
}

static JSValue call(JSContext *js, JSValueConst object, const char *name, int argc, JSValueConst *argv) {
    JSValue method = JS_IsException(object) ? JS_EXCEPTION : JS_GetPropertyStr(js, object, name);
    JSValue result = JS_IsException(method) ? JS_EXCEPTION : JS_Call(js, method, object, argc, argv);
    JS_FreeValue(js, method);
    return result;
}

/* Ends a call whose result is a string for the caller. */
static int leave_with_string(px_host *host, JSValue owned, char **out) {
    JSContext *js = host->engine.js;
    const char *text = JS_IsException(owned) ? NULL : JS_ToCString(js, owned);
    *out = text ? strdup(text) : NULL;
    if (text && !*out) JS_ThrowOutOfMemory(js);
    JS_FreeCString(js, text);
    JS_FreeValue(js, owned);
    if (px_leave(&host->engine, *out != NULL) == 0) return 0;
    free(*out);
    *out = NULL;
    return -1;
}

/* Starting */

static bool install_console(JSContext *js) {
    static const char *const levels[] = {"log", "debug", "info", "warn", "error"};
    JSValue global = JS_GetGlobalObject(js), console = JS_NewObject(js), cache = JS_NewArray(js);
    bool ok = !JS_IsException(cache);
    for (size_t i = 0; ok && i < sizeof levels / sizeof *levels; i++) {
        ok = set(js, console, levels[i], JS_NewCFunctionData2(js, js_log, levels[i], 0, 0, 1, &cache));
    }
    JS_FreeValue(js, cache);
    ok = set(js, global, "console", console) && ok;
    JS_FreeValue(js, global);
    return ok;
}

static bool install_stringify(JSContext *js) {
    JSValue json = get_global(js, "JSON");
    bool ok = set(js, json, "stringify", JS_NewCFunction(js, px_stringify, "stringify", 3));
    JS_FreeValue(js, json);
    return ok;
}

/* The usual ten frames can all lie inside a package. This is the engine's most. */
static bool lengthen_traces(JSContext *js) {
    JSValue error = get_global(js, "Error");
    bool ok = set(js, error, "stackTraceLimit", JS_NewInt32(js, 64));
    JS_FreeValue(js, error);
    return ok;
}

static bool install_world(JSContext *js, const px_world *world) {
    JSValue install = JS_Eval(js, world->script, strlen(world->script), "world.js", JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_STRICT);
    JSValue argv[] = {JS_NewCFunction(js, js_virtual_now, "now", 0), JS_NewUint32(js, world->seed),
                      JS_NewCFunction(js, js_is_aside, "isAside", 0)};
    bool ok = !JS_IsException(install) && !JS_IsException(argv[0]) && !JS_IsException(argv[2]) &&
              discard(js, JS_Call(js, install, JS_UNDEFINED, 3, argv));
    JS_FreeValue(js, argv[2]);
    JS_FreeValue(js, argv[0]);
    JS_FreeValue(js, install);
    return ok;
}

static bool run_bytecode(JSContext *js, const px_core *core) {
    JSValue program = JS_ReadObject(js, core->bytecode, core->bytecode_size, JS_READ_OBJ_BYTECODE);
    return !JS_IsException(program) && discard(js, JS_EvalFunction(js, program));
}

static size_t area(const px_core *core) {
    return (size_t)core->width * (size_t)core->height;
}

static bool create_core(px_host *host) {
    JSContext *js = host->engine.js;
    const char *saved = host->options.saved;
    JSValue checks = px_evaluate(js, &px_checks_script);
    JSValue argv[] = {get_global(js, "CaliberCore"), JS_NewObject(js), JS_NewInt64(js, (int64_t)area(&host->program)),
                      JS_NewCFunction(js, px_stringify, "stringify", 3)};
    bool ok = !JS_IsException(argv[0]) && !JS_IsException(argv[3]) &&
              set(js, argv[1], "saved", saved ? JS_NewString(js, saved) : JS_NULL) &&
              set(js, argv[1], "haptic", JS_NewCFunction(js, js_haptic, "haptic", 1));
    if (ok) host->core = call(js, checks, "startCore", 4, argv);
    for (int i = 0; i < 4; i++) JS_FreeValue(js, argv[i]);
    JS_FreeValue(js, checks);
    return ok && !JS_IsException(host->core) &&
           JS_ToInt32(js, &host->traits, JS_GetPropertyStr(js, host->core, "traits")) == 0;
}

px_host *px_new(const px_core *core, const px_options *options) {
    px_host *host = calloc(1, sizeof *host + area(core) * PX_MAX_LAYERS);
    if (!host) return NULL;
    if (options) host->options = *options;
    host->program = *core;
    host->core = JS_UNDEFINED;
    return host;
}

int px_start(px_host *host) {
    px_engine *engine = &host->engine;
    if (!px_engine_open(engine, &host->program)) return -1;
    JSContext *js = engine->js;
    JS_SetContextOpaque(js, host);
    const px_world *world = host->options.world;

    tzset();
    px_enter(engine);
    bool loaded = install_console(js) && install_stringify(js) && lengthen_traces(js) &&
                  discard(js, px_evaluate(js, &px_date_script)) &&
                  (!world || install_world(js, world)) && run_bytecode(js, &host->program);
    if (px_leave(engine, loaded) < 0) return -1;
    px_enter(engine);
    return px_leave(engine, create_core(host));
}

px_host *px_create(const px_core *core, const px_options *options, char **error) {
    *error = NULL;
    px_host *host = px_new(core, options);
    if (!host || px_start(host) == 0) return host;
    *error = strdup(host->engine.error);
    px_destroy(host);
    return NULL;
}

void px_destroy(px_host *host) {
    if (!host) return;
    if (host->engine.js) {
        px_enter(&host->engine);
        JS_FreeValue(host->engine.js, host->core);
    }
    px_engine_close(&host->engine);
    free(host);
}

/* Playing */

int px_tick(px_host *host, double now_ms, double dt_ms) {
    JSContext *js = host->engine.js;
    tzset(); /* the wearer may have crossed into another zone */
    px_enter(&host->engine);
    JSValue argv[] = {JS_NewNumber(js, now_ms), JS_NewNumber(js, dt_ms)};
    return px_leave(&host->engine, discard(js, call(js, host->core, "tick", 2, argv)));
}

int px_press(px_host *host, const char *button) {
    JSContext *js = host->engine.js;
    px_enter(&host->engine);
    JSValue name = JS_NewString(js, button);
    bool ok = !JS_IsException(name) && discard(js, call(js, host->core, "press", 1, &name));
    JS_FreeValue(js, name);
    return px_leave(&host->engine, ok);
}

/* The layers have been checked, but a getter could answer otherwise a second time. */
static bool copy_layer(px_host *host, JSValueConst layers, int index) {
    JSContext *js = host->engine.js;
    JSValue layer = JS_GetPropertyUint32(js, layers, (uint32_t)index);
    if (JS_IsException(layer)) return false;
    size_t size, wanted = area(&host->program);
    const uint8_t *pixels = JS_GetUint8Array(js, &size, layer);
    bool ok = pixels && size == wanted && index < PX_MAX_LAYERS;
    if (ok) memcpy(host->pixels + (size_t)index * wanted, pixels, wanted);
    JS_FreeValue(js, layer);
    return ok || discard(js, JS_ThrowTypeError(js, "the layers changed while they were read"));
}

int px_layers(px_host *host, px_frame *frame) {
    JSContext *js = host->engine.js;
    px_enter(&host->engine);
    JSValue layers = call(js, host->core, "layers", 0, NULL);
    int64_t count = 0;
    bool ok = !JS_IsException(layers) && JS_GetLength(js, layers, &count) == 0;
    for (int i = 0; ok && i < count; i++) ok = copy_layer(host, layers, i);
    JS_FreeValue(js, layers);
    int status = px_leave(&host->engine, ok);
    *frame = (px_frame){host->program.width, host->program.height, status == 0 ? (int32_t)count : 0, host->pixels};
    return status;
}

int px_scene(px_host *host, char **json) {
    px_enter(&host->engine);
    return leave_with_string(host, call(host->engine.js, host->core, "scene", 0, NULL), json);
}

int px_save(px_host *host, char **saved) {
    px_enter(&host->engine);
    return leave_with_string(host, call(host->engine.js, host->core, "save", 0, NULL), saved);
}

int px_hour_at(px_host *host, double epoch_ms, int32_t *hour) {
    JSContext *js = host->engine.js;
    tzset();
    px_enter(&host->engine);
    JSValue date = JS_NewDate(js, epoch_ms);
    JSValue value = call(js, date, "getHours", 0, NULL);
    double number = 0;
    bool ok = !JS_IsException(value) && JS_ToFloat64(js, &number, value) == 0;
    if (ok && !(number >= 0 && number < 24)) {
        JS_ThrowRangeError(js, "%g is not a valid time", epoch_ms);
        ok = false;
    }
    *hour = ok ? (int32_t)number : 0;
    JS_FreeValue(js, value);
    JS_FreeValue(js, date);
    return px_leave(&host->engine, ok);
}

int px_traits(const px_host *host) {
    return host->traits;
}

int px_call(px_host *host, const char *name, const char *arguments_json) {
    JSContext *js = host->engine.js;
    time_t now = time(NULL);
    if (now != host->zone_read_at) tzset(); /* that can take longer than the call */
    host->zone_read_at = now;
    px_enter(&host->engine);
    JSValue argv[] = {JS_NewString(js, name), JS_NewString(js, arguments_json)};
    bool ok = !JS_IsException(argv[0]) && !JS_IsException(argv[1]) && discard(js, call(js, host->core, "call", 2, argv));
    JS_FreeValue(js, argv[0]);
    JS_FreeValue(js, argv[1]);
    return px_leave(&host->engine, ok);
}

int px_report(px_host *host, char **lines) {
    px_enter(&host->engine);
    return leave_with_string(host, call(host->engine.js, host->core, "report", 0, NULL), lines);
}

int px_wake_at(px_host *host, double *epoch_ms) {
    JSContext *js = host->engine.js;
    px_enter(&host->engine);
    JSValue time = call(js, host->core, "wakeAt", 0, NULL);
    *epoch_ms = INFINITY;
    return px_leave(&host->engine, JS_IsNumber(time) ? JS_ToFloat64(js, epoch_ms, time) == 0 : discard(js, time));
}

const char *px_last_error(const px_host *host) {
    return host->engine.error;
}

int px_hit_limit(const px_host *host) {
    return host->engine.hit_limit;
}

size_t px_peak_heap(const px_host *host) {
    return host->engine.heap_peak;
}

size_t px_thread_stack_size(const px_core *core) {
    const size_t page = 64 * 1024, margin = 768 * 1024;
    return (core->stack_limit + margin + page - 1) / page * page;
}

void px_free(void *string) {
    free(string);
}
