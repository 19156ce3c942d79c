/** The page's entry: the ways in which a project arrives, and the link in which it leaves. */
import { EXAMPLES } from "../examples/index.ts";
import type { Project, Setting } from "../model.ts";
import { byId, chooseFiles, element, fill, options } from "./dom.ts";
import { decodeLink, encodeLink } from "./link.ts";
import { clearNotice, complain, showNotice } from "./notice.ts";
import { openFiles } from "./open-files.ts";
import { addSplitter } from "./splitter.ts";
import { debounced } from "./timing.ts";
import { Workbench } from "./workbench.ts";

const SAVE_MILLISECONDS = 500;
const [FIRST_EXAMPLE] = EXAMPLES.keys();

const exampleMenu = byId<HTMLSelectElement>("examples");
const shareButton = byId<HTMLButtonElement>("share");
const saveSoon = debounced(SAVE_MILLISECONDS, saveLink);
const workbench = new Workbench(() => {
  // It is no longer the example, which can then be chosen again.
  exampleMenu.value = "";
  saveSoon();
});

/** The address always holds the work, so a reload loses nothing. */
async function saveLink(): Promise<void> {
  const { project, settings } = workbench;
  if (project.capture !== null) return;
  const hash = await encodeLink({ files: project.files, settings });
  if (project === workbench.project) history.replaceState(null, "", hash);
}

async function copyLink(): Promise<void> {
  await saveLink();
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    showNotice("The browser keeps the clipboard to itself. The link is in the address bar.", "warning");
    return;
  }
  shareButton.textContent = "Copied";
  window.setTimeout(() => fill(shareButton, "Copy link"), 1500);
}

function open(project: Project, example: string = "", settings?: ReadonlyMap<string, Setting>): void {
  clearNotice();
  exampleMenu.value = example;
  shareButton.disabled = project.capture !== null;
  shareButton.title = project.capture === null ? "" : "A capture does not fit in a link";
  workbench.open(project, settings);
}

function openExample(title: string): void {
  open({ files: EXAMPLES.get(title) ?? [], capture: null }, title);
}

async function openAddress(): Promise<void> {
  if (location.hash === "") return openExample(FIRST_EXAMPLE);
  try {
    const { files, settings } = await decodeLink(location.hash);
    open({ files, capture: null }, "", settings);
  } catch (error) {
    if (workbench.project.files.length === 0) openExample(FIRST_EXAMPLE);
    complain("Cannot open this link")(error);
  }
}

/** Leaves the work so far behind the browser's Back button. */
function startHistoryEntry(): void {
  history.pushState(null, "", location.pathname);
  saveLink();
}

async function openChosen(files: readonly File[]): Promise<void> {
  if (files.length === 0) return;
  try {
    const { project, notes } = await openFiles(files, workbench.project, workbench.language);
    open(project);
    startHistoryEntry();
    if (notes.length > 0) showNotice(`The replay differs from the page: ${notes.join("; ")}.`, "warning");
  } catch (error) {
    complain(`Cannot open ${files.map(({ name }) => name).join(" and ")}`)(error);
  }
}

fill(exampleMenu, element("option", { value: "", hidden: true }, "Examples"), ...options([...EXAMPLES.keys()]));
exampleMenu.addEventListener("change", () => {
  openExample(exampleMenu.value);
  startHistoryEntry();
});
shareButton.addEventListener("click", copyLink);
byId("open").addEventListener("click", () => chooseFiles("", openChosen));
window.addEventListener("hashchange", openAddress);
window.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
window.addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    // Otherwise the editor would paste the file.
    event.stopPropagation();
    event.preventDefault();
    openChosen([...event.dataTransfer.files]);
  },
  { capture: true },
);
addSplitter(byId("code-column"), "row", "Width of the editor", 58);
addSplitter(byId("source"), "column", "Height of the editor", 70);
openAddress();
