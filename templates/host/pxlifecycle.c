/* What the lifecycle needs of the system: files, a clock and the callbacks. Its
 * logic is in the SDK's lifecycle folder, from which pxapp.h is made. */
#include "pxlifecycle.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "pxapp.h"
#include "pxbridge.h"

struct px_app {
    px_bridge bridge; /* first, so that a native function can get from it to the app */
    px_app_options options;
    char *folder_path;
    int folder; /* -1 until it has been opened */

    px_outcome outcome;
    const char *answer; /* the engine's */

    /* What the views show. There is no scene while they show a message. */
    char *scene;
    int32_t layer_count;
    uint8_t pixels[];
};

static px_app *app_of(px_bridge *bridge) {
    return (px_app *)bridge;
}

/* The folder */

static bool open_folder(px_app *app) {
    if (app->folder >= 0) return true;
    mkdir(app->folder_path, 0777); /* if this matters, open() fails too */
    app->folder = open(app->folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return app->folder >= 0;
}

static JSValue disk_error(JSContext *js, const char *verb, const char *name) {
    char message[256];
    snprintf(message, sizeof message, "cannot %s %s: %s", verb, name, strerror(errno));
    return px_bridge_throw(js, message, false);
}

static void close_file(const int *file) {
    if (*file >= 0) close(*file);
}

#define OPEN_FILE(file, name, flags) \
    __attribute__((cleanup(close_file))) int file = openat(app->folder, name, (flags) | O_CLOEXEC, 0666)

/* On Apple's systems, fsync() leaves the data in the drive's own cache. */
static bool flush(int file) {
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0) return true;
#endif
    return fsync(file) == 0 || errno == EINVAL; /* some file systems cannot flush a folder */
}

/* The engine replaces bytes that are not UTF-8, which must not pass for the save. */
static JSValue decode(JSContext *js, const char *bytes, size_t size) {
    size_t length;
    JSValue text = JS_NewStringLen(js, bytes, size);
    const char *encoded = JS_IsException(text) ? NULL : JS_ToCStringLen(js, &length, text);
    bool is_text = encoded && length == size && memcmp(encoded, bytes, size) == 0;
    JS_FreeCString(js, encoded);
    if (is_text) return text;
    JS_FreeValue(js, text);
    return encoded ? JS_NewStringLen(js, "", 1) : JS_EXCEPTION;
}

PX_NATIVE(js_read) {
    px_app *app = app_of(bridge);
    PX_TEXT(name, argv[0]);
    if (!name) return JS_EXCEPTION;
    if (!app->folder_path) return JS_NULL;
    if (!open_folder(app)) return disk_error(js, "open", app->folder_path);
    OPEN_FILE(file, name, O_RDONLY);
    if (file < 0 && errno == ENOENT) return JS_NULL;
    /* Not fstat, for which Apple wants a reason in the app's privacy manifest. */
    off_t end = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (end < 0 || lseek(file, 0, SEEK_SET) != 0) return disk_error(js, "read", name);

    size_t size = 0, capacity = (size_t)end + 1;
    char *bytes = malloc(capacity);
    ssize_t count = bytes ? 1 : -1;
    while (count > 0 && (count = read(file, bytes + size, capacity - size)) > 0) size += (size_t)count;
    JSValue text = count < 0 ? disk_error(js, "read", name) : decode(js, bytes, size);
    free(bytes);
    return text;
}

PX_NATIVE(js_write) {
    px_app *app = app_of(bridge);
    PX_TEXT(name, argv[0]);
    PX_TEXT(text, argv[1]);
    if (!name || !text) return JS_EXCEPTION;
    if (!app->folder_path) return JS_UNDEFINED;
    OPEN_FILE(file, name, O_WRONLY | O_CREAT | O_TRUNC);
    ssize_t count = file < 0 ? -1 : 0;
    for (size_t left = strlen(text); count >= 0 && left > 0; text += count, left -= (size_t)count) {
        if ((count = write(file, text, left)) < 0) break;
    }
    return count >= 0 && flush(file) && flush(app->folder) ? JS_UNDEFINED : disk_error(js, "write", name);
}

PX_NATIVE(js_rename) {
    px_app *app = app_of(bridge);
    PX_TEXT(from, argv[0]);
    PX_TEXT(to, argv[1]);
    if (!from || !to) return JS_EXCEPTION;
    bool ok = !app->folder_path || renameat(app->folder, from, app->folder, to) == 0 || errno == ENOENT;
    return ok ? JS_UNDEFINED : disk_error(js, "rename", from);
}

PX_NATIVE(js_remove) {
    px_app *app = app_of(bridge);
    PX_TEXT(name, argv[0]);
    if (!name) return JS_EXCEPTION;
    bool ok = !app->folder_path || unlinkat(app->folder, name, 0) == 0 || errno == ENOENT;
    return ok ? JS_UNDEFINED : disk_error(js, "remove", name);
}

/* The clock and the views */

PX_NATIVE(js_uptime) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return JS_NewFloat64(js, (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6);
}

PX_NATIVE(js_show_frame) {
    px_app *app = app_of(bridge);
    if (!app->options.frame) return JS_UNDEFINED;
    PX_TEXT(scene, argv[1]);
    if (!scene) return JS_EXCEPTION;
    px_frame frame = {bridge->core->width, bridge->core->height, (int32_t)px_number(js, argv[0]), app->pixels};
    size_t size = (size_t)frame.width * (size_t)frame.height * (size_t)frame.layer_count;
    bool same_pixels = frame.layer_count == app->layer_count && (size == 0 || memcmp(app->pixels, bridge->frame.pixels, size) == 0);
    if (same_pixels && app->scene && strcmp(app->scene, scene) == 0) return JS_UNDEFINED;

    if (size > 0) memcpy(app->pixels, bridge->frame.pixels, size);
    app->layer_count = frame.layer_count;
    free(app->scene);
    app->scene = strdup(scene);
    app->options.frame(app->options.context, &frame, scene);
    return JS_UNDEFINED;
}

