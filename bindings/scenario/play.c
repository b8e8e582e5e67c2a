/* Plays the scenario through the C binding. See players.ts. */
#include <sayso.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int handled;
/* What `get` has returned. It is freed at the end, and any other leak is the library's. */
static char **strings;
static size_t string_count;

static void must(sayso_status status) {
  if (!status) return;
  fprintf(stderr, "%s\n", sayso_last_error());
  exit(1);
}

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

static void register_tools(sayso_agent *agent, const char *scenario) {
  static const sayso_parameter_callback choices[] = {{"playlist", list_playlists}, {NULL, NULL}};
  for (int index = 0;; index++) {
    char pointer[32];
    snprintf(pointer, sizeof pointer, "/tools/%d", index);
    char *json = get(scenario, pointer);
    if (!json) return;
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
    must(sayso_agent_register_tool(agent, &tool));
  }
}

static sayso_status play(sayso_agent *agent, const char *step, const char *proposal, char **out) {
  const char *action = get(step, "/do"), *with = get(step, "/with");
  const char *id = get(proposal, "/id"), *digest = get(proposal, "/digest");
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
  if (argc != 3) return 2;
  const char *command[] = {"node", argv[1], NULL}, *proposal = NULL;
  sayso_host *host;
  sayso_agent *agent;
  must(sayso_host_open(command, NULL, &host));
  must(sayso_agent_open(host, get(argv[2], "/agent"), &agent));
  register_tools(agent, argv[2]);

  for (char step[8192]; fgets(step, sizeof step, stdin); fflush(stdout)) {
    char *outcome = NULL;
    handled = 0;
    double start = now_ms();
    sayso_status status = play(agent, step, proposal, &outcome);
    printf("{\"ms\":%f,\"handled\":%d,", now_ms() - start, handled);
    if (status) print_failure(status);
    else printf("\"gives\":%s}\n", outcome ? outcome : "null");
    const char *next = get(outcome, "/proposal");
    if (next) proposal = next;
    sayso_string_free(outcome);
  }
  while (string_count) sayso_string_free(strings[--string_count]);
  free(strings);
  must(sayso_host_close(host));
  return 0;
}
