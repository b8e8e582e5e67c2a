/* Strings and errors. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

/* In the order of sayso_status. */
static const char *const STATUS_NAMES[] = {
    "ok",       "invalid_argument", "invalid_schema",    "limit",   "busy",    "closed",    "confirmation", "lapsed",
    "download", "integrity",        "unsupported_model", "storage", "runtime", "no_memory", "not_found"};
#define STATUS_COUNT (sizeof STATUS_NAMES / sizeof *STATUS_NAMES)

static __thread char last_error[SY_ERROR_SIZE];

const char *sayso_last_error(void) { return last_error; }

const char *sayso_status_name(sayso_status status) {
  return (size_t)status < STATUS_COUNT ? STATUS_NAMES[status] : "unknown";
}

sayso_status sy_status_named(const char *name) {
  for (size_t index = 1; name && index < STATUS_COUNT; index++) {
    if (strcmp(name, STATUS_NAMES[index]) == 0) return (sayso_status)index;
  }
  return SAYSO_E_RUNTIME;
}

sayso_status sy_fail(sayso_status status, const char *format, ...) {
  /* An argument may be the last error itself. */
  char message[SY_ERROR_SIZE + 1];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  size_t size = strnlen(message, SY_ERROR_SIZE - 1);
  /* A message that is cut ends with a whole character. */
  while (size > 0 && ((unsigned char)message[size] & 0xc0) == 0x80) size--;
  memcpy(last_error, message, size);
  last_error[size] = '\0';
  return status;
}

sayso_status sy_missing(const char *name) {
  return sy_fail(SAYSO_E_INVALID_ARGUMENT, "The %s must not be NULL.", name);
}

sayso_status sy_no_memory(void) { return sy_fail(SAYSO_E_NO_MEMORY, "There is not enough memory."); }

void sayso_string_free(char *string) { free(string); }

void sy_append(sy_text *text, const char *bytes, size_t count) {
  if (text->status) return;
  size_t needed = text->size + count + 1;
  if (needed > text->capacity) {
    char *grown = needed <= (size_t)-1 / 2 ? realloc(text->data, 2 * needed) : NULL;
    if (!grown) {
      text->status = sy_no_memory();
      return;
    }
    text->data = grown;
    text->capacity = 2 * needed;
  }
  memcpy(text->data + text->size, bytes, count);
  text->size += count;
  text->data[text->size] = '\0';
}

void sy_put(sy_text *text, const char *string) { sy_append(text, string, strlen(string)); }

void sy_put_number(sy_text *text, long number) {
  char digits[24];
  snprintf(digits, sizeof digits, "%ld", number);
  sy_put(text, digits);
}

sayso_status sy_finish(sy_text *text, char **out) {
  sy_put(text, "");
  sayso_status status = text->status;
  if (out) *out = status ? NULL : text->data;
  if (status || !out) free(text->data);
  *text = (sy_text){0};
  return status;
}
