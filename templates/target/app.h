#ifndef APP_H
#define APP_H

#include <stdbool.h>

#include "pxhost.h"

typedef struct sprite {
    const char *name;
    int width, height;
    const uint8_t *rgba;
} sprite;

extern const char app_title[];
extern const sprite app_sprites[]; /* ends with an entry that has no name */

/* Prints the LCD, the sprites, the other layers and the menu. */
void screen_draw(const px_frame *frame, const char *scene_json, bool in_colour);

#endif
