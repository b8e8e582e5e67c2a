/* Registering tools, and running their callbacks. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

struct sayso_call {
  const char *params;
  sy_text answer; /* JSON: the result, or the message of a failure. */
  bool failed;
};

/* The same function with the same data keeps its number, so registering again takes no more room. */
static void put_function(sy_text *params, sayso_agent *agent, sayso_callback callback, void *user_data) {
  if (!params->status && !callback) params->status = sy_missing("tool's handler, or a parameter's callback,");
  if (params->status) return;
  size_t index = 0;
  for (; index < agent->function_count; index++) {
    if (agent->functions[index].callback == callback && agent->functions[index].user_data == user_data) break;
  }
  if (index == agent->function_count) {
    sy_function *grown = realloc(agent->functions, (index + 1) * sizeof *grown);
    if (!grown) {
      params->status = sy_no_memory();
      return;
    }
    agent->functions = grown;
    agent->functions[agent->function_count++] = (sy_function){callback, user_data};
  }
  sy_put_number(params, (long)index);
}

static void put_optional(sy_text *params, const char *key, sayso_agent *agent, sayso_callback callback, void *data) {
  if (!callback) return;
  sy_put(params, key);
  put_function(params, agent, callback, data);
}

static void put_by_parameter(sy_text *params, const char *key, sayso_agent *agent,
                             const sayso_parameter_callback *list, void *user_data) {
  if (!list || !list->parameter) return;
  sy_put(params, key);
  for (const sayso_parameter_callback *each = list; each->parameter; each++) {
    sy_put(params, each == list ? "{" : ",");
    sy_put_string(params, each->parameter, "parameter");
    sy_put(params, ":");
    put_function(params, agent, each->callback, user_data);
  }
  sy_put(params, "}");
}

/* A program may have been built with an older header, which is shorter, or a newer one whose additions it left zero. */
static sayso_status copy_tool(const sayso_tool *given, sayso_tool *tool) {
  if (!given) return sy_missing("tool");
  size_t size = given->struct_size;
  if (size < offsetof(sayso_tool, options_json) || size % sizeof(void *) != 0 || size > 4096) {
    return sy_fail(SAYSO_E_INVALID_ARGUMENT, "Set the tool's struct_size to sizeof(sayso_tool).");
  }
  for (size_t index = sizeof *tool; index < size; index++) {
    if (((const char *)given)[index]) {
      return sy_fail(SAYSO_E_INVALID_ARGUMENT, "The tool uses a field from a newer release of this library.");
    }
  }
  memcpy(tool, given, size < sizeof *tool ? size : sizeof *tool);
  return SAYSO_OK;
}

sayso_status sayso_agent_register_tool(sayso_agent *agent, const sayso_tool *given) {
  static const char *const EFFECTS[] = {"state_changing", "confirmation_required", "read_only"};
  sayso_tool tool = {0};
  sayso_status status = copy_tool(given, &tool);
  if (status) return status;
  sy_text params = sy_agent_params(agent);
  sy_put(&params, ",\"tool\":{\"name\":");
  sy_put_string(&params, tool.name, "name");
  sy_string_member(&params, "description", tool.description);
  sy_json_member(&params, "parameters", tool.parameters_json);
  sy_string_member(&params, "effect", (unsigned)tool.effect <= SAYSO_READ_ONLY ? EFFECTS[tool.effect] : "unknown");
  sy_put(&params, "}");
  if (tool.options_json) sy_json_member(&params, "options", tool.options_json);
  sy_put(&params, ",\"functions\":{\"handler\":");
  put_function(&params, agent, tool.handler, tool.user_data);
  put_optional(&params, ",\"preview\":", agent, tool.preview, tool.user_data);
  put_optional(&params, ",\"reply\":", agent, tool.reply, tool.user_data);
  put_optional(&params, ",\"undo\":", agent, tool.undo, tool.user_data);
  put_by_parameter(&params, ",\"choices\":", agent, tool.choices, tool.user_data);
  put_by_parameter(&params, ",\"defaults\":", agent, tool.defaults, tool.user_data);
  sy_put(&params, "}");
  return sy_agent_request(agent, "registerTool", &params, NULL);
}

sayso_status sayso_agent_remove_tool(sayso_agent *agent, const char *name) {
  sy_text params = sy_agent_params(agent);
  sy_string_member(&params, "name", name);
  return sy_agent_request(agent, "removeTool", &params, NULL);
}

sayso_status sayso_call_fail(sayso_call *call, const char *message) {
  if (!call) return sy_missing("call");
  sy_finish(&call->answer, NULL);
  sy_put_string(&call->answer, message ? message : "The tool reported an error.", "message");
  call->failed = true;
  return SAYSO_E_RUNTIME;
}

/* A result that cannot be sent fails the call, even if the callback ignores the status. */
static sayso_status set_result(sayso_call *call, const char *value,
                               void (*put)(sy_text *, const char *, const char *)) {
  if (!call) return sy_missing("call");
  sy_finish(&call->answer, NULL);
  call->failed = false;
  put(&call->answer, value, "callback's result");
  sayso_status status = call->answer.status;
  if (status) sayso_call_fail(call, sayso_last_error());
  return status;
}

sayso_status sayso_call_return(sayso_call *call, const char *json) { return set_result(call, json, sy_put_json); }

sayso_status sayso_call_return_text(sayso_call *call, const char *text) {
  return set_result(call, text, sy_put_string);
}

sayso_status sayso_call_get(const sayso_call *call, const char *pointer, char **value) {
  return call ? sy_json_read(call->params, pointer, value) : sayso_json_get(NULL, pointer, value);
}

static sayso_status run_callback(sayso_host *host, sayso_call *call) {
  if (!call->params) return SAYSO_E_INVALID_ARGUMENT;
  long id = sy_json_number(call->params, "/agent"), number = sy_json_number(call->params, "/function");
  sayso_agent *agent = host->agents;
  while (agent && agent->id != id) agent = agent->next;
  if (!agent || (size_t)number >= agent->function_count) return sayso_call_fail(call, "The tool has been removed.");
  char *args;
  sayso_status status = sy_json_read(call->params, "/args", &args);
  if (!status) status = agent->functions[number].callback(call, args, agent->functions[number].user_data);
  free(args);
  return status;
}

void sy_call_back(sayso_host *host, const char *request, sy_text *answer) {
  sayso_call call = {.params = sy_json_find(request, "/params")};
  if (run_callback(host, &call) && !call.failed) sayso_call_fail(&call, NULL);
  if (call.answer.status) answer->status = call.answer.status;
  sy_put(answer, call.failed ? ",\"error\":{\"code\":-32000,\"message\":" : ",\"result\":");
  sy_put(answer, call.answer.data ? call.answer.data : "null");
  if (call.failed) sy_put(answer, "}");
  sy_finish(&call.answer, NULL);
}
