// A header's fields as columns of `sessions`: `freshSeed` is `fresh_seed`, and so on.

import type { SQLInputValue } from "node:sqlite";
import { HEADER, type Header, HEADER_FIELDS } from "../../session/header.ts";

export const HEADER_COLUMNS: string[] = HEADER_FIELDS
  .map((field) => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`));

/** The values of {@link HEADER_COLUMNS}. */
export function headerValues(header: Header): SQLInputValue[] {
  return HEADER_FIELDS.map((field) => {
    const value = header[field];
    if (HEADER[field] === "json") return JSON.stringify(value ?? {});
    return HEADER[field] === "flag" ? Number(value) : value as SQLInputValue;
  });
}

/** For a SELECT from `sessions`: the header as one JSON object. */
export const HEADER_JSON = `json_object(${
  HEADER_FIELDS.map((field, i) => {
    const column = HEADER_COLUMNS[i];
    if (HEADER[field] === "flag") return `'${field}', json(iif(${column}, 'true', 'false'))`;
    return `'${field}', ${HEADER[field] === "json" ? `json(${column})` : column}`;
  })
})`;

/** A plain number would be stored as a real, and read "30.0" in sqlite3. */
export function scoreValue(score: number | null): SQLInputValue {
  return Number.isSafeInteger(score) ? BigInt(score!) : score;
}
