/** An editor's side of the protocol, over the standard input and output of a real `tepui lsp`. The benchmark uses it too. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

export class Client {
  /** The latest of each file, by URI. */
  published = new Map();
  /** All that the server logged, or wrote to standard error. */
  complaints = [];
  registrations = [];
  versions = new Map();
  waiting = new Set();

  constructor(commandPath, folder) {
    this.folder = folder;
    this.server = spawn(process.execPath, [commandPath, "lsp", "--stdio"]);
    this.exited = once(this.server, "exit");
    this.server.stderr.on("data", (data) => this.complaints.push(String(data)));
    const { stdout, stdin } = this.server;
    this.connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.connection.onNotification("window/logMessage", ({ message }) => void this.complaints.push(message));
    this.connection.onRequest("client/registerCapability", ({ registrations }) => {
      this.registrations.push(...registrations);
    });
    this.connection.onNotification("textDocument/publishDiagnostics", (params) => {
      this.published.set(params.uri, params);
      for (const wake of this.waiting) wake();
    });
    this.connection.listen();
  }

  /** A name with a scheme is a URI already. */
  uri(name) {
    return /^\w+:/.test(name) ? name : pathToFileURL(join(this.folder, name)).href;
  }

  async initialize(params = {}) {
    const rootUri = this.uri(".");
    const result = await this.connection.sendRequest("initialize", {
      processId: null,
      rootUri,
      capabilities: {},
      ...params,
    });
    await this.connection.sendNotification("initialized", {});
    return result;
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  open(name, text, languageId = "glsl") {
    this.versions.set(name, 1);
    return this.notify("textDocument/didOpen", { textDocument: { uri: this.uri(name), languageId, version: 1, text } });
  }

  /** Without a range, replaces the whole text. */
  change(name, text, range) {
    this.versions.set(name, this.versions.get(name) + 1);
    const textDocument = { uri: this.uri(name), version: this.versions.get(name) };
    return this.notify("textDocument/didChange", { textDocument, contentChanges: [{ text, range }] });
  }

  close(name) {
    this.versions.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  request(method, name, params = {}) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(name) }, ...params });
  }

  /** Waits for diagnostics of the current version that pass `test`. */
  diagnostics(name, test = () => true) {
    return new Promise((resolve) => {
      const wake = () => {
        const latest = this.published.get(this.uri(name));
        if (latest === undefined || latest.version !== this.versions.get(name) || !test(latest.diagnostics)) return;
        this.waiting.delete(wake);
        resolve(latest.diagnostics);
      };
      this.waiting.add(wake);
      wake();
    });
  }

  /** Gives the exit status. */
  async stop() {
    if (this.server.exitCode === null) {
      await this.connection.sendRequest("shutdown");
      await this.connection.sendNotification("exit");
    }
    const [status] = await this.exited;
    this.connection.dispose();
    return status;
  }
}
