/** Pairs of shaders that compile, with the code of the error that linking them gives. Chromium must agree. */

const vertex = (declarations, value = "1.0", body = "") =>
  `${declarations}\nvoid main() { ${body} gl_Position = vec4(${value}); }\n`;
const fragment = (declarations, value = "1.0") =>
  `precision mediump float;\n${declarations}\nvoid main() { gl_FragColor = vec4(${value}); }\n`;
const vertex3 = (...parts) => `#version 300 es\n${vertex(...parts)}`;
const fragment3 = (declarations, value = "1.0") =>
  `#version 300 es\nprecision mediump float;\nout vec4 colour;\n${declarations}\nvoid main() { colour = vec4(${value}); }\n`;

const ALL_INVARIANT = "#pragma STDGL invariant(all)\n";

export const WEBGL_CASES = [
  ["varyings of two types", "varying-mismatch", vertex("varying vec2 v;"), fragment("varying vec3 v;", "v.x")],
  ["unused varyings of two types", null, vertex("varying vec2 v;"), fragment("varying vec3 v;")],
  [
    "varyings of two lengths",
    "varying-mismatch",
    vertex("varying float v[2];"),
    fragment("varying float v[3];", "v[0]"),
  ],
  ["varyings of two precisions", null, vertex("varying lowp float v;"), fragment("varying highp float v;", "v")],
  ["an input that nothing feeds", "missing-output", vertex(""), fragment("varying float v;", "v")],
  ["an unused input that nothing feeds", null, vertex(""), fragment("varying float v;")],
  ["an unfed input in dead code", "missing-output", vertex(""), fragment("varying float v; float f() { return v; }")],
  ["an output that is never written", null, vertex("varying float v;"), fragment("varying float v;", "v")],
  ["an invariant output", "varying-mismatch", vertex("invariant varying float v;"), fragment("varying float v;", "v")],
  ["an invariant input", "varying-mismatch", vertex("varying float v;"), fragment("invariant varying float v;", "v")],
  [
    "all invariant, to an invariant",
    null,
    vertex(`${ALL_INVARIANT}varying float v;`),
    fragment("invariant varying float v;", "v"),
  ],
  [
    "all invariant, to a variant",
    "varying-mismatch",
    vertex(`${ALL_INVARIANT}varying float v;`),
    fragment("varying float v;", "v"),
  ],
  ["invariant gl_FragCoord alone", "varying-mismatch", vertex(""), fragment("invariant gl_FragCoord;", "gl_FragCoord")],
  ["unused invariant gl_FragCoord", null, vertex(""), fragment("invariant gl_FragCoord;")],
  ["all invariant, to gl_FragCoord", null, vertex(ALL_INVARIANT), fragment("invariant gl_FragCoord;", "gl_FragCoord")],
  ["invariant gl_Position alone", null, vertex("invariant gl_Position;"), fragment("", "gl_FragCoord")],
  ["an invariant output in 3.00", null, vertex3("invariant out float v;"), fragment3("in float v;", "v")],
  ["flat to smooth", "varying-mismatch", vertex3("flat out float v;"), fragment3("in float v;", "v")],
  ["centroid to smooth", null, vertex3("centroid out float v;"), fragment3("smooth in float v;", "v")],
  [
    "varying structs of two names",
    "varying-mismatch",
    vertex3("struct A { float x; }; out A v;"),
    fragment3("struct B { float x; }; in B v;", "v.x"),
  ],
  ["two versions", "version-mismatch", vertex3(""), fragment("")],
  ["uniforms of two types", "uniform-mismatch", vertex("uniform mediump vec2 u;"), fragment("uniform vec3 u;")],
  [
    "uniforms of two precisions",
    "uniform-mismatch",
    vertex("uniform float u;", "u"),
    fragment("uniform float u;", "u"),
  ],
  ["two precisions, one used", null, vertex("uniform float u;"), fragment("uniform float u;", "u")],
  ["two precisions, neither used", null, vertex("uniform float u;"), fragment("uniform float u;")],
  ["two precisions in 3.00, one used", null, vertex3("uniform float u;"), fragment3("uniform float u;", "u")],
  ["two precisions in 3.00, neither used", null, vertex3("uniform float u;"), fragment3("uniform float u;")],
  [
    "samplers of two precisions",
    null,
    vertex("uniform highp sampler2D s;", "texture2D(s, vec2(0))"),
    fragment("uniform sampler2D s;", "texture2D(s, vec2(0))"),
  ],
  [
    "members of two precisions",
    "uniform-mismatch",
    vertex("struct S { float x; }; uniform S u;", "u.x"),
    fragment("struct S { float x; }; uniform S u;", "u.x"),
  ],
  [
    "uniform structs of two names",
    "uniform-mismatch",
    vertex("struct A { lowp float x; }; uniform A u;", "u.x"),
    fragment("struct B { lowp float x; }; uniform B u;", "u.x"),
  ],
  ["an attribute and a uniform", null, vertex("attribute float a;", "a"), fragment("uniform float a;", "a")],
  ["an unused attribute and uniform", null, vertex("attribute float a;"), fragment("uniform float a;")],
  ["an attribute and a block's member", null, vertex3("in float a;", "a"), fragment3("uniform B { float a; };", "a")],
  ["a varying and a uniform", null, vertex("varying float a;"), fragment("uniform float a;", "a")],
  [
    "blocks of two precisions",
    "uniform-mismatch",
    vertex3("uniform B { float x; };", "x"),
    fragment3("uniform B { float x; };", "x"),
  ],
  [
    "unused blocks of two precisions",
    "uniform-mismatch",
    vertex3("uniform B { float x; };"),
    fragment3("uniform B { float x; };"),
  ],
  [
    "blocks of two instance names",
    null,
    vertex3("uniform B { lowp float x; } a;", "a.x"),
    fragment3("uniform B { lowp float x; } b;", "b.x"),
  ],
  [
    "a block with and without a name",
    "uniform-mismatch",
    vertex3("uniform B { lowp float x; } a;", "a.x"),
    fragment3("uniform B { lowp float x; };", "x"),
  ],
  [
    "std140 and the default packing",
    null,
    vertex3("layout(std140) uniform B { lowp float x; };", "x"),
    fragment3("uniform B { lowp float x; };", "x"),
  ],
  [
    "two matrix orders",
    "uniform-mismatch",
    vertex3("layout(row_major) uniform B { lowp mat2 x; };", "x"),
    fragment3("uniform B { lowp mat2 x; };", "x"),
  ],
  [
    "two orders with no matrix",
    "uniform-mismatch",
    vertex3("layout(row_major) uniform B { lowp float x; };", "x"),
    fragment3("uniform B { lowp float x; };", "x"),
  ],
  [
    "one member in two blocks",
    "name-conflict",
    vertex3("uniform A { lowp float x; };", "x"),
    fragment3("uniform B { lowp float x; };", "x"),
  ],
  [
    "a member and a uniform",
    "name-conflict",
    vertex3("uniform A { lowp float x; };", "x"),
    fragment3("uniform lowp float x;", "x"),
  ],
  ["a block and a uniform", null, vertex3("uniform A { float x; };", "x"), fragment3("uniform float A;", "A")],
  [
    "aliased attributes",
    "location-overlap",
    vertex3("layout(location = 0) in mat2 a; layout(location = 1) in float b;", "a[0].x + b"),
    fragment3(""),
  ],
  [
    "unused aliased attributes",
    "location-overlap",
    vertex3("layout(location = 0) in float a; layout(location = 0) in float b;"),
    fragment3(""),
  ],
  ["two types, only written", null, vertex("varying vec2 v;", "1.0", "v = vec2(0);"), fragment("varying vec3 v;")],
  [
    "two types, read in dead code",
    "varying-mismatch",
    vertex("varying vec2 v;"),
    fragment("varying vec3 v; vec3 f() { return v; }"),
  ],
  ["two types in 3.00, unused", null, vertex3("out vec2 v;"), fragment3("in vec3 v;")],
  ["two types in 3.00, only written", null, vertex3("out vec2 v;", "1.0", "v = vec2(0);"), fragment3("in vec3 v;")],
  ["flat to smooth, unused", null, vertex3("flat out vec2 v;", "1.0", "v = vec2(0);"), fragment3("in vec2 v;")],
  [
    "an invariant output, unused",
    null,
    vertex("invariant varying float v;", "1.0", "v = 1.0;"),
    fragment("varying float v;"),
  ],
  [
    "two precisions, used in dead code",
    "uniform-mismatch",
    vertex("uniform float u; float f() { return u; }"),
    fragment("uniform float u;", "u"),
  ],
  [
    "members of two precisions, one used",
    null,
    vertex("struct S { float x; }; uniform S u;"),
    fragment("struct S { float x; }; uniform S u;", "u.x"),
  ],
  [
    "an unused member of two precisions",
    "uniform-mismatch",
    vertex("struct S { float x; lowp float y; }; uniform S u;", "u.y"),
    fragment("struct S { float x; lowp float y; }; uniform S u;", "u.y"),
  ],
  [
    "samplers of two precisions in 3.00",
    null,
    vertex3("uniform highp sampler2D s;", "texture(s, vec2(0))"),
    fragment3("uniform mediump sampler2D s;", "texture(s, vec2(0))"),
  ],
  ["integers of two precisions", "uniform-mismatch", vertex("uniform int u;", "u"), fragment("uniform int u;", "u")],
  [
    "uniforms of two lengths",
    "uniform-mismatch",
    vertex("uniform lowp float u[2];"),
    fragment("uniform lowp float u[3];"),
  ],
  [
    "an unused member and a uniform",
    "name-conflict",
    vertex3("uniform A { lowp float x; };"),
    fragment3("uniform lowp float x;"),
  ],
];
