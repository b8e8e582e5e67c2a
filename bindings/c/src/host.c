/* The host, and JSON-RPC with it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define PROTOCOL "1"
#define HANDSHAKE_MS 30000
#define EXIT_MS 5000
/* How long a host that has broken off may take to end by itself, so that its exit status can be named. */
#define BROKEN_MS 1000
#define NEEDS "Sayso needs Node 20.19 or later, and `sayso` on PATH or a command that names its cli.js."

static void break_off(sayso_host *host, const char *fault) {
  if (!fault) return;
  sy_process_stop(&host->process, BROKEN_MS);
  snprintf(host->end, sizeof host->end, "Sayso's host %s, and ended with %s. %s", fault, host->process.ending,
           host->greeted ? "Open a new host." : NEEDS);
}

static sy_text begin_message(long id) {
  sy_text message = {0};
  sy_put(&message, "{\"jsonrpc\":\"2.0\",\"id\":");
  sy_put_number(&message, id);
  return message;
}

static sayso_status send_message(sayso_host *host, sy_text *message) {
  sy_put(message, "}\n");
  if (!message->status && host->process.pid) {
    break_off(host, sy_process_write(&host->process, message->data, message->size));
  }
  return sy_finish(message, NULL);
}

/* Runs a callback, or gives an answer to whoever waits for it. Notifications need nothing. */
static void take_message(sayso_host *host) {
  char *line = NULL;
  const char *fault = sy_process_read_line(&host->process, host->greeted ? -1 : HANDSHAKE_MS, &line);
  if (!fault && !sy_json_is_valid(line)) fault = "wrote something that is not JSON-RPC";
  long id = fault ? -1 : sy_json_number(line, "/id");
  if (!fault && !sy_json_find(line, "/method")) {
    sy_waiter *waiter = host->waiting;
    while (waiter && (waiter->id != id || waiter->answer)) waiter = waiter->outer;
    if (waiter) {
      waiter->answer = line;
      return;
    }
    fault = "answered a request that was never made";
  } else if (id >= 0) {
    sy_text answer = begin_message(id);
    sy_call_back(host, line, &answer);
    if (send_message(host, &answer)) fault = "could not be answered, for lack of memory";
  }
  free(line);
  break_off(host, fault);
}

static sayso_status read_answer(const char *answer, char **result) {
  const char *value = sy_json_find(answer, "/result");
  if (value) return result ? sy_json_copy(value, result) : SAYSO_OK;
  char *code, *message;
  sy_json_read(answer, "/error/data/code", &code);
  sy_json_read(answer, "/error/message", &message);
  sayso_status status = sy_fail(sy_status_named(code), "%s", message ? message : "The host gave no reason.");
  free(code);
  free(message);
  return status;
}

sayso_status sy_request(sayso_host *host, const char *group, const char *method, sy_text *params, char **result) {
  if (result) *result = NULL;
  if (params->status) return sy_finish(params, NULL);
  sy_waiter waiter = {++host->last_id, NULL, host->waiting};
  sy_text name = {0}, request = begin_message(waiter.id);
  sy_put(&name, group);
  sy_put(&name, method);
  if (name.status) request.status = name.status;
  sy_string_member(&request, "method", name.data);
  sy_put(&request, ",\"params\":");
  sy_append(&request, params->data, params->size);
  sy_put(&request, "}");
  sy_finish(&name, NULL);
  sy_finish(params, NULL);
  sayso_status status = send_message(host, &request);
  if (status) return status;

  host->waiting = &waiter;
  while (!waiter.answer && host->process.pid) take_message(host);
  host->waiting = waiter.outer;
  if (!waiter.answer) return sy_fail(SAYSO_E_RUNTIME, "%s", host->end);
  status = read_answer(waiter.answer, result);
  free(waiter.answer);
  return status;
}

sayso_status sayso_host_open(const char *const *command, const char *options_json, sayso_host **opened) {
  static const char *const ON_PATH[] = {"sayso", NULL};
  if (!opened) return sy_missing("place for the host");
  *opened = NULL;
  if (!command) command = ON_PATH;
  if (!command[0]) return sy_missing("command's first word");
  sy_text params = {0};
  sy_put(&params, "{\"protocol\":" PROTOCOL);
  if (options_json) sy_json_member(&params, "options", options_json);
  sayso_host *host = params.status ? NULL : calloc(1, sizeof *host);
  if (!host && !params.status) params.status = sy_no_memory();
  if (!host) return sy_finish(&params, NULL);

  int error = sy_process_start(&host->process, command);
  if (error) params.status = sy_fail(SAYSO_E_RUNTIME, "Could not start '%s': %s. " NEEDS, command[0], strerror(error));
  sayso_status status = sy_request(host, "", "initialize", &params, NULL);
  if (status) {
    sayso_host_close(host);
    return status;
  }
  host->greeted = true;
  *opened = host;
  return SAYSO_OK;
}

sayso_status sayso_host_close(sayso_host *host) {
  if (!host) return SAYSO_OK;
  if (host->waiting) return sy_fail(SAYSO_E_BUSY, "A host cannot be closed inside a callback.");
  sy_process_stop(&host->process, EXIT_MS);
  while (host->agents) sy_agent_free(host->agents);
  free(host);
  return SAYSO_OK;
}

sayso_status sayso_memory_call(sayso_host *host, const char *method, const char *request_json, char **result_json) {
  sy_text params = {0};
  if (!host || !method) params.status = sy_missing(host ? "method" : "host");
  sy_put(&params, request_json ? "{\"request\":" : "{");
  if (request_json) sy_put_json(&params, request_json, "request");
  return sy_request(host, "memory.", method, &params, result_json);
}
