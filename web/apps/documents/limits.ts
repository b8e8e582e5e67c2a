const MEBIBYTE = 1024 * 1024;

export const DOCUMENT_LIMITS = {
  fileBytes: 32 * MEBIBYTE,
  unpackedBytes: 64 * MEBIBYTE,
  archiveEntries: 4_096,
  filledCells: 200_000,
  undoSteps: 50,
} as const;
