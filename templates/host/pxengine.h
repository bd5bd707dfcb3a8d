/* QuickJS under limits: a bounded heap, stack and time for each call, with
 * promise jobs drained and every failure turned into text. Private to pxhost. */
#ifndef PXENGINE_H
#define PXENGINE_H

#include <stdbool.h>

#include "pxhost.h"
#include "quickjs.h"

typedef struct px_rejection px_rejection;

typedef struct px_engine {
    JSRuntime *runtime;
    JSContext *js;
    size_t heap_limit, heap_used, heap_peak, gc_threshold, stack_limit;
    int32_t call_limit_ms;
    px_rejection *rejections; /* those that nothing has handled yet, newest first */
    char error[8192];

    /* The call in progress. */
    double deadline_ms;
    bool out_of_time, out_of_heap;
    bool hit_limit; /* whether one of those ended the last call that failed */
} px_engine;

/* The engine must be zeroed, and must not move. Close it even on failure. */
bool px_engine_open(px_engine *engine, const px_core *core);
void px_engine_close(px_engine *engine);

/* Every use of the engine stands between these two. Pass ok = false if an
 * exception is pending. px_leave returns 0, or -1 with engine->error set. */
void px_enter(px_engine *engine);
int px_leave(px_engine *engine, bool ok);

/* One of the host's own scripts. A replay starts hundreds of engines, so each
 * script is compiled once in a process. Leave compiled zero, and keep it static. */
typedef struct px_script {
    const char *name, *text;
    _Atomic(struct px_bytecode *) compiled;
} px_script;

JSValue px_evaluate(JSContext *js, px_script *script);

/* The processor time that this thread has used. */
double px_thread_ms(void);

#endif
