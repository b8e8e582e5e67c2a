/* Plays steps through the C binding. See players.ts. */
#include <sayso.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *cli;
static sayso_host *host;
static sayso_agent *agent;
static int handled;
/* What `get` has returned. It is freed at the end, and any other leak is the library's. */
static char **strings;
static size_t string_count;

/* NULL if nothing is there. */
static char *get(const char *json, const char *pointer) {
  if (!(strings = realloc(strings, (string_count + 1) * sizeof *strings))) exit(1);
  sayso_json_get(json, pointer, &strings[string_count]);
  return strings[string_count++];
}

static sayso_status handle(sayso_call *call, const char *args, void *tool) {
  const char *throws = get(tool, "/throws"), *returns = get(tool, "/returns");
  handled++;
  if (throws) return sayso_call_fail(call, throws);
  return returns ? sayso_call_return_text(call, returns) : sayso_call_return(call, args);
}

static sayso_status list_playlists(sayso_call *call, const char *args, void *tool) {
  (void)args;
  return sayso_call_return(call, get(tool, "/lists/playlist"));
}

static sayso_status register_tool(char *json) {
  static const sayso_parameter_callback choices[] = {{"playlist", list_playlists}, {NULL, NULL}};
  sayso_tool tool = {
      .struct_size = sizeof tool,
      .name = get(json, "/name"),
      .description = get(json, "/description"),
      .parameters_json = get(json, "/parameters"),
      .effect = strcmp(get(json, "/effect"), "read_only") == 0 ? SAYSO_READ_ONLY : SAYSO_STATE_CHANGING,
      .handler = handle,
      .user_data = json,
      .undo = get(json, "/undoable") ? handle : NULL,
      .choices = get(json, "/lists") ? choices : NULL,
  };
  return sayso_agent_register_tool(agent, &tool);
}

static sayso_status open_host(const char *options) {
  const char *command[] = {"node", cli, NULL};
  sayso_status status = sayso_host_open(command, get(options, "/host"), &host);
  return status ? status : sayso_agent_open(host, get(options, "/agent"), &agent);
}

/* `get` would unquote a request that is a string, so it is cut out of {"method":…,"request":…} as it stands. */
static sayso_status call_memory(char *call, char **out) {
  static const char key[] = "\"request\":";
  char *method = get(call, "/method"), *request = strstr(call, key);
  *strrchr(call, '}') = 0;
  return sayso_memory_call(host, method, request ? request + strlen(key) : NULL, out);
}

static sayso_status play(const char *action, char *with, const char *proposal, char **out) {
  const char *id = get(proposal, "/id"), *digest = get(proposal, "/digest");
  if (strcmp(action, "open") == 0) return open_host(with);
  if (strcmp(action, "close") == 0) return sayso_host_close(host);
  if (strcmp(action, "register") == 0) return register_tool(with);
  if (strcmp(action, "prepare") == 0) return sayso_agent_prepare(agent);
  if (strcmp(action, "memory") == 0) return call_memory(with, out);
  if (strcmp(action, "run") == 0) return sayso_agent_run(agent, with, out);
  if (strcmp(action, "plan") == 0) return sayso_agent_plan(agent, with, out);
  if (strcmp(action, "approve") == 0) return sayso_agent_confirm(agent, id, digest, 1, out);
  if (strcmp(action, "deny") == 0) return sayso_agent_confirm(agent, id, digest, 0, out);
  if (strcmp(action, "approveAltered") == 0) return sayso_agent_confirm(agent, id, "altered", 1, out);
  if (strcmp(action, "amend") == 0) return sayso_agent_amend(agent, id, digest, with, out);
  if (strcmp(action, "undo") == 0) return sayso_agent_undo(agent, out);
  if (strcmp(action, "reset") == 0) return sayso_agent_reset(agent);
  char quoted[256];
  snprintf(quoted, sizeof quoted, "\"%s\"", with);
  return sayso_agent_choose(agent, quoted, out);
}

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void print_failure(sayso_status status) {
  printf("\"fails\":\"%s\",\"message\":\"", sayso_status_name(status));
  for (const char *at = sayso_last_error(); *at; at++) {
    printf((unsigned char)*at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
  }
  printf("\"}\n");
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  cli = argv[1];
  const char *proposal = NULL;
  char *step = NULL;
  for (size_t size = 0; getline(&step, &size, stdin) > 0; fflush(stdout)) {
    char *action = get(step, "/do"), *with = get(step, "/with"), *outcome = NULL;
    handled = 0;
    double start = now_ms();
    sayso_status status = play(action, with, proposal, &outcome);
    printf("{\"ms\":%f,\"handled\":%d,", now_ms() - start, handled);
    if (status) print_failure(status);
    else printf("\"gives\":%s}\n", outcome ? outcome : "null");
    const char *next = get(outcome, "/proposal");
    if (next) proposal = next;
    sayso_string_free(outcome);
  }
  while (string_count) sayso_string_free(strings[--string_count]);
  free(strings);
  free(step);
  return 0;
}
