/** The longest wait in a test. It is generous, since it only keeps a broken test from hanging. */
export const DEADLINE_MS = 90_000;

/** The result of `promise`, or an error that names `what` if the deadline comes first. */
export async function within<T>(
  promise: Promise<T>,
  what: string | (() => string),
  ms = DEADLINE_MS,
): Promise<T> {
  // Made now, so that its stack shows the line of the test that waits.
  const error = new Error();
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    error.message = `gave up waiting for ${typeof what === "string" ? what : what()}`;
    late.reject(error);
  }, ms);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
