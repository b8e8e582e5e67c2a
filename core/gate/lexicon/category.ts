/** A family of things that may be ruled out together. Every field is a comma-separated list. */
export interface Category {
  /** What a request calls it. These are members too. */
  names: string;
  members?: string;
  /** Members only when written as a name: "a quick Grab", but not "grab lunch". */
  brands?: string;
  /** Usually made with it, so "on gluten-free bread" later in the sentence clears them. */
  dishes?: string;
  /** Other categories, by key. */
  includes?: string;
  /** Words before a member that make it a substitute: "oat" milk. */
  swaps?: string;
  /** Phrases that hold a member's name and are something else: "butter beans". */
  lookalikes?: string;
}
