import { install } from "./ready.js";

install();
