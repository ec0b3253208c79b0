// A port, compared with its original.
export function comparisonView() {
  return [];
}
