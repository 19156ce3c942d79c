/**
 * The forms of expressions, each guarded so that its result is defined. In a form, `#T` is the name of the result's
 * type, and `$` and a letter is an operand:
 *
 *   T  the result's type                S  its scalar            F I U B  float, int, uint or bool, of its size
 *   f i b  a float, an int, a bool      V W  one float, or int, vector for the whole form (`v`: perhaps a float)
 *   K k  a telling constant of type T, or S          X Y  an operand of type T without effects, repeated as written
 *   x y  the same, of type float        M  a square matrix of its size
 */
import type { Profile } from "./context.ts";
import { isVector, type Type } from "./types.ts";

interface Group {
  readonly fits: (type: Type) => boolean;
  /** `modern` is all but ES 1.00. */
  readonly needs?: "modern" | "desktop" | "inexact" | "modern inexact";
  readonly weight?: number;
  /** With `;` between them. */
  readonly forms: string;
}

const isFloats = (type: Type): boolean => type.scalar === "float" && type.columns === 1;
const isFloat = (type: Type): boolean => type.name === "float";
const isFloatVector = (type: Type): boolean => isFloats(type) && type.rows > 1;
const isInts = (type: Type): boolean => type.scalar === "int";
const isUints = (type: Type): boolean => type.scalar === "uint";
const isIntegers = (type: Type): boolean => isInts(type) || isUints(type);
const isBool = (type: Type): boolean => type.name === "bool";
const isBoolVector = (type: Type): boolean => type.scalar === "bool" && isVector(type);
const isMatrix = (type: Type): boolean => type.columns > 1;
const isSquare = (type: Type): boolean => isMatrix(type) && type.rows === type.columns;

