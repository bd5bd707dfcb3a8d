/* Draws a frame with half-block characters, two pixels to each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app.h"
#include "quickjs.h" /* as a JSON parser, for the scene */

typedef struct colour {
    uint8_t r, g, b;
} colour;

/* By colour number: clear, ink, light cover, and a colour that the palette lacks. */
static const colour palette[] = {{0xC9, 0xD8, 0xB6}, {0x26, 0x32, 0x2B}, {0xF4, 0xF7, 0xE8}, {0xFF, 0x00, 0xFF}};

typedef struct canvas {
    int width, height;
    colour *pixels;
} canvas;

static void paint_layer(canvas *c, const px_frame *frame, int layer) {
    const uint8_t *numbers = frame->pixels + (size_t)layer * c->width * c->height;
    for (int i = 0; i < c->width * c->height; i++) {
        if (numbers[i] != 0) c->pixels[i] = palette[numbers[i] < 3 ? numbers[i] : 3];
    }
}

static void paint_sprite(canvas *c, const sprite *s, int64_t left, int64_t top, bool flip) {
    for (int y = 0; y < s->height; y++) {
        for (int x = 0; x < s->width; x++) {
            const uint8_t *rgba = s->rgba + 4 * (y * s->width + (flip ? s->width - 1 - x : x));
            bool inside = left + x >= 0 && left + x < c->width && top + y >= 0 && top + y < c->height;
            if (inside && rgba[3] >= 128) c->pixels[(top + y) * c->width + left + x] = (colour){rgba[0], rgba[1], rgba[2]};
        }
    }
}

static JSValue field(JSContext *js, JSValueConst object, const char *name) {
    return JS_IsObject(object) ? JS_GetPropertyStr(js, object, name) : JS_UNDEFINED;
}

static int32_t number(JSContext *js, JSValueConst object, const char *name) {
    int32_t result = 0;
    JSValue value = field(js, object, name);
    JS_ToInt32(js, &result, value);
    JS_FreeValue(js, value);
    return result;
}

static void paint_sprites(JSContext *js, canvas *c, JSValueConst scene) {
    JSValue list = field(js, scene, "sprites");
    for (int32_t i = 0; i < number(js, list, "length"); i++) {
        JSValue item = JS_GetPropertyInt64(js, list, i), image = field(js, item, "image");
        const char *name = JS_ToCString(js, image);
        for (const sprite *s = app_sprites; name && s->name; s++) {
            if (strcmp(s->name, name) != 0) continue;
            paint_sprite(c, s, number(js, item, "x"), number(js, item, "y"), number(js, item, "flip"));
        }
        JS_FreeCString(js, name);
        JS_FreeValue(js, image);
        JS_FreeValue(js, item);
    }
    JS_FreeValue(js, list);
}

static void print_menu(JSContext *js, JSValueConst scene) {
    JSValue menu = field(js, scene, "menu"), items = field(js, menu, "items");
    for (int32_t i = 0; i < number(js, items, "length"); i++) {
        JSValue item = JS_GetPropertyInt64(js, items, i);
        const char *text = JS_ToCString(js, item);
        printf(i == number(js, menu, "selected") ? "[%s]" : " %s ", text ? text : "");
        JS_FreeCString(js, text);
        JS_FreeValue(js, item);
    }
    JS_FreeValue(js, items);
    JS_FreeValue(js, menu);
}

static bool is_dark(colour c) {
    return c.r + c.g + c.b < 3 * 128;
}

static void print_canvas(const canvas *c, bool in_colour) {
    static const char *const blocks[] = {" ", "▀", "▄", "█"};
    for (int y = 0; y < c->height; y += 2) {
        for (int x = 0; x < c->width; x++) {
            colour up = c->pixels[y * c->width + x];
            colour down = y + 1 < c->height ? c->pixels[(y + 1) * c->width + x] : palette[0];
            if (in_colour) printf("\033[38;2;%d;%d;%d;48;2;%d;%d;%dm", up.r, up.g, up.b, down.r, down.g, down.b);
            fputs(blocks[in_colour ? 1 : is_dark(up) + 2 * is_dark(down)], stdout);
        }
        puts(in_colour ? "\033[0m" : "");
    }
}

void screen_draw(const px_frame *frame, const char *scene_json, bool in_colour) {
    canvas c = {frame->width, frame->height, calloc((size_t)frame->width * frame->height, sizeof(colour))};
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *js = runtime ? JS_NewContext(runtime) : NULL;
    if (!c.pixels || !js) abort();
    JSValue scene = JS_ParseJSON(js, scene_json, strlen(scene_json), "scene");

    for (int i = 0; i < c.width * c.height; i++) c.pixels[i] = palette[0];
    if (frame->layer_count > 0) paint_layer(&c, frame, 0);
    paint_sprites(js, &c, scene);
    for (int layer = 1; layer < frame->layer_count; layer++) paint_layer(&c, frame, layer);
    print_canvas(&c, in_colour);
    print_menu(js, scene);
    puts(in_colour ? "\033[K" : "");

    JS_FreeValue(js, scene);
    JS_FreeContext(js);
    JS_FreeRuntime(runtime);
    free(c.pixels);
}
