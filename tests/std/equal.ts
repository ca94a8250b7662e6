/** Deep equality as @std/assert defines it, for acyclic values. Unlike node:assert, it takes 0 and -0 as equal. */
export function equal(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (!isObject(a) || !isObject(b) || prototypeOf(a) !== prototypeOf(b)) return false;
  if (a instanceof Date) return Object.is(Number(a), Number(b));
  if (a instanceof RegExp || a instanceof URL) return String(a) === String(b);
  if (a instanceof ArrayBuffer && b instanceof ArrayBuffer) return equal(new Uint8Array(a), new Uint8Array(b));
  if (isTypedArray(a) && isTypedArray(b)) return a.length === b.length && a.every((value, i) => equal(value, b[i]));
  if (isCollection(a) && isCollection(b)) return a.size === b.size && includesAll(a, b) && includesAll(b, a);
  return [...Reflect.ownKeys(a), ...Reflect.ownKeys(b)]
    .every((key) => key in a && key in b && equal(Reflect.get(a, key), Reflect.get(b, key)));
}

type Collection = Set<unknown> | Map<unknown, unknown>;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isTypedArray = (value: object): value is Uint8Array => ArrayBuffer.isView(value) && "length" in value;
const isCollection = (value: object): value is Collection => value instanceof Set || value instanceof Map;
const prototypeOf = (value: object): unknown => Object.getPrototypeOf(value) ?? Object.prototype;

function includesAll(whole: Collection, part: Collection): boolean {
  const members = [...whole];
  return [...part].every((wanted) => members.some((member) => equal(member, wanted)));
}