const groups: readonly Group[] = [
  { fits: isFloats, weight: 6, forms: "($T + $T); ($T - $T); ($T * $T); ($T * $S); ($S + $T); ($T * $K); ($K + $T)" },
  {
    fits: isFloats,
    forms: `(-$T); abs($T); sign($T); floor($T); ceil($T); fract($T); min($T, $T); max($T, $S); step($S, $T); step($K, $T);
      mix($T, $T, $S); mix($T, $T, $T); mix($T, $T, $k); mix($K, $K, $T); mix($T, $T, float($b)); mod($T, 2.0); mod($T, 1.0);
      clamp($T, 0.0, 1.0); clamp($T, -1.5, 2.0); min(max($T, $k), $k); max(min($T, $K), $K); max(max($T, $k), $k);
      #T($I); #T($B); #T($S); ($T / 2.0); ($T / (-0.25)); ($K - $T); ($T - $K); ($k * $T); (-(-$T)); (-($T - $T));
      ((-$T) * (-$T)); ($T + (-$T)); ($T - (-$T)); ((-$T) * $K); abs(-$T); abs(abs($T)); floor(floor($T)); fract(floor($T));
      (($T + $K) + $K); (($T * $K) * $k); (($T + $K) * $K); ($K - ($K - $T)); (($T * $S) * $S); ($T - ($T + $T));
      ($X - $X); ($X + $X); ($X * $X); min($X, $X); ($X - floor($X)); ($X * $T + $X * $T); ($X * $T - $T * $X);
      ($X + ($Y - $X) * $T); ($X * (1.0 - $Y) + $T * $Y); mix($X, $X, $T); (($X + $T) - $X); max($X, -$X); abs($X * $X);
      ($T * (-1.0)); (0.0 - $T); min(max($T, 0.0), 1.0); max(min($T, 1.0), 0.0); #T(vec4($V.yx, $f, $f)); #T(floor(#T($I)));
      (($X + $Y) * ($Y + $X)); (($X - $Y) + ($Y - $X)); clamp(clamp($T, 0.0, 1.0), 0.25, 2.0); ($T * #T($B))`,
  },
  {
    fits: isFloats,
    needs: "modern",
    forms: "trunc($T); roundEven($T); mix($T, $T, $B); #T($U & 255u); intBitsToFloat(floatBitsToInt($T))",
  },
  { fits: isFloats, needs: "desktop", forms: "($T + $I); ($T * 2); fma($T, $K, $T); ldexp($T, $I & 1)" },
  {
    fits: isFloats,
    needs: "inexact",
    forms: `($T / (abs($T) + 0.5)); ($T / 3.0); ($T / (abs($S) + 1.0)); (1.0 / (1.0 / (abs($T) + 1.0))); ($T * 0.1);
      ($T + 0.7); (($T * 1e-3) * 900.0); (($T * 3.0) / 7.0); (($T / 3.0) * 0.3); ($T * (1.0 / (abs($T) + 1.0)));
      sqrt(abs($T)); inversesqrt(abs($T) + 0.25); (1.0 / sqrt(abs($T) + 1.0)); sin($T); cos(-$T); sin(-$T);
      atan($T); atan($T, abs($T) + 0.5); asin(fract($T)); exp(min($T, 2.0)); exp2(min($T, 3.0)); log(abs($T) + 0.5);
      log2(exp2(min($T, 3.0))); exp(log(abs($T) + 0.5)); pow(abs($T) + 0.5, $K); pow(#T(2.0), min($T, 3.0));
      pow(abs($T) + 0.25, fract($T)); smoothstep(-1.0, 2.0, $T); smoothstep(#T(0.0), abs($T) + 1.0, $T); radians($T);
      degrees(radians($T)); normalize(abs($T) + 0.5); reflect($T, $T); faceforward($T, $T, $T); (sqrt(abs($X)) * sqrt(abs($X)));
      refract($T, normalize(abs($T) + 1.0), 0.5); mod($T, abs($T) + 0.75); ($T / (abs($X) + 1.0) + $T / (abs($X) + 1.0))`,
  },
  { fits: isFloats, needs: "modern inexact", forms: "tanh($T); sinh(fract($T)); asinh($T)" },
  { fits: isFloat, weight: 2, forms: "dot($v, $v); dot($V, #V($k)); ($V).x; ($V * $V).y; ($V + $f)[1]; float($V)" },
  { fits: isFloat, forms: "dot(vec3($f, $k, $f), vec3($k, $k, $k)); ($x < $y ? $x : $y); ($x > 0.0 ? $x : -$x)" },
  { fits: isFloat, forms: "($b ? 1.0 : 0.0); ($b ? 0.0 : 1.0); ($x >= $y ? 1.0 : 0.0); ($b ? $x + $f : $x + $f)" },
  {
    fits: isFloat,
    needs: "inexact",
    weight: 2,
    forms: "length($v); distance($v, $v); length($V - $V); sqrt(dot($X, $X))",
  },
  { fits: isFloatVector, weight: 3, forms: "($M * $T); ($T * $M)" },
  { fits: (type) => type.name === "vec3", weight: 3, forms: "cross($T, $T); cross($X, $X)" },
  {
    fits: (type) => type.name === "vec2",
    weight: 3,
    forms: "vec2($X.x + $Y.x, $X.y + $Y.y); vec2($X.y * $x, $X.x * $x); vec2(abs($X.x), abs($Y.y)); vec2($X.x, -$X.y)",
  },

  { fits: isIntegers, weight: 4, forms: "($T + $T); ($T - $T); ($T * $K); ($K + $T); ($T + $S)" },
  {
    fits: isIntegers,
    forms: "(-$T); ($K - $T); ($X - $X); ($X + $X); (($T + $K) - $K); (($T * $k) * $k); #T($B); #T($S)",
  },
  { fits: isInts, weight: 2, forms: "#T(clamp($F, -99.0, 99.0))" },
  {
    fits: isIntegers,
    needs: "modern",
    forms: `($T * $T); ($T & $T); ($T | $K); ($T ^ $T); (~$T); (~(~$T)); ($T & $K); ($X ^ $X); ($X & ~$X); ($X | ($X & $T));
      ($T << ($I & 7)); ($T >> ($I & 7)); ($T << 0); ($T >> 1); (($T << 3) >> 3); (($T >> 2) << 2); (($T << 20) << 20);
      ($T / #T(2)); ($T / #T(1)); (($T * #T(4)) / #T(4)); ($T / (($T & #T(3)) + #T(1))); (($T & #T(255)) % #T(4));
      (($T & #T(63)) % (($T & #T(3)) + #T(1))); min($T, $T); max($T, $k); clamp($T, #T(1), #T(5)); ($X * $T + $X * $T)`,
  },
  { fits: isInts, needs: "modern", forms: "abs($T >> 1); sign($T); #T($U); ($T / (-4)); (-(~$T))" },
  { fits: isUints, needs: "modern", weight: 2, forms: "#T($I); #T(min(abs($F), 99.0)); ($T % 8u); ($T / 8u)" },
  {
    fits: isIntegers,
    needs: "desktop",
    forms: "bitfieldExtract($T, 1, 3); bitfieldInsert($T, $T, 2, 4); mix($T, $T, $B)",
  },
  { fits: isInts, needs: "desktop", forms: "bitCount($T); findMSB($T); findLSB($U)" },

  { fits: isBool, weight: 4, forms: "($f < $f); ($f >= $k); ($f > 0.5); ($i < $i); ($i == 1); ($f <= $f); ($i != $i)" },
  {
    fits: isBool,
    forms: `(!$b); (!(!$b)); (!($f < $f)); (!($i >= $i)); (!($b && $K)); ($b ^^ $b); ($b == $K); ($b != $b); ($X && !$X);
      ($X || ($X && $Y)); (!$X && !$Y); ($X ? $Y : false); ($X ? true : $Y); ($b ? false : true); ($x == $x); ($x < $x);
      ($x < $y || $x == $y); ($V == $V); ($W != $W); (!($W == $W)); any(lessThan($V, $V)); all(greaterThanEqual($W, $W));
      all(equal($W, $W)); (!any(notEqual($V, $V))); bool($i); bool(floor($f)); (float($b) > 0.5); (abs($f) >= 0.0);
      (-$f < $f); ($f - $f < 0.0); ($i + 1 > $i); ($i * (-2) < 3); (step($f, $f) == 1.0); (min($f, 1.0) <= 1.0)`,
  },
  {
    fits: isBoolVector,
    forms: `lessThan($F, $F); greaterThanEqual($F, $F); lessThanEqual($I, $I); greaterThan($F, $F); equal($I, $I);
      notEqual($T, $T); not($T); not(lessThan($F, $F)); #T($I); #T($b)`,
  },

  {
    fits: isMatrix,
    forms: "($T + $T); ($T - $K); ($T * $f); ($k * $T); (-$T); matrixCompMult($T, $K); #T($f); ($T + $k)",
  },
  { fits: isSquare, weight: 2, forms: "($T * $T); ($T * $K); ($K * $T)" },
  { fits: isSquare, needs: "modern", forms: "transpose($T); transpose(transpose($T)); outerProduct($F, $F)" },
  { fits: isMatrix, needs: "modern", forms: "#T(mat4($T)); #T(mat2($T)); #T(mat2(vec4($f, $V.yx, $f)))" },
  { fits: isFloat, needs: "modern", forms: "determinant(mat2($f, $f, $k, $f))" },
];

/** A form, cut at its holes: text at even places, and a hole such as `$T` at odd ones. */
export type Form = readonly string[];

const cache = new Map<string, Form[]>();

function allows({ version, inexact }: Profile, needs: string): boolean {
  if (needs.includes("modern") && version === "100") return false;
  return (needs !== "desktop" || version === "450") && (!needs.includes("inexact") || inexact);
}

/** A form of more weight is in the list more often. */
export function formsFor(type: Type, profile: Profile): readonly Form[] {
  const key = `${type.name} ${profile.version} ${profile.inexact}`;
  let found = cache.get(key);
  if (found === undefined) {
    found = groups
      .filter(({ fits, needs = "" }) => fits(type) && allows(profile, needs))
      .flatMap(({ forms, weight = 1 }) => Array<string[]>(weight).fill(forms.split(";")).flat())
      .map((form) => form.trim().split(/([$#]\w)/));
    cache.set(key, found);
  }
  return found;
}
