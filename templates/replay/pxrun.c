/* The desktop runner: pxhost behind standard input and output.
 *
 *   pxrun compile NAME < core.js > core.qjsc
 *   pxrun replay core.qjsc world.js WIDTH HEIGHT HEAP STACK CALL_MS < events > trace
 *
 * docs/replay-format.md describes the events and the trace. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "pxreplay.h"
#include "quickjs.h"

static _Noreturn void die(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(2);
}

/* The result ends with a NUL that *size does not count. */
static char *read_all(FILE *file, size_t *size) {
    char *data = NULL, chunk[65536];
    FILE *copy = open_memstream(&data, size);
    if (!file || !copy) die("pxrun: cannot open its input");
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;) fwrite(chunk, 1, count, copy);
    if (ferror(file) || fclose(copy) != 0) die("pxrun: cannot read its input");
    fclose(file);
    return data;
}

/* Stack traces give the script that name. */
static int compile(const char *name) {
    size_t size;
    char *source = read_all(stdin, &size);
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *js = runtime ? JS_NewContext(runtime) : NULL;
    if (!js) die("pxrun: out of memory");

    const int flags = JS_WRITE_OBJ_BYTECODE | JS_WRITE_OBJ_STRIP_SOURCE;
    JSValue program = JS_Eval(js, source, size, name, JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_COMPILE_ONLY);
    uint8_t *bytecode = JS_IsException(program) ? NULL : JS_WriteObject(js, &size, program, flags);
    int status = 0;
    if (!bytecode) {
        JSValue error = JS_GetException(js), stack = JS_GetPropertyStr(js, error, "stack");
        const char *message = JS_ToCString(js, error), *trace = JS_ToCString(js, stack);
        fprintf(stderr, "%s\n%s", message ? message : "", trace ? trace : "");
        JS_FreeCString(js, message);
        JS_FreeCString(js, trace);
        JS_FreeValue(js, stack);
        JS_FreeValue(js, error);
        status = 1;
    } else if (fwrite(bytecode, 1, size, stdout) != size || fflush(stdout) != 0) {
        die("pxrun: cannot write the bytecode");
    }
    js_free(js, bytecode);
    JS_FreeValue(js, program);
    JS_FreeContext(js);
    JS_FreeRuntime(runtime);
    free(source);
    return status;
}

/* pxhost interrupts a call that runs too long, but it cannot do so inside some of the engine's
 * own loops. This ends the process then. It counts processor time, so a busy machine is no hang. */
enum { EXIT_HUNG = 3 };
static struct itimerval patience;

static void on_hang(int signal) {
    (void)signal;
    _exit(EXIT_HUNG);
}

static void watch_for_hangs(long patience_ms) {
    patience.it_value = (struct timeval){patience_ms / 1000, patience_ms % 1000 * 1000};
    signal(SIGPROF, on_hang);
}

static void flush_trace(void) {
    fflush(stdout);
    setitimer(ITIMER_PROF, &patience, NULL);
}

/* Flushes at least once a second, which also tells slow from hung. */
static void write_trace(void *context, const char *bytes, size_t size) {
    (void)context;
    static time_t flushed;
    fwrite(bytes, 1, size, stdout);
    time_t now = time(NULL);
    if (now != flushed) flush_trace();
    flushed = now;
}

static void write_log(void *context, const char *line) {
    px_replay_line(context, "log", line);
}

static void write_stats(const px_replay_stats *stats, size_t peak_stack) {
    printf("done {\"meanMs\":%g,\"p95Ms\":%g,\"startMs\":%g,\"peakHeap\":%zu,\"peakStack\":%zu,", stats->mean_ms,
           stats->p95_ms, stats->start_ms, stats->peak_heap, peak_stack);
    printf("\"longestMs\":%g,\"longest\":\"%s\",", stats->longest_ms, stats->longest);
    printf("\"callMs\":%g,\"calibrationMs\":%g,", stats->call_ms, stats->calibration_ms);
    printf("\"sliceFrames\":%lld,\"sliceMs\":[", (long long)stats->slice_frames);
    for (int i = 0; i * stats->slice_frames < stats->frames; i++) printf("%s%.3g", i ? "," : "", stats->slice_ms[i]);
    puts("]}");
}

