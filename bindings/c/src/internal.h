#ifndef SAYSO_INTERNAL_H
#define SAYSO_INTERNAL_H

#include <stdbool.h>
#include <sys/types.h>

#include "sayso.h"

#define SY_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))
#define SY_ERROR_SIZE 2048

/* text.c */

/* Sets the message of sayso_last_error(), and returns `status`. */
sayso_status sy_fail(sayso_status status, const char *format, ...) SY_PRINTF(2);
sayso_status sy_missing(const char *name);
sayso_status sy_no_memory(void);
sayso_status sy_status_named(const char *name);

/* A growing string. After its first failure it takes no more, so only the last step needs a check. */
typedef struct sy_text {
  char *data;
  size_t size, capacity;
  sayso_status status;
} sy_text;

void sy_append(sy_text *text, const char *bytes, size_t count);
void sy_put(sy_text *text, const char *string);
void sy_put_number(sy_text *text, long number);
/* Hands the string over if `out` wants it and nothing failed. Otherwise frees it. */
sayso_status sy_finish(sy_text *text, char **out);

/* json.c. `name` is what an error calls the argument. */

void sy_put_string(sy_text *text, const char *string, const char *name);
void sy_put_json(sy_text *text, const char *json, const char *name);
/* `,"key":` and the value. */
void sy_string_member(sy_text *text, const char *key, const char *string);
void sy_json_member(sy_text *text, const char *key, const char *json);

bool sy_json_is_valid(const char *json);
/* These take valid JSON, which other text may follow. */
const char *sy_json_find(const char *json, const char *pointer);
long sy_json_number(const char *json, const char *pointer);
sayso_status sy_json_copy(const char *value, char **out);
sayso_status sy_json_read(const char *json, const char *pointer, char **out);

/* process.c */

typedef struct sy_process {
  pid_t pid; /* 0 once it has been stopped. */
  int input, output;
  sy_text unread;
  size_t searched; /* How much of `unread` is known to hold no line end. */
  char ending[32]; /* Such as "signal 9". */
} sy_process;

/* Returns 0 or an errno. */
int sy_process_start(sy_process *process, const char *const *command);
void sy_process_stop(sy_process *process, int patience_ms);
/* These return NULL, or what the process did wrong. A negative timeout waits for ever. */
const char *sy_process_write(sy_process *process, const char *bytes, size_t count);
const char *sy_process_read_line(sy_process *process, int timeout_ms, char **line);

/* host.c */

/* A request that waits. A callback may make another, so they form a stack. */
typedef struct sy_waiter {
  long id;
  char *answer;
  struct sy_waiter *outer;
} sy_waiter;

struct sayso_host {
  sy_process process;
  long last_id;
  bool greeted;
  sy_waiter *waiting;
  sayso_agent *agents;
  char end[SY_ERROR_SIZE]; /* Why the process is gone. */
};

/* `params` is an object without its closing brace, and is freed. */
sayso_status sy_request(sayso_host *host, const char *group, const char *method, sy_text *params, char **result);

/* agent.c */

typedef struct sy_function {
  sayso_callback callback;
  void *user_data;
} sy_function;

struct sayso_agent {
  sayso_host *host;
  sayso_agent *next;
  long id;
  sy_function *functions; /* The host calls them by index. */
  size_t function_count;
};

sy_text sy_agent_params(const sayso_agent *agent);
sayso_status sy_agent_request(sayso_agent *agent, const char *method, sy_text *params, char **result);
void sy_agent_free(sayso_agent *agent);

/* tools.c. Runs the callback that `request` names, and adds its "result" or "error" to `answer`. */

void sy_call_back(sayso_host *host, const char *request, sy_text *answer);

#endif
