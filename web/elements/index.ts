// Importing this module defines the elements. Each folder's module calls `define` for its own.
export {};
