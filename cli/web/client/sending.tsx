import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

/** An answer that arrives sooner than this needs no words, which would only flicker. */
const QUIET_MS = 400;

/** Says that an answer is on its way, once that has lasted a moment. */
export function Sending(): JSX.Element {
  const [hasLasted, setHasLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasLasted(true), QUIET_MS);
    return () => clearTimeout(timer);
  }, []);
  return <>{hasLasted && "Sending…"}</>;
}
