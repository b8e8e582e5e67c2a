/* What is particular to C. bindings/scenario covers the outcomes. Its arguments are cli.js and an empty folder. */
#include <errno.h>
#include <sayso.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == SAYSO_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(sayso_last_error(), words))
#define GREETING "echo '{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}'"

static const char *cli;
static sayso_host *host;
static sayso_agent *agent;

static void check(int passed, const char *condition, int line) {
  if (passed) return;
  fprintf(stderr, "Line %d: %s\nLast error: %s\n", line, condition, sayso_last_error());
  exit(1);
}

static int holds(const char *json, const char *pointer, const char *expected) {
  char *value;
  int same = sayso_json_get(json, pointer, &value) == SAYSO_OK && strcmp(value, expected) == 0;
  if (!same) fprintf(stderr, "%s is %.200s\n", pointer, value ? value : "missing");
  sayso_string_free(value);
  return same;
}

static int has_no_child(void) { return waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD; }

static sayso_status open_script(const char *script) {
  const char *command[] = {"sh", "-c", script, cli, NULL};
  return sayso_host_open(command, NULL, &host);
}

static sayso_tool timer(sayso_callback handler, void *user_data) {
  return (sayso_tool){
      .struct_size = sizeof(sayso_tool),
      .name = "set_timer",
      .description = "Start a countdown timer.",
      .parameters_json = "{\"properties\": {\n\"minutes\": {\"type\": \"integer\"}},\n\"required\": [\"minutes\"]}",
      .handler = handler,
      .user_data = user_data,
  };
}

static sayso_status approve(char *proposed, char **outcome) {
  char *id, *digest;
  OK(sayso_json_get(proposed, "/proposal/id", &id));
  OK(sayso_json_get(proposed, "/proposal/digest", &digest));
  sayso_status status = sayso_agent_confirm(agent, id, digest, 1, outcome);
  if (!status) FAILS(sayso_agent_confirm(agent, id, digest, 1, NULL), SAYSO_E_CONFIRMATION, "already been decided");
  sayso_string_free(id);
  sayso_string_free(digest);
  sayso_string_free(proposed);
  return status;
}

static sayso_status call_tool(sayso_tool tool, char **outcome) {
  char *proposed;
  OK(sayso_agent_register_tool(agent, &tool));
  OK(sayso_agent_propose(agent, tool.name, "{\"minutes\": 18}", &proposed));
  return approve(proposed, outcome);
}

static void expect_outcome(sayso_tool tool, const char *pointer, const char *expected) {
  char *outcome;
  OK(call_tool(tool, &outcome));
  CHECK(holds(outcome, pointer, expected));
  sayso_string_free(outcome);
}

#define CALLBACK(name, body)                                                 \
  static sayso_status name(sayso_call *call, const char *args, void *data) { \
    (void)call, (void)args, (void)data;                                      \
    return body;                                                             \
  }

CALLBACK(return_text, sayso_call_return_text(call, data))
CALLBACK(return_broken_json, (sayso_call_return(call, "{\"a\": 1"), SAYSO_OK))
CALLBACK(fail_silently, SAYSO_E_STORAGE)
CALLBACK(preview, sayso_call_return(call, "{\"summary\": \"Ring soon\"}"))
CALLBACK(usual, sayso_call_return(call, "{\"value\": 7, \"label\": \"the usual\"}"))
CALLBACK(kill_host, (kill(*(pid_t *)data, SIGKILL), SAYSO_OK))

static sayso_status reply(sayso_call *call, const char *args, void *data) {
  char *result;
  CHECK(holds(args, "/minutes", "7") && data);
  OK(sayso_call_get(call, "/result", &result));
  sayso_status status = sayso_call_return_text(call, result);
  sayso_string_free(result);
  return status;
}

/* It outlasts its timeout, so the outer request's answer arrives while an inner one waits. */
static sayso_status call_the_host(sayso_call *call, const char *args, void *data) {
  (void)call, (void)args, (void)data;
  FAILS(sayso_host_close(host), SAYSO_E_BUSY, "inside a callback");
  FAILS(sayso_agent_close(agent), SAYSO_E_BUSY, "inside a callback");
  sleep(1);
  return sayso_memory_call(host, "remember", "{\"text\": \"Чай в шкафу\"}", NULL);
}

