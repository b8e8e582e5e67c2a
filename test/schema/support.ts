export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}
