/* ECMA-262 asks for the fewest digits that read back as the same number. QuickJS
 * tries only the nearest decimal of each length. Just above a power of two the
 * doubles lie twice as far apart, so there the next decimal up can do when the
 * nearest does not: 2^-24 is 5.960464477539063e-8, and not 5.9604644775390625e-8.
 * A value that is halved in each frame gets there within a second. */
#include "pxjson.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "dtoa.h"

/* All such numbers have an exponent, and before it a point and 16 or 17 digits. */
static bool may_be_too_long(const char *mantissa, size_t length) {
    return (length == 17 || length == 18) && mantissa[length] == 'e';
}

static double parse(const char *number) {
    JSATODTempMem scratch;
    return js_atod(number, NULL, 10, 0, &scratch);
}

/* Rounds a mantissa up for as long as the number stays the same, and returns its
 * new length. The exponent follows it. */
static size_t shorten(char *mantissa, size_t length) {
    const char *exponent = mantissa + length;
    double value = parse(mantissa);
    for (size_t last = length - 2; last > 1; last--) {
        if (mantissa[last] == '9') continue;
        char shorter[32];
        snprintf(shorter, sizeof shorter, "%.*s%c%.5s", (int)last, mantissa, mantissa[last] + 1, exponent);
        if (parse(shorter) != value) break;
        mantissa[last]++;
        length = last + 1;
    }
    return length;
}

/* Shortens the numbers of a JSON text in place, and returns its new length. */
static size_t shorten_all(char *json, size_t length) {
    size_t kept = 0;
    bool in_string = false;
    for (size_t at = 0, read, written; at < length; at += read, kept += written) {
        read = written = 1;
        if (in_string && json[at] == '\\') {
            read = written = 2;
        } else if (json[at] == '"') {
            in_string = !in_string;
        } else if (!in_string && json[at] >= '0' && json[at] <= '9') {
            read = written = strspn(json + at, "0123456789.");
            if (may_be_too_long(json + at, read)) written = shorten(json + at, read);
        }
        memmove(json + kept, json + at, written);
    }
    return kept;
}

static bool has_exponent(const char *json) {
    for (const char *e = json; *e && (e = strchr(e + 1, 'e'));) {
        if (e[-1] >= '0' && e[-1] <= '9' && (e[1] == '-' || e[1] == '+')) return true;
    }
    return false;
}

JSValue px_stringify(JSContext *js, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    JSValue json = JS_JSONStringify(js, argv[0], argv[1], argv[2]);
    if (!JS_IsString(json)) return json;

    size_t length;
    const char *text = JS_ToCStringLen(js, &length, json);
    if (!text || has_exponent(text)) {
        char *copy = text ? js_malloc(js, length + 1) : NULL;
        JS_FreeValue(js, json);
        json = copy ? JS_NewStringLen(js, copy, shorten_all(memcpy(copy, text, length + 1), length)) : JS_EXCEPTION;
        js_free(js, copy);
    }
    JS_FreeCString(js, text);
    return json;
}
