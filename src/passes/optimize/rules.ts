/**
 * Algebraic rules, in prefix notation. A letter is any value, `#k` any constant, and a number a scalar or a vector
 * that has it in every component (for booleans, 0 and 1). `neg` is the unary minus and `?` the select. The operands of
 * a commutative operation match in either order. The tests evaluate both sides of every rule.
 */

/** What the value `a` may be: a scalar or vector of some kind, a single boolean, or anything. */
export type Domain = "float" | "integer" | "number" | "bool" | "any";

export type Rule = readonly [domain: Domain, from: string, to: string];

/** These give the same bits, for zeros of either sign, infinities and NaN too. */
export const EXACT_RULES: readonly Rule[] = [
  ["number", "* a 1", "a"],
  ["number", "/ a 1", "a"],
  ["number", "- a 0", "a"],
  ["number", "* a -1", "neg a"],
  ["number", "neg (neg a)", "a"],
  ["number", "+ a (neg b)", "- a b"],
  ["number", "- a (neg b)", "+ a b"],
  ["number", "* (neg a) (neg b)", "* a b"],
  ["number", "* (neg a) #k", "* a (neg #k)"],
  ["number", "abs (abs a)", "abs a"],
  ["number", "abs (neg a)", "abs a"],
  ["number", "min a a", "a"],
  ["number", "max a a", "a"],
  ["float", "/ a -1", "neg a"],
  ["float", "/ (neg a) (neg b)", "/ a b"],
  ["float", "neg (* a #k)", "* a (neg #k)"],
  ["float", "floor (floor a)", "floor a"],
  ["float", "clamp (clamp a 0 1) 0 1", "clamp a 0 1"],

  ["integer", "+ a 0", "a"],
  ["integer", "- 0 a", "neg a"],
  ["integer", "* a 0", "0"],
  ["integer", "- a a", "0"],
  ["integer", "& a 0", "0"],
  ["integer", "| a 0", "a"],
  ["integer", "^ a 0", "a"],
  ["integer", "& a a", "a"],
  ["integer", "| a a", "a"],
  ["integer", "<< a 0", "a"],
  ["integer", ">> a 0", "a"],
  ["integer", "~ (~ a)", "a"],
  ["integer", "+ (+ a #j) #k", "+ a (+ #j #k)"],
  ["integer", "- (+ a #j) #k", "+ a (- #j #k)"],
  ["integer", "* (* a #j) #k", "* a (* #j #k)"],
  ["integer", "! (< a b)", ">= a b"],
  ["integer", "! (> a b)", "<= a b"],
  ["integer", "! (<= a b)", "> a b"],
  ["integer", "! (>= a b)", "< a b"],

  ["bool", "! (! a)", "a"],
  ["bool", "&& a 1", "a"],
  ["bool", "&& a 0", "0"],
  ["bool", "|| a 0", "a"],
  ["bool", "|| a 1", "1"],
  ["bool", "&& a a", "a"],
  ["bool", "|| a a", "a"],
  ["bool", "== a 1", "a"],
  ["bool", "== a 0", "! a"],
  ["bool", "!= a 0", "a"],
  ["bool", "!= a 1", "! a"],
  ["bool", "? p a 0", "&& p a"],
  ["bool", "? p 1 a", "|| p a"],
  ["bool", "? a 0 1", "! a"],
  ["any", "! (== a b)", "!= a b"],
  ["any", "! (!= a b)", "== a b"],
  ["any", "? p a a", "a"],
  ["any", "? (! p) a b", "? p b a"],
];

/**
 * These may round differently, change the sign of a zero, or give a number where the original gave none. None moves
 * a sum's terms: shaders add and subtract a large number in order to round, and keep errors in differences.
 */
export const INEXACT_RULES: readonly Rule[] = [
  ["float", "+ a 0", "a"],
  ["float", "- 0 a", "neg a"],
  ["float", "* a 0", "0"],
  ["float", "/ 0 a", "0"],
  ["float", "dot a 0", "0"],
  ["float", "neg (- a b)", "- b a"],
  ["float", "* (* a #j) #k", "* a (* #j #k)"],
  ["float", "/ (* a #j) #k", "* a (/ #j #k)"],
  ["float", "* (/ a #j) #k", "* a (/ #k #j)"],
  ["float", "* a (/ 1 b)", "/ a b"],
  ["float", "/ 1 (sqrt a)", "inversesqrt a"],
  ["float", "/ 1 (inversesqrt a)", "sqrt a"],
  ["float", "sqrt (dot a a)", "length a"],
  ["float", "normalize (normalize a)", "normalize a"],
  ["float", "pow a 1", "a"],
  ["float", "pow a 2", "* a a"],
  ["float", "pow a 0.5", "sqrt a"],
  ["float", "pow 2 a", "exp2 a"],
  ["float", "mod a 1", "fract a"],
  ["float", "mix a b 0", "a"],
  ["float", "mix b a 1", "a"],
  ["float", "mix a a b", "a"],
  ["float", "mix 0 b a", "* b a"],
  ["float", "mix 1 0 a", "- 1 a"],
  ["float", "min (max a 0) 1", "clamp a 0 1"],
  ["float", "max (min a 1) 0", "clamp a 0 1"],
];
