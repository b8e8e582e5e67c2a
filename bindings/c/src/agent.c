/* An agent and its requests. */
#include <stdlib.h>

#include "internal.h"

sy_text sy_agent_params(const sayso_agent *agent) {
  sy_text params = {0};
  if (!agent) params.status = sy_missing("agent");
  sy_put(&params, "{\"agent\":");
  sy_put_number(&params, agent ? agent->id : 0);
  return params;
}

sayso_status sy_agent_request(sayso_agent *agent, const char *method, sy_text *params, char **result) {
  return sy_request(agent ? agent->host : NULL, "agent.", method, params, result);
}

static sayso_status bare_request(sayso_agent *agent, const char *method, char **result) {
  sy_text params = sy_agent_params(agent);
  return sy_agent_request(agent, method, &params, result);
}

sayso_status sayso_agent_open(sayso_host *host, const char *options_json, sayso_agent **opened) {
  if (!opened) return sy_missing("place for the agent");
  *opened = NULL;
  if (!host) return sy_missing("host");
  sayso_agent *agent = malloc(sizeof *agent);
  if (!agent) return sy_no_memory();
  sy_text params = {0};
  sy_put(&params, "{\"options\":");
  sy_put_json(&params, options_json ? options_json : "{}", "options");
  char *result;
  sayso_status status = sy_request(host, "agent.", "open", &params, &result);
  if (status) {
    free(agent);
    return status;
  }
  *agent = (sayso_agent){.host = host, .next = host->agents, .id = sy_json_number(result, "/agent")};
  free(result);
  *opened = host->agents = agent;
  return SAYSO_OK;
}

void sy_agent_free(sayso_agent *agent) {
  sayso_agent **link = &agent->host->agents;
  while (*link != agent) link = &(*link)->next;
  *link = agent->next;
  free(agent->functions);
  free(agent);
}

sayso_status sayso_agent_close(sayso_agent *agent) {
  if (!agent) return SAYSO_OK;
  if (agent->host->waiting) return sy_fail(SAYSO_E_BUSY, "An agent cannot be closed inside a callback.");
  /* If the host has gone, so has the agent. */
  bare_request(agent, "close", NULL);
  sy_agent_free(agent);
  return SAYSO_OK;
}

static sy_text message_params(const sayso_agent *agent, const char *message) {
  sy_text params = sy_agent_params(agent);
  sy_string_member(&params, "message", message);
  return params;
}

static sy_text proposal_params(const sayso_agent *agent, const char *proposal_id, const char *digest) {
  sy_text params = sy_agent_params(agent);
  sy_string_member(&params, "proposalId", proposal_id);
  sy_string_member(&params, "digest", digest);
  return params;
}

sayso_status sayso_agent_run(sayso_agent *agent, const char *message, char **outcome_json) {
  return sayso_agent_run_tool(agent, message, NULL, outcome_json);
}

sayso_status sayso_agent_run_tool(sayso_agent *agent, const char *message, const char *tool, char **outcome_json) {
  sy_text params = message_params(agent, message);
  if (tool) sy_string_member(&params, "tool", tool);
  return sy_agent_request(agent, "run", &params, outcome_json);
}

sayso_status sayso_agent_plan(sayso_agent *agent, const char *message, char **plan_json) {
  sy_text params = message_params(agent, message);
  return sy_agent_request(agent, "plan", &params, plan_json);
}

sayso_status sayso_agent_confirm(sayso_agent *agent, const char *proposal_id, const char *digest, int approve,
                                 char **outcome_json) {
  sy_text params = proposal_params(agent, proposal_id, digest);
  sy_json_member(&params, "approve", approve ? "true" : "false");
  return sy_agent_request(agent, "confirm", &params, outcome_json);
}

sayso_status sayso_agent_amend(sayso_agent *agent, const char *proposal_id, const char *digest, const char *args_json,
                               char **outcome_json) {
  sy_text params = proposal_params(agent, proposal_id, digest);
  sy_json_member(&params, "args", args_json);
  return sy_agent_request(agent, "amend", &params, outcome_json);
}

sayso_status sayso_agent_choose(sayso_agent *agent, const char *value_json, char **outcome_json) {
  sy_text params = sy_agent_params(agent);
  sy_json_member(&params, "value", value_json);
  return sy_agent_request(agent, "choose", &params, outcome_json);
}

sayso_status sayso_agent_propose(sayso_agent *agent, const char *tool, const char *args_json, char **outcome_json) {
  sy_text params = sy_agent_params(agent);
  sy_string_member(&params, "tool", tool);
  sy_json_member(&params, "args", args_json);
  return sy_agent_request(agent, "propose", &params, outcome_json);
}

sayso_status sayso_agent_undo(sayso_agent *agent, char **outcome_json) {
  return bare_request(agent, "undo", outcome_json);
}

sayso_status sayso_agent_prepare(sayso_agent *agent) { return bare_request(agent, "prepare", NULL); }

sayso_status sayso_agent_history(sayso_agent *agent, char **history_json) {
  return bare_request(agent, "history", history_json);
}

sayso_status sayso_agent_reset(sayso_agent *agent) { return bare_request(agent, "reset", NULL); }
