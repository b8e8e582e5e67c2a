// The header and the library work from C++, with a lambda for a callback. Its argument is the path of cli.js.
#include <sayso.h>

#include <string>

int main(int, char **argv) {
  const char *command[] = {"node", argv[1], nullptr};
  std::string seen;
  sayso_tool tool{};
  tool.struct_size = sizeof tool;
  tool.name = "ping";
  tool.description = "Check the connection.";
  tool.parameters_json = R"({"type": "object", "properties": {}})";
  tool.effect = SAYSO_READ_ONLY;
  tool.user_data = &seen;
  tool.handler = [](sayso_call *, const char *args, void *data) {
    *static_cast<std::string *>(data) = args;
    return SAYSO_OK;
  };

  sayso_host *host = nullptr;
  sayso_agent *agent = nullptr;
  bool failed = sayso_host_open(command, nullptr, &host) || sayso_agent_open(host, nullptr, &agent) ||
                sayso_agent_register_tool(agent, &tool) || sayso_agent_propose(agent, "ping", "{}", nullptr);
  sayso_host_close(host);
  return failed || seen != "{}";
}
