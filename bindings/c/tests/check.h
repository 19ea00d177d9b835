// The assertions of the tests in C.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <trackbound.h>

static inline void check_at(bool is_true, const char *file, int line, const char *what) {
    if (is_true) return;
    fprintf(stderr, "%s:%d: %s\nthe last error: %s\n", file, line, what, tb_library_get_error_message());
    exit(EXIT_FAILURE);
}

/// Whether a call's status is the expected one, which its error also has, and whether that error's message has a word in it.
static inline bool is_refusal(tb_status status, tb_status expected, const char *word) {
    tb_error_info error;
    if (status != expected || tb_library_get_error(&error) != TB_OK || error.status != expected) return false;
    const char *after_function = strchr(error.message, ':');
    return after_function && strstr(after_function, word) && strcmp(error.message, tb_library_get_error_message()) == 0;
}

#define CHECK(condition) check_at((condition), __FILE__, __LINE__, #condition)
#define OK(call) check_at((call) == TB_OK, __FILE__, __LINE__, #call)
#define REFUSED(status, word, call) check_at(is_refusal((call), (status), (word)), __FILE__, __LINE__, #status ": " #call)

#endif
