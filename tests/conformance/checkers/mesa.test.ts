import { expect } from "vitest";
import { runOnMesa, shaderRunner } from "../../../conformance/checkers/mesa.ts";
import { testWith } from "../../support/needs.ts";

const expectingGreen = (requirement, statement) => `[require]
${requirement}
[vertex shader passthrough]
[fragment shader]
void main() { ${statement} }
[test]
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
`;

testWith([shaderRunner], "tests that share a Mesa process keep their own verdicts", async () => {
  const green = "gl_FragColor = vec4(0, 1, 0, 1);";
  const tests = [
    expectingGreen("GLSL >= 1.10", green),
    // This would pass if it saw the picture of the test before it.
    expectingGreen("GLSL >= 1.10", "discard;"),
    expectingGreen("GLSL >= 1.10", "nonsense"),
    expectingGreen("GLSL >= 1.10\nGL_no_such_extension", green),
    expectingGreen("GLSL >= 1.20", green),
    expectingGreen("GL ES >= 2.0\nGLSL ES >= 1.00", green),
  ];
  const verdicts = await Promise.all(tests.map((text) => runOnMesa(text)));
  expect(verdicts.map(({ status }) => status)).toEqual(["pass", "fail", "fail", "skip", "pass", "pass"]);
  expect(verdicts[2].log).toContain("syntax error");
});
