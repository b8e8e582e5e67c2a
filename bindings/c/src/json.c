/* As much JSON as carrying messages takes: check it, find a value in it, and quote or unquote a string. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

/* A message wraps the caller's JSON, so it may be deeper. */
#define CALLER_DEPTH 500
#define MESSAGE_DEPTH 1000

static const char ESCAPES[] = "\"\\/bfnrt", ESCAPED[] = "\"\\/\b\f\n\r\t";

static const char *skip_space(const char *at) {
  while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') at++;
  return at;
}

/* Each of these returns where the thing ends, or NULL if it is malformed. */

static const char *skip_digits(const char *at) {
  size_t count = strspn(at, "0123456789");
  return count ? at + count : NULL;
}

static const char *skip_number(const char *at) {
  if (*at == '-') at++;
  at = *at == '0' ? at + 1 : skip_digits(at);
  if (at && *at == '.') at = skip_digits(at + 1);
  if (at && (*at == 'e' || *at == 'E')) at = skip_digits(at + (at[1] == '+' || at[1] == '-' ? 2 : 1));
  return at;
}

static const char *skip_string(const char *at) {
  if (*at != '"') return NULL;
  for (at++; *at != '"'; at++) {
    if ((unsigned char)*at < ' ') return NULL;
    if (*at != '\\') continue;
    at++;
    if (*at == 'u' ? strspn(at + 1, "0123456789abcdefABCDEF") < 4 : !*at || !strchr(ESCAPES, *at)) return NULL;
  }
  return at + 1;
}

static const char *skip_key(const char *at) {
  at = skip_string(at);
  if (at) at = skip_space(at);
  return at && *at == ':' ? skip_space(at + 1) : NULL;
}

static const char *skip_value(const char *at, int depth) {
  if (*at == '"') return skip_string(at);
  if (strncmp(at, "true", 4) == 0 || strncmp(at, "null", 4) == 0) return at + 4;
  if (strncmp(at, "false", 5) == 0) return at + 5;
  if (*at != '{' && *at != '[') return skip_number(at);
  if (depth == 0) return NULL;
  char closer = *at == '{' ? '}' : ']';
  at = skip_space(at + 1);
  if (*at == closer) return at + 1;
  for (;;) {
    if (closer == '}') at = skip_key(at);
    if (at) at = skip_value(at, depth - 1);
    if (!at) return NULL;
    at = skip_space(at);
    if (*at != ',') return *at == closer ? at + 1 : NULL;
    at = skip_space(at + 1);
  }
}

static bool is_valid(const char *json, int depth) {
  const char *end = skip_value(skip_space(json), depth);
  return end && !*skip_space(end);
}

bool sy_json_is_valid(const char *json) { return is_valid(json, MESSAGE_DEPTH); }

static unsigned long hex_at(const char *at) {
  char digits[5] = {at[0], at[1], at[2], at[3], '\0'};
  return strtoul(digits, NULL, 16);
}

/* Decodes the byte or escape at `*at` into up to 4 bytes, and moves past it. Returns how many. */
static size_t decode(const char **at, char *bytes) {
  const char *start = *at;
  if (start[0] != '\\' || start[1] != 'u') {
    bytes[0] = start[0] == '\\' ? ESCAPED[strchr(ESCAPES, start[1]) - ESCAPES] : start[0];
    *at += start[0] == '\\' ? 2 : 1;
    return 1;
  }
  unsigned long point = hex_at(start + 2);
  *at += 6;
  if (point >> 10 == 0x36 && strncmp(*at, "\\u", 2) == 0 && hex_at(*at + 2) >> 10 == 0x37) {
    point = 0x10000 + ((point & 0x3ff) << 10) + (hex_at(*at + 2) & 0x3ff);
    *at += 6;
  }
  /* A C string cannot hold a NUL, nor UTF-8 half a pair. */
  if (point == 0 || point >> 11 == 0x1b) point = 0xfffd;
  static const unsigned char LEADS[] = {0x00, 0xc0, 0xe0, 0xf0};
  size_t count = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  for (size_t index = count - 1; index > 0; index--, point >>= 6) bytes[index] = (char)(0x80 | (point & 0x3f));
  bytes[0] = (char)(LEADS[count - 1] | point);
  return count;
}