static void test_json(void) {
  const char *json =
      " {\"a/b\": [0, {\"~\": \"\\u00e9\\u20ac\\ud83d\\udd11\\n\\\"\\u0000\\ud800\"}, []], \"\": -1.5e+3} ";
  CHECK(holds(json, "/a~1b/1/~0", "é€🔑\n\"\xef\xbf\xbd\xef\xbf\xbd") && holds(json, "/", "-1.5e+3"));
  const char *absent[] = {"/a", "/a~1b/3", "/a~1b/x", "/a~1b/", "/a~1b/2/0", "//x", "/a~"};
  for (size_t index = 0; index < sizeof absent / sizeof *absent; index++) {
    FAILS(sayso_json_get(json, absent[index], NULL), SAYSO_E_NOT_FOUND, absent[index]);
  }
  for (size_t length = 0; length < strlen(json) - 1; length++) {
    char *cut = strndup(json, length);
    FAILS(sayso_json_get(cut, "", NULL), SAYSO_E_INVALID_ARGUMENT, "not valid JSON");
    free(cut);
  }
  const char *malformed[] = {"01", "1.", "[1,]", "{a:1}", "\"\\x\"", "\"\n\"", "1 2", "[}", "nul"};
  for (size_t index = 0; index < sizeof malformed / sizeof *malformed; index++) {
    FAILS(sayso_json_get(malformed[index], "", NULL), SAYSO_E_INVALID_ARGUMENT, "not valid JSON");
  }
  static char deep[1000000];
  memset(deep, '[', sizeof deep - 1);
  FAILS(sayso_json_get(deep, "", NULL), SAYSO_E_INVALID_ARGUMENT, "not valid JSON");
}

static void test_callbacks(void) {
  static char large[600000];
  memset(large, 'x', sizeof large - 1);
  expect_outcome(timer(return_text, large), "/calls/0/result", large);
  expect_outcome(timer(return_text, "\"\\\n\x01"), "/calls/0/result", "\"\\\n\x01");
  expect_outcome(timer(return_text, "caf\xe9"), "/calls/0/error", "The text is not valid UTF-8.");
  expect_outcome(timer(return_broken_json, NULL), "/code", "tool_failed");
  expect_outcome(timer(fail_silently, NULL), "/calls/0/error", "The tool reported an error.");

  char *outcome;
  sayso_tool tool = timer(call_the_host, NULL);
  tool.options_json = "{\"timeoutMs\": 200}";
  expect_outcome(tool, "/code", "tool_failed");
  OK(sayso_memory_call(host, "find", NULL, &outcome));
  CHECK(holds(outcome, "/nodes/0/text", "Чай в шкафу"));
  sayso_string_free(outcome);

  const sayso_parameter_callback defaults[] = {{"minutes", usual}, {NULL, NULL}};
  tool = timer(return_text, "Ticking.");
  tool.defaults = defaults;
  tool.preview = preview;
  tool.reply = reply;
  OK(sayso_agent_register_tool(agent, &tool));
  OK(sayso_agent_reset(agent));
  OK(sayso_agent_run_tool(agent, "Start a timer.", "set_timer", &outcome));
  CHECK(holds(outcome, "/proposal/summary", "Ring soon"));
  OK(approve(outcome, &outcome));
  CHECK(holds(outcome, "/text", "Ticking."));
  sayso_string_free(outcome);
  OK(sayso_agent_history(agent, &outcome));
  CHECK(holds(outcome, "/version", "1"));
  sayso_string_free(outcome);

  OK(sayso_agent_propose(agent, "set_timer", "{\"minutes\": 1}", &outcome));
  OK(sayso_agent_remove_tool(agent, "set_timer"));
  CHECK(approve(outcome, NULL) == SAYSO_E_LAPSED);
}