static void show_message(px_app *app, const char *text) {
    free(app->scene);
    app->scene = NULL;
    if (app->options.message) app->options.message(app->options.context, text);
}

PX_NATIVE(js_show_message) {
    PX_TEXT(text, argv[0]);
    if (text) show_message(app_of(bridge), text);
    return text ? JS_UNDEFINED : JS_EXCEPTION;
}

PX_NATIVE(js_shows_menu) {
    return JS_NewBool(js, !app_of(bridge)->options.hides_menu);
}

PX_NATIVE(js_show_scene) {
    const px_app_options *options = &app_of(bridge)->options;
    PX_TEXT(json, argv[0]);
    if (json && options->scene) options->scene(options->context, json);
    return json ? JS_UNDEFINED : JS_EXCEPTION;
}

PX_NATIVE(js_show_saving) {
    const px_app_options *options = &app_of(bridge)->options;
    if (options->saving) options->saving(options->context, JS_ToBool(js, argv[0]));
    return JS_UNDEFINED;
}

PX_NATIVE(js_effect) {
    const px_app_options *options = &app_of(bridge)->options;
    PX_TEXT(name, argv[0]);
    PX_TEXT(json, argv[1]);
    if (name && json && options->effect) options->effect(options->context, name, json);
    return name && json ? JS_UNDEFINED : JS_EXCEPTION;
}

PX_NATIVE(js_answer) {
    px_app *app = app_of(bridge);
    app->outcome = (px_outcome)px_number(js, argv[0]);
    app->answer = JS_ToCString(js, argv[1]);
    return app->answer ? JS_UNDEFINED : JS_EXCEPTION;
}

PX_NATIVE(js_log) {
    PX_TEXT(line, argv[0]);
    if (line && bridge->options.log) bridge->options.log(bridge->options.context, line);
    return line ? JS_UNDEFINED : JS_EXCEPTION;
}

/* The app */

static void forget_answer(px_app *app) {
    if (app->answer) JS_FreeCString(app->bridge.engine.js, app->answer);
    app->answer = NULL;
}

/* The system drops the lock with the process. A folder that cannot be opened or
 * locked at all is no reason not to play. */
static bool is_taken(px_app *app) {
    if (!app->options.locks_folder || !app->folder_path || !open_folder(app)) return false;
    return flock(app->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

static void release(px_app *app) {
    forget_answer(app);
    px_bridge_close(&app->bridge);
    close_file(&app->folder);
    free(app->folder_path);
    free(app->scene);
    free(app);
}

px_app *px_app_open(const px_core *core, const px_app_options *options) {
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("read", 1, js_read),
        JS_CFUNC_DEF("write", 2, js_write),
        JS_CFUNC_DEF("rename", 2, js_rename),
        JS_CFUNC_DEF("remove", 1, js_remove),
        JS_CFUNC_DEF("uptime", 0, js_uptime),
        JS_CFUNC_DEF("showFrame", 2, js_show_frame),
        JS_CFUNC_DEF("showMessage", 1, js_show_message),
        JS_CFUNC_DEF("showsMenu", 0, js_shows_menu),
        JS_CFUNC_DEF("showScene", 1, js_show_scene),
        JS_CFUNC_DEF("showSaving", 1, js_show_saving),
        JS_CFUNC_DEF("effect", 2, js_effect),
        JS_CFUNC_DEF("answer", 2, js_answer),
        JS_CFUNC_DEF("log", 1, js_log),
    };
    px_app *app = calloc(1, sizeof *app + (size_t)core->width * (size_t)core->height * PX_MAX_LAYERS);
    if (!app) return NULL;
    if (options) app->options = *options;
    app->bridge.core = core;
    app->bridge.options = (px_options){.context = app->options.context, .haptic = app->options.haptic, .log = app->options.log};
    app->folder = -1;
    bool has_folder = !app->options.folder || (app->folder_path = strdup(app->options.folder));
    bool is_open = has_folder && px_bridge_open(&app->bridge, &px_app_script, functions, PX_COUNT(functions));
    if (is_open && !is_taken(app)) return app;
    release(app);
    errno = is_open ? EWOULDBLOCK : ENOMEM;
    return NULL;
}

static double deliver(px_app *app, const char *event, const char *name, const char *json) {
    JSValue wait_ms = px_bridge_call(&app->bridge, event, name, json);
    if (!JS_IsException(wait_ms)) return px_number(app->bridge.engine.js, wait_ms);
    show_message(app, app->bridge.engine.error); /* the lifecycle itself ran out of memory */
    return -1;
}

void px_app_close(px_app *app) {
    if (!app) return;
    px_app_pause(app);
    release(app);
}

double px_app_resume(px_app *app) {
    return deliver(app, "resume", "", "");
}

double px_app_pause(px_app *app) {
    return deliver(app, "pause", "", "");
}

double px_app_press(px_app *app, const char *button) {
    return deliver(app, "press", button, "");
}

double px_app_wake(px_app *app) {
    return deliver(app, "wake", "", "");
}

double px_app_call(px_app *app, const char *name, const char *arguments_json, px_answer *answer) {
    forget_answer(app);
    double wait_ms = deliver(app, "call", name, arguments_json);
    *answer = app->answer ? (px_answer){app->outcome, app->answer} : (px_answer){PX_FAILED, app->bridge.engine.error};
    return wait_ms;
}

double px_app_recover(px_app *app, const char *remedy) {
    return deliver(app, "recover", remedy, "");
}