/* Whether the quoted key is the pointer's next step. */
static bool key_is(const char *key, const char *step) {
  for (key++; *key != '"';) {
    char bytes[4];
    for (size_t index = 0, count = decode(&key, bytes); index < count; index++) {
      char expected = *step;
      if (!expected || expected == '/') return false;
      if (*step++ == '~' && (*step == '0' || *step == '1')) expected = *step++ == '0' ? '~' : '/';
      if (bytes[index] != expected) return false;
    }
  }
  return !*step || *step == '/';
}

static const char *child_of(const char *at, const char *step) {
  bool is_object = *at == '{';
  if (!is_object && (*at != '[' || skip_digits(step) != step + strcspn(step, "/"))) return NULL;
  unsigned long wanted = strtoul(step, NULL, 10);
  for (unsigned long index = 0; *at != '}' && *at != ']'; index++) {
    at = skip_space(at + 1);
    if (*at == '}' || *at == ']') break;
    const char *value = is_object ? skip_key(at) : at;
    if (is_object ? key_is(at, step) : index == wanted) return value;
    at = skip_space(skip_value(value, MESSAGE_DEPTH));
  }
  return NULL;
}

const char *sy_json_find(const char *json, const char *pointer) {
  const char *at = skip_space(json);
  for (; at && *pointer; pointer += 1 + strcspn(pointer + 1, "/")) at = child_of(at, pointer + 1);
  return at;
}

long sy_json_number(const char *json, const char *pointer) {
  const char *value = sy_json_find(json, pointer);
  return value && skip_digits(value) ? strtol(value, NULL, 10) : -1;
}

sayso_status sy_json_copy(const char *value, char **out) {
  sy_text text = {0};
  sy_append(&text, value, (size_t)(skip_value(value, MESSAGE_DEPTH) - value));
  return sy_finish(&text, out);
}

sayso_status sy_json_read(const char *json, const char *pointer, char **out) {
  if (out) *out = NULL;
  if (!pointer || (*pointer && *pointer != '/')) {
    return sy_fail(SAYSO_E_INVALID_ARGUMENT, "A JSON Pointer is empty, or starts with a slash.");
  }
  const char *value = sy_json_find(json, pointer);
  if (!value) return sy_fail(SAYSO_E_NOT_FOUND, "The JSON has nothing at %s.", pointer);
  if (*value != '"') return sy_json_copy(value, out);
  sy_text text = {0};
  for (value++; *value != '"';) {
    char bytes[4];
    sy_append(&text, bytes, decode(&value, bytes));
  }
  return sy_finish(&text, out);
}

sayso_status sayso_json_get(const char *json, const char *pointer, char **value) {
  if (json && sy_json_is_valid(json)) return sy_json_read(json, pointer, value);
  if (value) *value = NULL;
  return json ? sy_fail(SAYSO_E_INVALID_ARGUMENT, "The text is not valid JSON.") : sy_missing("JSON");
}

void sy_put_string(sy_text *text, const char *string, const char *name) {
  if (!text->status && !string) text->status = sy_missing(name);
  if (text->status) return;
  sy_put(text, "\"");
  for (; *string; string++) {
    char escape[8];
    if ((unsigned char)*string >= ' ' && *string != '"' && *string != '\\') sy_append(text, string, 1);
    else sy_append(text, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*string));
  }
  sy_put(text, "\"");
}

void sy_put_json(sy_text *text, const char *json, const char *name) {
  if (text->status) return;
  if (!json) text->status = sy_missing(name);
  else if (!is_valid(json, CALLER_DEPTH)) {
    text->status = sy_fail(SAYSO_E_INVALID_ARGUMENT, "The %s must be valid JSON, at most %d deep.", name, CALLER_DEPTH);
  } else {
    size_t start = text->size;
    sy_put(text, json);
    /* A message is one line, and valid JSON has line ends only as white space. */
    for (size_t index = start; index < text->size; index++) {
      if (text->data[index] == '\n') text->data[index] = ' ';
    }
  }
}

static void put_key(sy_text *text, const char *key) {
  sy_put(text, ",");
  sy_put_string(text, key, "key");
  sy_put(text, ":");
}

void sy_string_member(sy_text *text, const char *key, const char *string) {
  put_key(text, key);
  sy_put_string(text, string, key);
}

void sy_json_member(sy_text *text, const char *key, const char *json) {
  put_key(text, key);
  sy_put_json(text, json, key);
}
