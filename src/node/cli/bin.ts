#!/usr/bin/env node
import { main } from "./main.ts";
import { watchStreams } from "./terminal.ts";

watchStreams();
const status = await main(process.argv.slice(2));
// A failed write to standard output may have set it already.
process.exitCode ||= status;
