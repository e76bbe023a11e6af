/** The largest file that is read. The largest one seen in public code has 99 KB. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** How many names, values, signs and comments a file may have. Memory grows with these, and hardly with the text of strings. */
export const MAX_TOKENS = 2_000_000;

/** How deep blocks, brackets and strings may nest. */
export const MAX_NESTING = 100;

/** How deep one expression's tree may be, which also bounds a chain of operators. */
export const MAX_TREE_DEPTH = 1000;