/* Events arrive in batches, each ended by a NUL. */
static const char *read_batch(void) {
    static char *batch;
    static size_t capacity;
    flush_trace();
    return getdelim(&batch, &capacity, '\0', stdin) > 0 ? batch : NULL;
}

/* A script's first batch, and the lowest address of its thread's stack. */
static const char *first_batch;
static uintptr_t *stack_bottom;

/* Forgets how deep the stack has been. Compiling the player takes more of it than a
 * small core does, and no limit of the core's applies to that. */
__attribute__((no_sanitize("address"))) static void clear_stack(void) {
    const uintptr_t *in_use = (const uintptr_t *)__builtin_frame_address(0) - 128;
    for (volatile uintptr_t *word = stack_bottom; word < in_use; word++) {
        if (*word != 0) *word = 0;
    }
}

/* An empty batch ends a script. */
static const char *more_events(void *context) {
    (void)context;
    if (first_batch) clear_stack();
    const char *batch = first_batch ? first_batch : read_batch();
    first_batch = NULL;
    return batch && *batch ? batch : NULL;
}

typedef struct script {
    const px_replay *replay;
    px_replay_stats stats;
    char *error;
    int status;
    uintptr_t stack_top;
} script;

static void *play(void *argument) {
    script *s = argument;
    s->stack_top = (uintptr_t)__builtin_frame_address(0);
    s->status = px_replay_run(s->replay, &s->stats, &s->error);
    return NULL;
}

/* Plays a script on a thread of the same size as the apps', and returns how
 * much of its stack was used: fresh pages are zero until they are touched. */
__attribute__((no_sanitize("address"))) static size_t play_on_thread(script *s) {
    const size_t guard = 64 * 1024, size = px_thread_stack_size(s->replay->core);
    char *memory = mmap(NULL, guard + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    stack_bottom = (uintptr_t *)(memory + guard);
    pthread_t thread;
    pthread_attr_t attributes;
    if (memory == MAP_FAILED || mprotect(memory, guard, PROT_NONE) != 0 || pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstack(&attributes, memory + guard, size) != 0 ||
        pthread_create(&thread, &attributes, play, s) != 0) {
        die("pxrun: cannot start a thread");
    }
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    const uintptr_t *lowest = stack_bottom;
    while (*lowest == 0) lowest++;
    size_t used = s->stack_top - (uintptr_t)lowest;
    munmap(memory, guard + size);
    return used;
}

static int replay_scripts(char **argv) {
    size_t size, world_size;
    char *bytecode = read_all(fopen(argv[0], "rb"), &size);
    char *world = read_all(fopen(argv[1], "rb"), &world_size);
    px_core core = {
        .bytecode = (const uint8_t *)bytecode,
        .bytecode_size = size,
        .width = atoi(argv[2]),
        .height = atoi(argv[3]),
        .heap_limit = strtoul(argv[4], NULL, 10),
        .stack_limit = strtoul(argv[5], NULL, 10),
        .call_limit_ms = atoi(argv[6]),
    };
    px_replay replay = {&core, world, "", &replay, write_trace, write_log, more_events};
    static char buffer[65536];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    watch_for_hangs(3000 + 2L * core.call_limit_ms);

    while ((first_batch = read_batch())) {
        script s = {.replay = &replay};
        size_t peak_stack = play_on_thread(&s);
        if (s.status < 0) {
            px_replay_line(&replay, "error", s.error ? s.error : "out of memory");
            px_free(s.error);
            break;
        }
        write_stats(&s.stats, peak_stack);
    }
    free(world);
    free(bytecode);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "compile") == 0) return compile(argv[2]);
    if (argc == 9 && strcmp(argv[1], "replay") == 0) return replay_scripts(argv + 2);
    die("usage: pxrun compile NAME | pxrun replay BYTECODE WORLD WIDTH HEIGHT HEAP STACK CALL_MS");
}
