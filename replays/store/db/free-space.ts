// Finds the bytes of a SQLite file that belong to no row. See https://sqlite.org/fileformat.html.

import { Buffer } from "node:buffer";
import { fstatSync, readSync, writeSync } from "node:fs";
import { StorageError } from "../../session/errors.ts";
import { DAMAGED } from "./errors.ts";

type Range = [start: number, end: number];

/** The size of a b-tree page's header, by the page's first byte. */
const HEADER_BYTES: Record<number, number | undefined> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/**
 * An overflow page begins with a page number. In a file with fewer pages than this, its first byte
 * is 0 or 1, so it cannot be mistaken for a b-tree page.
 */
const MAX_PAGES = 2 ** 25;
/** SQLite locks the page at this offset and stores nothing in it. Windows forbids reading it. */
const LOCK_PAGE_OFFSET = 2 ** 30;
const CHUNK_BYTES = 2 ** 18;
const ZEROS = Buffer.alloc(65_536);

/** The unused bytes of a database file. The WAL is not read, so it should be checkpointed first. */
export class FreeSpace {
  readonly #pageSize: number;
  /** The offset at which the unused bytes of each page on the freelist begin. */
  readonly #freelist = new Map<number, number>();
  readonly #pages: number;

  constructor(readonly fd: number) {
    const header = this.#read(0, 100);
    this.#pageSize = header.readUint16BE(16) === 1 ? 65_536 : header.readUint16BE(16);
    this.#pages = Math.floor(fstatSync(fd).size / this.#pageSize);
    if (this.#pages >= MAX_PAGES) {
      throw new StorageError("it is so large that only VACUUM can wipe them");
    }
    // This mode adds pages that do look like b-tree pages.
    if (header.readUint32BE(52)) {
      throw new StorageError("it uses auto_vacuum, so only VACUUM can wipe them");
    }
    this.#readFreelist(header.readUint32BE(32), header.readUint32BE(36));
  }

  /**
   * Reads the whole file, and returns the numbers of the pages with unused bytes that are not 0.
   */
  pagesToZero(): number[] {
    const pageSize = this.#pageSize;
    const chunk = Buffer.alloc(CHUNK_BYTES);
    const found: number[] = [];
    for (let start = 0; start < this.#pages * pageSize; start += CHUNK_BYTES) {
      const skipped = start === LOCK_PAGE_OFFSET ? pageSize : 0;
      const end = skipped +
        readSync(this.fd, chunk, skipped, CHUNK_BYTES - skipped, start + skipped);
      for (let offset = skipped; offset + pageSize <= end; offset += pageSize) {
        const number = (start + offset) / pageSize + 1;
        const page = new DataView(chunk.buffer, chunk.byteOffset + offset, pageSize);
        if (this.#unused(number, page).some((range) => !isZero(page, range))) found.push(number);
      }
    }
    return found;
  }

  /** Zeroes a page's unused bytes. Nothing else may write to the file while this object is used. */
  zero(number: number): void {
    if (number > this.#pages) return;
    const position = (number - 1) * this.#pageSize;
    const bytes = this.#read(position, this.#pageSize);
    const page = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const ranges = this.#unused(number, page).filter((range) => !isZero(page, range));
    if (!this.#freelist.has(number)) requireNoCellsIn(page, ranges);
    for (const [start, end] of ranges) writeSync(this.fd, ZEROS, 0, end - start, position + start);
  }

  #unused(number: number, page: DataView): Range[] {
    const start = this.#freelist.get(number);
    // The first page holds only the schema, and its first byte is not a b-tree page's.
    return start === undefined ? unusedInBTreePage(page) : [[start, this.#pageSize]];
  }

  /** The freelist is a chain of trunk pages, each of which lists other free pages. */
  #readFreelist(trunk: number, count: number): void {
    const add = (number: number, start: number): void => {
      if (number < 2 || this.#freelist.has(number)) throw new StorageError(DAMAGED);
      this.#freelist.set(number, start);
    };
    while (trunk !== 0) {
      const page = this.#read((trunk - 1) * this.#pageSize, this.#pageSize);
      const end = 8 + 4 * page.readUint32BE(4);
      if (end > this.#pageSize) throw new StorageError(DAMAGED);
      add(trunk, end);
      for (let offset = 8; offset < end; offset += 4) add(page.readUint32BE(offset), 0);
      trunk = page.readUint32BE(0);
    }
    if (this.#freelist.size !== count) throw new StorageError(DAMAGED);
  }

  #read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.fd, bytes, 0, length, position);
    return bytes;
  }
}

/**
 * Returns the gap between a page's cell pointers and its cells, and the free blocks among the
 * cells. Returns nothing for any other kind of page.
 */
function unusedInBTreePage(page: DataView): Range[] {
  const headerBytes = HEADER_BYTES[page.getUint8(0)];
  if (!headerBytes) return [];
  let end = page.getUint16(5) || 65_536;
  const ranges: Range[] = [[headerBytes + 2 * page.getUint16(3), end]];
  // A free block begins with the offset of the next one, and its own size.
  for (let block = page.getUint16(1); block !== 0; block = page.getUint16(block)) {
    if (block < end || block + 4 > page.byteLength) throw new StorageError(DAMAGED);
    end = block + Math.max(4, page.getUint16(block + 2));
    ranges.push([block + 4, end]);
  }
  if (end > page.byteLength) throw new StorageError(DAMAGED);
  return ranges;
}

/** Throws if a cell begins in any of `ranges`, so that a damaged page is not damaged further. */
function requireNoCellsIn(page: DataView, ranges: Range[]): void {
  if (ranges.length === 0) return;
  const first = HEADER_BYTES[page.getUint8(0)]!;
  const last = Math.min(first + 2 * page.getUint16(3), page.byteLength);
  for (let pointer = first; pointer < last; pointer += 2) {
    const cell = page.getUint16(pointer);
    for (const [start, end] of ranges) {
      if (cell >= start && cell < end) throw new StorageError(DAMAGED);
    }
  }
}

function isZero(page: DataView, [start, end]: Range): boolean {
  let offset = start;
  for (; offset + 4 <= end; offset += 4) if (page.getInt32(offset)) return false;
  for (; offset < end; offset++) if (page.getUint8(offset)) return false;
  return true;
}
