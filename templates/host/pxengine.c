#include "pxengine.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define block_size(block) malloc_size(block)
#else
#include <malloc.h>
#define block_size(block) malloc_usable_size((void *)(block))
#endif

/* Heap */

/* Granted once the limit is hit. Without it the engine could not build the
 * error that says where memory ran out. */
#define HEAP_RESERVE (256 * 1024)

static void heap_free(void *opaque, void *block) {
    px_engine *engine = opaque;
    engine->heap_used -= block ? block_size(block) : 0;
    free(block);
}

/* The engine collects cycles each time that its heap has grown by half, which
 * near the limit would be too late. This brings each new threshold forward. */
static void cap_gc_threshold(px_engine *engine) {
    size_t threshold = JS_GetGCThreshold(engine->runtime);
    if (threshold == engine->gc_threshold) return;
    size_t soon = threshold / 3 * 2 + engine->heap_limit / 16;
    size_t cap = soon > engine->heap_limit / 2 ? soon : engine->heap_limit / 2;
    engine->gc_threshold = threshold < cap ? threshold : cap;
    JS_SetGCThreshold(engine->runtime, engine->gc_threshold);
}

static void *heap_realloc(void *opaque, void *block, size_t size) {
    px_engine *engine = opaque;
    if (size == 0) {
        heap_free(engine, block);
        return NULL;
    }
    size_t others = engine->heap_used - (block ? block_size(block) : 0);
    size_t limit = engine->heap_limit + (engine->out_of_heap ? HEAP_RESERVE : 0);
    void *grown = size <= limit && others <= limit - size ? realloc(block, size) : NULL;
    if (!grown) {
        engine->out_of_heap = true;
        return NULL;
    }
    engine->heap_used = others + block_size(grown);
    if (engine->heap_used > engine->heap_peak) engine->heap_peak = engine->heap_used;
    if (engine->js) cap_gc_threshold(engine);
    return grown;
}

static void *heap_malloc(void *opaque, size_t size) {
    return heap_realloc(opaque, NULL, size);
}

static void *heap_calloc(void *opaque, size_t count, size_t size) {
    void *block = size && count <= SIZE_MAX / size ? heap_malloc(opaque, count * size) : NULL;
    return block ? memset(block, 0, count * size) : NULL;
}

static size_t heap_block_size(const void *block) {
    return block ? block_size(block) : 0;
}

/* Time */

double px_thread_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* The clock is the thread's processor time, so that being suspended in the
 * middle of a call does not count. It starts at the call's first poll, which
 * most calls never reach. */
static int should_interrupt(JSRuntime *runtime, void *opaque) {
    (void)runtime;
    px_engine *engine = opaque;
    double now_ms = px_thread_ms();
    if (engine->deadline_ms == 0) engine->deadline_ms = now_ms + engine->call_limit_ms;
    if (now_ms > engine->deadline_ms) engine->out_of_time = true;
    return engine->out_of_time;
}

/* Promises */

struct px_rejection {
    px_rejection *next;
    JSValue promise, reason;
};

static void forget_rejection(px_engine *engine, px_rejection **link) {
    px_rejection *rejection = *link;
    *link = rejection->next;
    JS_FreeValue(engine->js, rejection->promise);
    JS_FreeValue(engine->js, rejection->reason);
    heap_free(engine, rejection);
}

/* A rejection is often handled a moment later, so the list is judged only when
 * the call's jobs have all run. */
static void track_rejection(JSContext *js, JSValueConst promise, JSValueConst reason, bool handled,
                            void *opaque) {
    px_engine *engine = opaque;
    if (handled) {
        px_rejection **link = &engine->rejections;
        while (*link && !JS_IsSameValue(js, (*link)->promise, promise)) link = &(*link)->next;
        if (*link) forget_rejection(engine, link);
        return;
    }
    px_rejection *rejection = heap_malloc(engine, sizeof *rejection);
    if (!rejection) return; /* the call fails as out of memory */
    *rejection = (px_rejection){engine->rejections, JS_DupValue(js, promise), JS_DupValue(js, reason)};
    engine->rejections = rejection;
}

static bool run_jobs(px_engine *engine) {
    JSContext *js;
    int status;
    while ((status = JS_ExecutePendingJob(engine->runtime, &js)) > 0) {
        if (should_interrupt(engine->runtime, engine)) break;
    }
    return status == 0;
}

/* The jobs that a failed call left must not fail the next one. They get the time
 * of one more call, unless a limit ended the call. The engine cannot drop a job,
 * so any that remain run with no stack, on which each ends at once. */
static void finish_jobs(px_engine *engine, bool hit_limit) {
    JSContext *js;
    while (JS_IsJobPending(engine->runtime)) {
        hit_limit = hit_limit || engine->out_of_heap || should_interrupt(engine->runtime, engine);
        if (hit_limit) JS_SetMaxStackSize(engine->runtime, 1);
        if (JS_ExecutePendingJob(engine->runtime, &js) < 0) JS_FreeValue(js, JS_GetException(js));
    }
    JS_SetMaxStackSize(engine->runtime, engine->stack_limit);
}

/* Errors */

/* Turning a thrown value into text runs the core's own code, which may throw
 * again. */
