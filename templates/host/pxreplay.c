/* What the player needs of QuickJS: the trace, the virtual world and the meter.
 * The player itself is the one that every engine runs; pxplayer.h is made from it. */
#include "pxreplay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pxbridge.h"
#include "pxmeter.h"
#include "pxplayer.h"

typedef struct player {
    px_bridge bridge; /* first, so that a native function can get from it to the player */
    const px_replay *replay;
    px_world world;
    px_meter *meter;

    /* The last frame. The trace holds only what differs from it. */
    int32_t layer_count;
    uint8_t pixels[];
} player;

static player *player_of(px_bridge *bridge) {
    return (player *)bridge;
}

/* The trace */

static void put(const px_replay *replay, const char *text) {
    replay->trace(replay->context, text, strlen(text));
}

void px_replay_line(const px_replay *replay, const char *kind, const char *text) {
    put(replay, kind);
    put(replay, " ");
    for (;;) {
        size_t plain = strcspn(text, "\\\n");
        replay->trace(replay->context, text, plain);
        if (text[plain] == '\0') break;
        put(replay, text[plain] == '\n' ? "\\n" : "\\\\");
        text += plain + 1;
    }
    put(replay, "\n");
}

/* A layer is traced in blocks of this many pixels, two to a digit. */
#define BLOCK 256

static void trace_block(const player *p, size_t start, size_t count) {
    uint8_t block[BLOCK] = {0};
    memcpy(block, p->pixels + start, count);
    for (int i = 0; i < BLOCK; i++) block[i] = block[i] < 3 ? block[i] : 3;

    char line[32 + BLOCK / 2];
    char *digits = line + snprintf(line, 32, "pixels %zu ", start), *end = digits + (count + 1) / 2;
    for (int i = 0; i < BLOCK / 2; i++) digits[i] = (char)('0' + 4 * block[2 * i] + block[2 * i + 1]);
    *end++ = '\n';
    p->replay->trace(p->replay->context, line, (size_t)(end - line));
}

static void trace_layers(player *p, const px_frame *frame) {
    if (frame->layer_count != p->layer_count) px_replay_line(p->replay, "layers", (char[]){(char)('0' + frame->layer_count), '\0'});
    p->layer_count = frame->layer_count;

    size_t area = (size_t)frame->width * (size_t)frame->height;
    for (size_t start = 0, count; start < area * (size_t)frame->layer_count; start += count) {
        size_t left = area - start % area;
        count = left < BLOCK ? left : BLOCK;
        if (memcmp(frame->pixels + start, p->pixels + start, count) == 0) continue;
        memcpy(p->pixels + start, frame->pixels + start, count);
        trace_block(p, start, count);
    }
}

static void on_haptic(void *context, const char *name) {
    const player *p = context;
    px_replay_line(p->replay, "haptic", name);
}

static void on_log(void *context, const char *line) {
    const player *p = context;
    if (p->replay->log) p->replay->log(p->replay->context, line);
}

PX_NATIVE(js_line) {
    PX_TEXT(kind, argv[0]);
    PX_TEXT(text, argv[1]);
    if (!kind || !text) return JS_EXCEPTION;
    px_replay_line(player_of(bridge)->replay, kind, text);
    return JS_UNDEFINED;
}

PX_NATIVE(js_trace_layers) {
    trace_layers(player_of(bridge), &bridge->frame);
    return JS_UNDEFINED;
}

PX_NATIVE(js_end_frame) {
    put(player_of(bridge)->replay, "frame\n");
    return JS_UNDEFINED;
}

/* The world */

PX_NATIVE(js_set_zone) {
    PX_TEXT(zone, argv[0]);
    return zone && setenv("TZ", zone, 1) == 0 ? JS_UNDEFINED : JS_ThrowOutOfMemory(js);
}

PX_NATIVE(js_set_now) {
    player_of(bridge)->world.now_ms = px_number(js, argv[0]);
    return JS_UNDEFINED;
}

PX_NATIVE(js_load) {
    player_of(bridge)->world.seed = (uint32_t)px_number(js, argv[0]);
    return JS_UNDEFINED;
}

PX_NATIVE(js_set_saving) {
    enum { EXTRA = 2 }; /* as Saving, in the player */
    player_of(bridge)->world.is_aside = px_number(js, argv[0]) == EXTRA;
    return JS_UNDEFINED;
}

PX_NATIVE(js_hour) {
    int32_t hour;
    if (!bridge->host) return px_bridge_throw(js, "no core is running", false);
    if (px_hour_at(bridge->host, player_of(bridge)->world.now_ms, &hour) == 0) return JS_NewInt32(js, hour);
    return px_bridge_throw(js, px_last_error(bridge->host), false);
}

/* The meter */

PX_NATIVE(js_calibrate) {
    return px_meter_calibrate(player_of(bridge)->meter) ? JS_UNDEFINED : JS_ThrowOutOfMemory(js);
}

PX_NATIVE(js_begin_work) {
    px_meter_begin(player_of(bridge)->meter);
    return JS_UNDEFINED;
}

PX_NATIVE(js_end_work) {
    px_meter_end(player_of(bridge)->meter, (px_work)px_number(js, argv[0]));
    return JS_UNDEFINED;
}

/* Playing */

static bool play(player *p, const char *events, char **error) {
    JSContext *js = p->bridge.engine.js;
    JSValue failure = px_bridge_call(&p->bridge, events, "", "");
    if (JS_IsNull(failure)) return true;
    PX_TEXT(text, JS_IsString(failure) ? failure : JS_NULL);
    *error = strdup(text && JS_IsString(failure) ? text : p->bridge.engine.error);
    JS_FreeValue(js, failure);
    return false;
}

int px_replay_run(const px_replay *replay, px_replay_stats *stats, char **error) {
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("line", 2, js_line),
        JS_CFUNC_DEF("traceLayers", 0, js_trace_layers),
        JS_CFUNC_DEF("endFrame", 0, js_end_frame),
        JS_CFUNC_DEF("setZone", 1, js_set_zone),
        JS_CFUNC_DEF("setNow", 1, js_set_now),
        JS_CFUNC_DEF("load", 1, js_load),
        JS_CFUNC_DEF("setSaving", 1, js_set_saving),
        JS_CFUNC_DEF("hour", 0, js_hour),
        JS_CFUNC_DEF("calibrate", 0, js_calibrate),
        JS_CFUNC_DEF("beginWork", 0, js_begin_work),
        JS_CFUNC_DEF("endWork", 1, js_end_work),
    };
    *error = NULL;
    player *p = calloc(1, sizeof *p + (size_t)replay->core->width * (size_t)replay->core->height * PX_MAX_LAYERS);
    if (!p) return -1;
    p->replay = replay;
    p->world.script = replay->world;
    p->bridge.core = replay->core;
    p->bridge.options = (px_options){NULL, p, on_haptic, on_log, &p->world};
    p->meter = px_meter_open(stats);

    bool ok = p->meter && px_bridge_open(&p->bridge, &px_player_script, functions, PX_COUNT(functions));
    for (const char *events = replay->events; ok && events;) {
        ok = play(p, events, error);
        events = ok && replay->more ? replay->more(replay->context) : NULL;
    }

    px_bridge_close(&p->bridge);
    stats->peak_heap = p->bridge.peak_heap;
    px_meter_close(p->meter);
    free(p);
    return ok ? 0 : -1;
}
