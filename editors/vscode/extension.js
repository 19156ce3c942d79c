/** Starts the project's own `tepui lsp` and `tepui dap`. All that they know is in them, not here. */
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findCommand } from "./find-command.js";

const SCRIPT_LANGUAGES = ["javascript", "javascriptreact", "typescript", "typescriptreact"];

const DOCUMENTS = [
  ...["glsl", ...SCRIPT_LANGUAGES].map((language) => ({ scheme: "file", language })),
  { scheme: "untitled", language: "glsl" },
  { scheme: "file", pattern: "**/tepui.config.json" },
];

const NOT_FOUND = "tepui was not found. Run `npm install --save-dev tepui`, or set `tepui.path`.";

/** @type {LanguageClient | undefined} */
let client;
let hasComplained = false;
/** Starts and stops wait for each other. */
let lastChange = Promise.resolve();

function commandFor(subcommand, firstFolder) {
  const folders = [firstFolder ?? [], vscode.workspace.workspaceFolders ?? []].flat().map(({ uri }) => uri.fsPath);
  const files = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
  const setting = vscode.workspace.getConfiguration("tepui").get("path", "");
  const inFolders = files.filter((file) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file)) !== undefined);
  return findCommand(subcommand, setting, [...folders, ...inFolders]);
}

/** A project with no shader open hears nothing of a missing tepui. */
async function start() {
  if (client !== undefined) return;
  const server = commandFor("lsp");
  if (server === undefined) {
    if (hasComplained || !vscode.workspace.textDocuments.some(({ languageId }) => languageId === "glsl")) return;
    hasComplained = true;
    vscode.window.showWarningMessage(NOT_FOUND);
    return;
  }
  const options = { documentSelector: DOCUMENTS, initializationOptions: { formatScripts: false } };
  client = new LanguageClient("tepui", "tepui", server, options);
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  hasComplained = false;
  if (running?.isRunning()) await running.stop();
}

function inTurn(...steps) {
  for (const step of steps) {
    lastChange = lastChange.then(step).catch((error) => void vscode.window.showErrorMessage(`tepui: ${error}`));
  }
  return lastChange;
}

function createDebugAdapterDescriptor(session) {
  const adapter = commandFor("dap", session.workspaceFolder);
  if (adapter === undefined) throw new Error(NOT_FOUND);
  return new vscode.DebugAdapterExecutable(adapter.command, adapter.args, adapter.options);
}

export function activate(context) {
  const [usual] = context.extension.packageJSON.contributes.debuggers[0].initialConfigurations;
  // With no launch.json, the editor asks with an empty configuration.
  const resolveDebugConfiguration = (_folder, configuration) => (configuration.type ? configuration : { ...usual });
  context.subscriptions.push(
    vscode.commands.registerCommand("tepui.restart", () => inTurn(stop, start)),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("tepui") && inTurn(stop, start)),
    vscode.workspace.onDidOpenTextDocument(() => inTurn(start)),
    vscode.debug.registerDebugConfigurationProvider("tepui", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("tepui", { createDebugAdapterDescriptor }),
  );
  return inTurn(start);
}

export function deactivate() {
  return inTurn(stop);
}