static void test_bad_input(void) {
  char *outcome = "unset";
  FAILS(sayso_agent_run(NULL, "Hello", &outcome), SAYSO_E_INVALID_ARGUMENT, "agent must not be NULL");
  CHECK(!outcome);
  FAILS(sayso_agent_run(agent, NULL, NULL), SAYSO_E_INVALID_ARGUMENT, "message must not be NULL");
  FAILS(sayso_agent_run(agent, "caf\xe9", NULL), SAYSO_E_INVALID_ARGUMENT, "UTF-8");
  FAILS(sayso_agent_choose(agent, "1, \"agent\": 2", NULL), SAYSO_E_INVALID_ARGUMENT, "valid JSON");
  FAILS(sayso_memory_call(host, "guess", NULL, NULL), SAYSO_E_INVALID_ARGUMENT, "no method");
  sayso_tool tool = timer(NULL, NULL);
  FAILS(sayso_agent_register_tool(agent, &tool), SAYSO_E_INVALID_ARGUMENT, "handler");
  tool = timer(fail_silently, NULL);
  tool.parameters_json = "{\"type\": \"thing\"}";
  CHECK(sayso_agent_register_tool(agent, &tool) == SAYSO_E_INVALID_SCHEMA);
}

static void test_struct_size(void) {
  struct {
    sayso_tool tool;
    void *added;
  } newer = {timer(fail_silently, NULL), NULL};
  newer.tool.struct_size = sizeof newer;
  OK(sayso_agent_register_tool(agent, &newer.tool));
  newer.added = &newer;
  FAILS(sayso_agent_register_tool(agent, &newer.tool), SAYSO_E_INVALID_ARGUMENT, "newer release");
  newer.tool.struct_size = offsetof(sayso_tool, options_json);
  newer.tool.options_json = "never read";
  OK(sayso_agent_register_tool(agent, &newer.tool));
  newer.tool.struct_size = 0;
  FAILS(sayso_agent_register_tool(agent, &newer.tool), SAYSO_E_INVALID_ARGUMENT, "struct_size");
}

static void test_hosts_that_fail(void) {
  const char *absent[] = {"./no-such-node", NULL};
  FAILS(sayso_host_open(absent, NULL, &host), SAYSO_E_RUNTIME, "needs Node");
  FAILS(open_script("PATH=. /usr/bin/env node 2>/dev/null"), SAYSO_E_RUNTIME, "exit status 127. Sayso needs Node");
  FAILS(open_script("echo hello; sleep 60"), SAYSO_E_RUNTIME, "not JSON-RPC");
  CHECK(!host && has_no_child());

  OK(open_script("read line; exec <&-; " GREETING "; sleep 60"));
  FAILS(sayso_agent_open(host, NULL, &agent), SAYSO_E_RUNTIME, "closed its input");
  CHECK(has_no_child());
  OK(sayso_host_close(host));
  OK(open_script("read line; " GREETING "; exec >&-; sleep 60"));
  FAILS(sayso_agent_open(host, NULL, &agent), SAYSO_E_RUNTIME, "closed its output");
  CHECK(has_no_child());
  OK(sayso_host_close(host));
}

static void test_killed_host(void) {
  OK(open_script("echo $$ > pid; exec node \"$0\" serve"));
  OK(sayso_agent_open(host, NULL, &agent));
  pid_t pid = 0;
  FILE *file = fopen("pid", "r");
  CHECK(file && fscanf(file, "%d", &pid) == 1 && pid > 1 && fclose(file) == 0);
  FAILS(call_tool(timer(kill_host, &pid), NULL), SAYSO_E_RUNTIME, "ended with signal 9");
  FAILS(sayso_agent_prepare(agent), SAYSO_E_RUNTIME, "ended with signal 9");
  CHECK(has_no_child());
  OK(sayso_agent_close(agent));
  OK(sayso_host_close(host));
}

int main(int argc, char **argv) {
  CHECK(argc == 3 && chdir(argv[2]) == 0);
  cli = argv[1];
  test_json();

  const char *command[] = {"node", cli, NULL};
  OK(sayso_host_open(command, "{\"folder\": \".\", \"embedder\": \".\"}", &host));
  OK(sayso_agent_open(host, NULL, &agent));
  test_callbacks();
  test_bad_input();
  test_struct_size();
  OK(sayso_host_close(host));
  CHECK(has_no_child());

  test_hosts_that_fail();
  test_killed_host();
  return 0;
}
