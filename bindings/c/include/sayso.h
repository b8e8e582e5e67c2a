/* Sayso's agent from C99 and C++, on POSIX. The engine and its rules run in `sayso serve`, and your handlers run here.
 *
 * - Text is UTF-8, and the library copies what it keeps.
 * - A call that can fail returns a status, and sayso_last_error() says why.
 * - A `char **` receives a string to free with sayso_string_free(), or NULL on failure. Pass NULL to ignore it.
 * - A host and its agents are for one thread at a time. Callbacks run on that thread, inside the call that needs them.
 */
#ifndef SAYSO_H
#define SAYSO_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum sayso_status {
  SAYSO_OK = 0,
  SAYSO_E_INVALID_ARGUMENT,
  SAYSO_E_INVALID_SCHEMA,
  SAYSO_E_LIMIT,
  SAYSO_E_BUSY,
  SAYSO_E_CLOSED,
  SAYSO_E_CONFIRMATION,
  SAYSO_E_LAPSED,
  SAYSO_E_DOWNLOAD,
  SAYSO_E_INTEGRITY,
  SAYSO_E_UNSUPPORTED_MODEL,
  SAYSO_E_STORAGE,
  SAYSO_E_RUNTIME,
  SAYSO_E_NO_MEMORY,
  SAYSO_E_NOT_FOUND /* From sayso_json_get() only. */
} sayso_status;

typedef struct sayso_host sayso_host;
typedef struct sayso_agent sayso_agent;
typedef struct sayso_call sayso_call;

/* The message of this thread's last failure. The next failure overwrites it. */
const char *sayso_last_error(void);
/* The code as TypeScript spells it, such as "confirmation". */
const char *sayso_status_name(sayso_status status);
void sayso_string_free(char *string);
/* The value at a JSON Pointer, such as "/proposal/id". A string comes as its text, and anything else as JSON. */
sayso_status sayso_json_get(const char *json, const char *pointer, char **value);

/* Starts `command`, a list that ends with NULL, with the argument "serve". NULL means `sayso` on PATH.
 * `options_json` is NULL, or the options of Host.open, such as {"folder": "…"}. */
sayso_status sayso_host_open(const char *const *command, const char *options_json, sayso_host **host);
/* Ends the process, and frees the host with its agents. Inside a callback it gives SAYSO_E_BUSY. */
sayso_status sayso_host_close(sayso_host *host);
/* A call of host.memory, such as "remember" with {"text": "…"}. `request_json` may be NULL. */
sayso_status sayso_memory_call(sayso_host *host, const char *method, const char *request_json, char **result_json);

/* `options_json` is NULL, or the options of host.agent, such as {"memory": true}. */
sayso_status sayso_agent_open(sayso_host *host, const char *options_json, sayso_agent **agent);
/* Frees the agent, even if its host has died. Inside a callback it gives SAYSO_E_BUSY. */
sayso_status sayso_agent_close(sayso_agent *agent);

/* One of a tool's functions. It fails by returning anything but SAYSO_OK, and must not throw or longjmp.
 * Its result is null unless it calls sayso_call_return(). `call` and `args_json` last until it returns. */
typedef sayso_status (*sayso_callback)(sayso_call *call, const char *args_json, void *user_data);

sayso_status sayso_call_return(sayso_call *call, const char *result_json);
sayso_status sayso_call_return_text(sayso_call *call, const char *text);
/* Makes the call fail with this message. Returns a status for the callback to return. */
sayso_status sayso_call_fail(sayso_call *call, const char *message);
/* As sayso_json_get(), on what came with the call: "/proposal" for a handler, "/result" for reply and undo. */
sayso_status sayso_call_get(const sayso_call *call, const char *pointer, char **value);

typedef enum sayso_effect { SAYSO_STATE_CHANGING = 0, SAYSO_CONFIRMATION_REQUIRED, SAYSO_READ_ONLY } sayso_effect;

/* Lists of these end with a NULL parameter. */
typedef struct sayso_parameter_callback {
  const char *parameter;
  sayso_callback callback;
} sayso_parameter_callback;

/* Zero it, then set `struct_size`. Later releases add fields only at the end. */
typedef struct sayso_tool {
  size_t struct_size; /* sizeof(sayso_tool) */
  const char *name;
  const char *description;
  const char *parameters_json; /* JSON Schema. */
  sayso_effect effect;
  sayso_callback handler;
  void *user_data; /* For each of the tool's callbacks. */

  /* The rest may be NULL. */
  const char *options_json;                 /* The tool's other data, such as {"title": "…", "timeoutMs": 500}. */
  const sayso_parameter_callback *choices;  /* Gets {"query": "…"}, and returns [{"value": …, "label": "…"}]. */
  const sayso_parameter_callback *defaults; /* Returns one choice, or nothing. */
  sayso_callback preview;                   /* Returns {"summary": "…"} or {"refuse": "…"}. */
  sayso_callback reply;                     /* Returns the text to show. */
  sayso_callback undo;                      /* Reverses one call of the handler. */
} sayso_tool;

/* Adds a tool, or replaces the one of that name. */
sayso_status sayso_agent_register_tool(sayso_agent *agent, const sayso_tool *tool);
sayso_status sayso_agent_remove_tool(sayso_agent *agent, const char *name);

sayso_status sayso_agent_run(sayso_agent *agent, const char *message, char **outcome_json);
/* Skips choosing: the message only fills that tool's arguments. */
sayso_status sayso_agent_run_tool(sayso_agent *agent, const char *message, const char *tool, char **outcome_json);
/* Any `approve` but 0 approves. A second decision, or a wrong id or digest, gives SAYSO_E_CONFIRMATION. */
sayso_status sayso_agent_confirm(sayso_agent *agent, const char *proposal_id, const char *digest, int approve,
                                 char **outcome_json);
sayso_status sayso_agent_amend(sayso_agent *agent, const char *proposal_id, const char *digest, const char *args_json,
                               char **outcome_json);
/* Answers the pending question with the value of one of its options. */
sayso_status sayso_agent_choose(sayso_agent *agent, const char *value_json, char **outcome_json);
/* Reverses the last request that changed anything, at once. Call it when the person asks. */
sayso_status sayso_agent_undo(sayso_agent *agent, char **outcome_json);
/* Starts a call that comes from outside. Its values are ungrounded. */
sayso_status sayso_agent_propose(sayso_agent *agent, const char *tool, const char *args_json, char **outcome_json);
/* What sayso_agent_run() would call. Runs no handler and changes nothing. */
sayso_status sayso_agent_plan(sayso_agent *agent, const char *message, char **plan_json);
sayso_status sayso_agent_prepare(sayso_agent *agent);
sayso_status sayso_agent_history(sayso_agent *agent, char **history_json);
sayso_status sayso_agent_reset(sayso_agent *agent);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
