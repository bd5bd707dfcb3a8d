/* Binds pxhost to caliber.wear.PxHost. Text crosses as UTF-8 byte arrays,
 * because JNI's own string calls use an encoding that garbles emoji. */
#include <jni.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "pxhost.h"
#include "pxselftest.h"

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_caliber_wear_PxHost_##name

typedef struct binding {
    px_host *host;
    px_world world;
    char *script;
    jmethodID on_haptic, on_log;
    /* Of the call in progress. */
    JNIEnv *env;
    jobject self;
} binding;

static binding *enter(JNIEnv *env, jobject self, jlong handle) {
    binding *b = (binding *)(intptr_t)handle;
    b->env = env;
    b->self = self;
    return b;
}

static void throw_out_of_memory(JNIEnv *env) {
    if ((*env)->ExceptionCheck(env)) return;
    jclass error = (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (error) (*env)->ThrowNew(env, error, "pxhost");
}

/* Both conversions return NULL with an exception pending if they fail, or if
 * one was pending already. */
static jbyteArray to_java(JNIEnv *env, const void *bytes, size_t size) {
    if ((*env)->ExceptionCheck(env)) return NULL;
    jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
    if (array) (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, bytes);
    return array;
}

static char *to_c(JNIEnv *env, jbyteArray array) {
    if (!array || (*env)->ExceptionCheck(env)) return NULL;
    jsize size = (*env)->GetArrayLength(env, array);
    char *text = calloc((size_t)size + 1, 1);
    if (text) {
        (*env)->GetByteArrayRegion(env, array, 0, size, (jbyte *)text);
    } else {
        throw_out_of_memory(env);
    }
    return text;
}

static jbyteArray hand_over(JNIEnv *env, char *text) {
    jbyteArray array = text ? to_java(env, text, strlen(text)) : NULL;
    px_free(text);
    return array;
}

static void call_back(const binding *b, jmethodID method, const char *text) {
    JNIEnv *env = b->env;
    jbyteArray bytes = to_java(env, text, strlen(text));
    if (!bytes) return;
    (*env)->CallVoidMethod(env, b->self, method, bytes);
    /* A core can call back any number of times in one tick. */
    (*env)->DeleteLocalRef(env, bytes);
}

static void on_haptic(void *context, const char *name) {
    const binding *b = context;
    call_back(b, b->on_haptic, name);
}

static void on_log(void *context, const char *line) {
    const binding *b = context;
    call_back(b, b->on_log, line);
}

/* PxHost.fail() throws, which leaves its exception pending. */
static void fail(JNIEnv *env, jobject self, const char *message) {
    jbyteArray bytes = to_java(env, message, strlen(message));
    jmethodID method = bytes ? (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "fail", "([B)V") : NULL;
    if (method) (*env)->CallVoidMethod(env, self, method, bytes);
}

static bool check(const binding *b, int status) {
    if (status < 0) fail(b->env, b->self, px_last_error(b->host));
    return status == 0;
}

static void release(binding *b) {
    px_destroy(b->host);
    free(b->script);
    free(b);
}

NATIVE(jlong, nativeCreate)(JNIEnv *env, jobject self, jbyteArray saved, jbyteArray script, jint seed, jdouble now_ms) {
    binding *b = calloc(1, sizeof *b);
    if (!b) {
        throw_out_of_memory(env);
        return 0;
    }
    jlong handle = (jlong)(intptr_t)b;
    enter(env, self, handle);
    jclass type = (*env)->GetObjectClass(env, self);
    b->on_haptic = (*env)->GetMethodID(env, type, "onHaptic", "([B)V");
    if (b->on_haptic) b->on_log = (*env)->GetMethodID(env, type, "onLog", "([B)V");
    b->script = to_c(env, script);
    b->world = (px_world){b->script, (uint32_t)seed, now_ms};
    char *text = to_c(env, saved), *error = NULL;

    if (!(*env)->ExceptionCheck(env)) {
        px_options options = {text, b, on_haptic, on_log, b->script ? &b->world : NULL};
        b->host = px_create(px_compiled_core(), &options, &error);
        if (!b->host) fail(env, self, error ? error : "out of memory");
    }
    free(text);
    px_free(error);
    if (!(*env)->ExceptionCheck(env)) return handle;
    release(b);
    return 0;
}

NATIVE(void, nativeDestroy)(JNIEnv *env, jobject self, jlong handle) {
    release(enter(env, self, handle));
}

NATIVE(void, nativeSetClock)(JNIEnv *env, jobject self, jlong handle, jdouble now_ms) {
    enter(env, self, handle)->world.now_ms = now_ms;
}

NATIVE(void, nativeTick)(JNIEnv *env, jobject self, jlong handle, jdouble now_ms, jdouble dt_ms) {
    binding *b = enter(env, self, handle);
    check(b, px_tick(b->host, now_ms, dt_ms));
}

NATIVE(void, nativePress)(JNIEnv *env, jobject self, jlong handle, jbyteArray button) {
    binding *b = enter(env, self, handle);
    char *name = to_c(env, button);
    if (name) check(b, px_press(b->host, name));
    free(name);
}

NATIVE(jbyteArray, nativeLayers)(JNIEnv *env, jobject self, jlong handle) {
    binding *b = enter(env, self, handle);
    px_frame frame;
    if (!check(b, px_layers(b->host, &frame))) return NULL;
    return to_java(env, frame.pixels, (size_t)frame.width * (size_t)frame.height * (size_t)frame.layer_count);
}

NATIVE(jbyteArray, nativeScene)(JNIEnv *env, jobject self, jlong handle) {
    binding *b = enter(env, self, handle);
    char *json;
    return check(b, px_scene(b->host, &json)) ? hand_over(env, json) : NULL;
}

NATIVE(jbyteArray, nativeSave)(JNIEnv *env, jobject self, jlong handle) {
    binding *b = enter(env, self, handle);
    char *saved;
    return check(b, px_save(b->host, &saved)) ? hand_over(env, saved) : NULL;
}

NATIVE(jbyteArray, nativeSelfTest)(JNIEnv *env, jclass type, jdouble now_ms, jint hour, jbooleanArray passed) {
    (void)type;
    char *report;
    jboolean verdict = px_self_test(now_ms, hour, &report) == 0;
    (*env)->SetBooleanArrayRegion(env, passed, 0, 1, &verdict);
    if (!report) throw_out_of_memory(env);
    return hand_over(env, report);
}

NATIVE(jint, nativeWidth)(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return px_compiled_core()->width;
}

NATIVE(jint, nativeHeight)(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return px_compiled_core()->height;
}

NATIVE(jlong, nativeStackSize)(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return (jlong)px_thread_stack_size(px_compiled_core());
}
