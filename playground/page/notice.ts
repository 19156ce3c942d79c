/** The one message at the top of the page. */
import { byId, element, fill, prose } from "./dom.ts";
import { iconButton } from "./icons.ts";

export function clearNotice(): void {
  fill(byId("notice"));
}

export function showNotice(message: string, severity: "error" | "warning" = "error"): void {
  fill(byId("notice"), element("p", { class: severity }, prose(message), iconButton("close", "Dismiss", clearNotice)));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`: says what could not be done, and why. */
export function complain(failure: string): (error: unknown) => void {
  return (error) => showNotice(`${failure}: ${messageOf(error)}.`);
}
