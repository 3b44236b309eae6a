// Usage: mcp_client.mjs WINNABLE CALLS_AS_JSON. Prints the tools' names, then each call's result.
import process from "node:process";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, calls] = process.argv.slice(2);
const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"] }));
print((await client.listTools()).tools.map((tool) => tool.name));
for (const call of JSON.parse(calls)) {
  print(await client.callTool(call));
}
await client.close();
