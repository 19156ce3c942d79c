/** Serves a built site to this machine alone. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import type { Site } from "./site.ts";

export interface Server {
  readonly url: string;
  close(): void;
}

const MEDIA_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".woff2", "font/woff2"],
]);

/** The page has its policy in its HTML, but a worker takes one only from a header. The executor generates code. */
const WORKER_POLICY = "default-src 'none'; script-src 'unsafe-eval'";

export async function startServer(site: Site, port: number): Promise<Server> {
  const server = createServer(({ url = "/" }, response) => {
    const name = url.replace(/^\/|\?.*/g, "") || "index.html";
    const bytes = site.get(name);
    if (bytes === undefined) {
      response.writeHead(404, { "Content-Type": "text/plain" }).end("There is no such file.\n");
      return;
    }
    response.setHeader("Content-Type", MEDIA_TYPES.get(extname(name)) ?? "text/plain; charset=utf-8");
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (name === "worker.js") response.setHeader("Content-Security-Policy", WORKER_POLICY);
    response.end(bytes);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
