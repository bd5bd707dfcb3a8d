/* Runs the core in a terminal. The keys a, b and c are its buttons, and q quits.
 * Away from a terminal it plays one second, with the keys on standard input, and
 * prints the last frame. --self-test replays the goldens. */
#include <ctype.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "app.h"
#include "pxselftest.h"

#define FRAME_MS 33
#define CONTROL_C 3

static struct termios original_terminal;

static void restore_terminal(void) {
    tcsetattr(STDIN_FILENO, TCSANOW, &original_terminal);
}

static void take_over_terminal(void) {
    tcgetattr(STDIN_FILENO, &original_terminal);
    atexit(restore_terminal);
    struct termios raw = original_terminal;
    raw.c_lflag &= ~(tcflag_t)(ECHO | ICANON | ISIG);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    fputs("\033[2J", stdout);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec * 1000 + (double)(now.tv_nsec / 1000000);
}

/* Returns 0 if there is none. */
static int next_key(void) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    unsigned char key;
    return poll(&input, 1, 0) > 0 && read(STDIN_FILENO, &key, 1) == 1 ? toupper(key) : 0;
}

static void check(const px_host *host, int status) {
    if (status == 0) return;
    fprintf(stderr, "%s\n", px_last_error(host));
    exit(1);
}

static void on_log(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

static void draw(px_host *host, bool interactive) {
    char *scene;
    px_frame frame;
    check(host, px_scene(host, &scene));
    check(host, px_layers(host, &frame));
    printf(interactive ? "\033[H%s: press a, b, c, or q to quit\n" : "%s\n", app_title);
    screen_draw(&frame, scene, interactive);
    fflush(stdout);
    px_free(scene);
}

static void *play(void *unused) {
    char *error;
    px_options options = {.log = on_log};
    px_host *host = px_create(px_compiled_core(), &options, &error);
    if (!host) {
        fprintf(stderr, "%s\n", error ? error : "out of memory");
        exit(1);
    }
    bool interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (interactive) take_over_terminal();

    double began = now_ms(), last = began;
    while (interactive || last - began < 1000) {
        usleep(FRAME_MS * 1000);
        int key = next_key();
        if (key == 'Q' || key == CONTROL_C) break;
        if (key >= 'A' && key <= 'C') check(host, px_press(host, (char[]){(char)key, '\0'}));
        double now = now_ms();
        check(host, px_tick(host, now, now - last));
        last = now;
        if (interactive) draw(host, true);
    }
    if (!interactive) draw(host, false);
    px_destroy(host);
    return unused;
}

static void *self_test(void *unused) {
    char *report;
    time_t now = time(NULL);
    int status = px_self_test((double)now * 1000, localtime(&now)->tm_hour, &report);
    fputs(report ? report : "out of memory\n", stdout);
    px_free(report);
    if (status != 0) exit(1);
    return unused;
}

int main(int argc, char **argv) {
    bool is_self_test = argc == 2 && strcmp(argv[1], "--self-test") == 0;
    if (argc > 1 && !is_self_test) {
        fprintf(stderr, "usage: %s [--self-test]\n", argv[0]);
        return 2;
    }
    /* pxhost belongs to one thread, with a stack of a known size. */
    pthread_t thread;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, px_thread_stack_size(px_compiled_core())) != 0 ||
        pthread_create(&thread, &attributes, is_self_test ? self_test : play, NULL) != 0) {
        fputs("cannot start a thread\n", stderr);
        return 1;
    }
    return pthread_join(thread, NULL);
}