static const char *text_of(JSContext *js, JSValueConst value) {
    const char *text = JS_IsException(value) ? NULL : JS_ToCString(js, value);
    if (!text) JS_FreeValue(js, JS_GetException(js));
    return text;
}

/* The length of text, cut to at most limit bytes between characters. */
static int clipped(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    return (int)length;
}

static void describe(px_engine *engine, const char *prefix, JSValueConst thrown) {
    JSContext *js = engine->js;
    char limit[96] = "";
    if (engine->out_of_heap) {
        snprintf(limit, sizeof limit, "out of memory: the heap limit is %zu KiB", engine->heap_limit / 1024);
    } else if (engine->out_of_time) {
        snprintf(limit, sizeof limit, "interrupted: one call ran for over %d ms", (int)engine->call_limit_ms);
    }
    engine->deadline_ms = 0;
    engine->out_of_time = false;

    const char *text = text_of(js, thrown);
    JSValue stack = JS_IsError(thrown) ? JS_GetPropertyStr(js, thrown, "stack") : JS_UNDEFINED;
    const char *trace = JS_IsUndefined(stack) ? NULL : text_of(js, stack);

    const char *message = *limit ? limit : text ? text : "an exception that cannot be shown";
    const char *frames = trace ? trace : "";
    snprintf(engine->error, sizeof engine->error, "%s%.*s%s%.*s", *limit ? "" : prefix,
             clipped(message, 2000), message, *frames ? "\n" : "", clipped(frames, 6000), frames);
    JS_FreeCString(js, text);
    JS_FreeCString(js, trace);
    JS_FreeValue(js, stack);
}

/* Scripts */

struct px_bytecode {
    size_t size;
    uint8_t bytes[];
};

static void compile(JSContext *js, px_script *script) {
    const int flags = JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_STRICT | JS_EVAL_FLAG_COMPILE_ONLY;
    JSValue program = JS_Eval(js, script->text, strlen(script->text), script->name, flags);
    if (JS_IsException(program)) return;
    size_t size;
    uint8_t *bytes = JS_WriteObject(js, &size, program, JS_WRITE_OBJ_BYTECODE | JS_WRITE_OBJ_STRIP_SOURCE);
    struct px_bytecode *none = NULL, *compiled = bytes ? malloc(sizeof *compiled + size) : NULL;
    if (compiled) {
        compiled->size = size;
        memcpy(compiled->bytes, bytes, size);
        if (!atomic_compare_exchange_strong(&script->compiled, &none, compiled)) free(compiled); /* another thread was first */
    } else {
        JS_ThrowOutOfMemory(js);
    }
    js_free(js, bytes);
    JS_FreeValue(js, program);
}

JSValue px_evaluate(JSContext *js, px_script *script) {
    if (!script->compiled) compile(js, script);
    const struct px_bytecode *compiled = script->compiled;
    JSValue program = compiled ? JS_ReadObject(js, compiled->bytes, compiled->size, JS_READ_OBJ_BYTECODE) : JS_EXCEPTION;
    return JS_IsException(program) ? program : JS_EvalFunction(js, program);
}

/* Calls */

void px_enter(px_engine *engine) {
    JS_UpdateStackTop(engine->runtime);
    engine->deadline_ms = 0;
    engine->out_of_time = engine->out_of_heap = false;
}

int px_leave(px_engine *engine, bool ok) {
    ok = ok && run_jobs(engine);
    /* A limit fails the call even if the core caught the error: what it did
     * next is not what it would do on a phone. */
    if (ok && !engine->rejections && !engine->out_of_heap && !engine->out_of_time) return 0;

    JSContext *js = engine->js;
    const char *prefix = "";
    JSValue thrown = JS_UNDEFINED;
    if (JS_HasException(js)) {
        thrown = JS_GetException(js);
    } else if (engine->rejections) {
        const px_rejection *first = engine->rejections;
        while (first->next) first = first->next;
        prefix = "unhandled rejection: ";
        thrown = JS_DupValue(js, first->reason);
    }
    engine->hit_limit = engine->out_of_heap || engine->out_of_time;
    describe(engine, prefix, thrown);
    JS_FreeValue(js, thrown);
    finish_jobs(engine, engine->hit_limit);
    while (engine->rejections) forget_rejection(engine, &engine->rejections);
    return -1;
}

bool px_engine_open(px_engine *engine, const px_core *core) {
    static const JSMallocFunctions heap = {heap_calloc, heap_malloc, heap_free, heap_realloc, heap_block_size};
    engine->heap_limit = core->heap_limit;
    engine->stack_limit = core->stack_limit;
    engine->call_limit_ms = core->call_limit_ms;
    engine->runtime = JS_NewRuntime2(&heap, engine);
    engine->js = engine->runtime ? JS_NewContext(engine->runtime) : NULL;
    if (!engine->js) {
        snprintf(engine->error, sizeof engine->error, "out of memory: the engine could not start");
        engine->hit_limit = true;
        return false;
    }
    JS_SetMaxStackSize(engine->runtime, core->stack_limit);
    JS_SetInterruptHandler(engine->runtime, should_interrupt, engine);
    JS_SetHostPromiseRejectionTracker(engine->runtime, track_rejection, engine);
    return true;
}

void px_engine_close(px_engine *engine) {
    if (engine->js) JS_FreeContext(engine->js);
    if (engine->runtime) JS_FreeRuntime(engine->runtime);
}
