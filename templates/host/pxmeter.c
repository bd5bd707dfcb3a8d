#include "pxmeter.h"

#include <math.h>
#include <stdlib.h>

#include "pxcalibration.h"
#include "pxengine.h"

/* Frame times are counted in buckets that grow by 1% from 0.1 microseconds, so
 * a replay of any length needs the same memory. */
#define BUCKETS 2048
#define BUCKET_BASE_MS 1e-4
#define BUCKET_GROWTH 1.01

/* A processor's speed changes with its clock and its neighbours' load, so it is
 * sampled all along: once for each stretch of the core's work that is as long as
 * this many rounds, and at most MAX_SAMPLES times after one long call. */
#define ROUNDS_BETWEEN_SAMPLES 64
#define MAX_SAMPLES 16

struct px_meter {
    px_replay_stats *stats;
    double began_ms, press_ms, total_ms;
    int64_t buckets[BUCKETS];

    /* The calibration has an engine of its own, so the core's heap is unchanged. */
    px_engine engine;
    JSValue round;
    int64_t samples;
    double unsampled_ms;
};

/* Calibration */

static double time_round(px_meter *meter) {
    double began_ms = px_thread_ms();
    px_enter(&meter->engine);
    JS_FreeValue(meter->engine.js, JS_Call(meter->engine.js, meter->round, JS_UNDEFINED, 0, NULL));
    return px_thread_ms() - began_ms;
}

/* The median of three rounds leaves out one that found the caches cold. */
static void sample(px_meter *meter) {
    double a = time_round(meter), b = time_round(meter), c = time_round(meter);
    double median = fmax(fmin(a, b), fmin(fmax(a, b), c));
    meter->stats->calibration_ms += (median - meter->stats->calibration_ms) / (double)++meter->samples;
}

static void sample_after(px_meter *meter, double work_ms) {
    double stretch_ms = ROUNDS_BETWEEN_SAMPLES * meter->stats->calibration_ms;
    meter->unsampled_ms = fmin(meter->unsampled_ms + work_ms, MAX_SAMPLES * stretch_ms);
    for (; meter->unsampled_ms > stretch_ms; meter->unsampled_ms -= stretch_ms) sample(meter);
}

bool px_meter_calibrate(px_meter *meter) {
    static const px_core limits = {.heap_limit = 4 << 20, .stack_limit = 64 << 10, .call_limit_ms = INT32_MAX};
    if (meter->engine.runtime || !px_engine_open(&meter->engine, &limits)) return false;
    px_enter(&meter->engine);
    meter->round = px_evaluate(meter->engine.js, &px_calibration_script);
    if (px_leave(&meter->engine, !JS_IsException(meter->round)) < 0) return false;
    sample(meter);
    return true;
}

/* The core's work */

static void count_frame(px_meter *meter, double ms) {
    px_replay_stats *stats = meter->stats;
    if (stats->frames == stats->slice_frames * PX_SLICES) {
        for (int i = 0; i < PX_SLICES; i++) {
            stats->slice_ms[i] = i < PX_SLICES / 2 ? fmax(stats->slice_ms[2 * i], stats->slice_ms[2 * i + 1]) : 0;
        }
        stats->slice_frames *= 2;
    }
    double *slice = &stats->slice_ms[stats->frames++ / stats->slice_frames];
    *slice = fmax(*slice, ms);

    double bucket = ceil(log(fmax(ms / BUCKET_BASE_MS, 1)) / log(BUCKET_GROWTH));
    meter->buckets[(int)fmin(bucket, BUCKETS - 1)]++;
    meter->total_ms += ms;
}

void px_meter_begin(px_meter *meter) {
    meter->began_ms = px_thread_ms();
}

void px_meter_end(px_meter *meter, px_work work) {
    static const char *const names[] = {"a start", "a press", "a frame", "a save", "a call", "a call", "a save during play"};
    px_replay_stats *stats = meter->stats;
    double ms = px_thread_ms() - meter->began_ms;
    if (ms >= stats->longest_ms) {
        stats->longest_ms = ms;
        stats->longest = names[work];
    }
    if (work == PX_START) stats->start_ms = fmax(stats->start_ms, ms);
    if (work == PX_CALL || work == PX_CALL_IN_FRAME) stats->call_ms = fmax(stats->call_ms, ms);
    if (work == PX_PRESS || work == PX_CALL_IN_FRAME) meter->press_ms += ms;
    if (work == PX_FRAME) {
        count_frame(meter, meter->press_ms + ms);
        meter->press_ms = 0;
    }
    if (meter->samples > 0) sample_after(meter, ms);
}

px_meter *px_meter_open(px_replay_stats *stats) {
    *stats = (px_replay_stats){.slice_frames = 1, .longest = ""};
    px_meter *meter = calloc(1, sizeof *meter);
    if (!meter) return NULL;
    meter->stats = stats;
    meter->round = JS_UNDEFINED;
    return meter;
}

void px_meter_close(px_meter *meter) {
    if (!meter) return;
    px_replay_stats *stats = meter->stats;
    if (meter->press_ms > 0) count_frame(meter, meter->press_ms); /* presses after the last frame */
    if (stats->frames > 0) {
        int bucket = 0;
        for (int64_t seen = meter->buckets[0]; seen * 100 < stats->frames * 95;) seen += meter->buckets[++bucket];
        stats->p95_ms = BUCKET_BASE_MS * pow(BUCKET_GROWTH, bucket);
        stats->mean_ms = meter->total_ms / (double)stats->frames;
    }
    if (meter->samples > 0) sample(meter);
    if (meter->engine.js) JS_FreeValue(meter->engine.js, meter->round);
    px_engine_close(&meter->engine);
    free(meter);
}
