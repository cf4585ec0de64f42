// Maps a header's fields to columns of `sessions`: `freshSeed` is `fresh_seed`, and so on.

import type { SQLInputValue } from "node:sqlite";
import { HEADER, type Header, HEADER_FIELDS } from "../../session/header.ts";

export const HEADER_COLUMNS: string[] = HEADER_FIELDS
  .map((field) => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`));

/** Returns a header's values in the order of {@link HEADER_COLUMNS}. */
export function headerValues(header: Header): SQLInputValue[] {
  return HEADER_FIELDS.map((field) => {
    const value = header[field];
    if (HEADER[field] === "json") return JSON.stringify(value ?? {});
    return HEADER[field] === "flag" ? Number(value) : value as SQLInputValue;
  });
}

/** An expression for a SELECT from `sessions` that gives the header as one JSON object. */
export const HEADER_JSON = `json_object(${
  HEADER_FIELDS.map((field, i) => {
    const column = HEADER_COLUMNS[i];
    if (HEADER[field] === "flag") return `'${field}', json(iif(${column}, 'true', 'false'))`;
    return `'${field}', ${HEADER[field] === "json" ? `json(${column})` : column}`;
  })
})`;

/** Converts a whole score to a BigInt. A number would be stored as REAL, and shown as "30.0". */
export function scoreValue(score: number | null): SQLInputValue {
  return Number.isSafeInteger(score) ? BigInt(score!) : score;
}
