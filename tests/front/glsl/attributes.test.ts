import { bodyVerdicts } from "../support.ts";

const globals = "#extension GL_EXT_control_flow_attributes : require\nconst int N = 4;";

for (const version of ["310 es", "450"]) {
  bodyVerdicts(version, { globals }, [
    ["[[unroll]] for (int i = 0; i < N; i++) {}"],
    ["[ [ dont_unroll, dependency_length(N - 1) ] ] do {} while (false);"],
    ["[[flatten]] if (true) {} else [[branch]] if (false) {}"],
    ["[[unroll]] switch (N) { default: [[loop]] while (true) break; }"],
    ["[[fast]] if (true) {}", "warning:nonstandard"],
    ["[[dependency_length(0)]] for (;;) break;", "bad-argument"],
    ["int n; [[dependency_length(n)]] for (;;) break;", "not-constant"],
    ["[[unroll]] int n;", "syntax"],
    ["[[]] if (true) {}", "syntax"],
  ]);
}

bodyVerdicts("450", {}, [["[[unroll]] for (;;) break;", "unavailable"]]);
