/** A random id in the one form that every provider accepts: nine letters or digits. */
export function newCallId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(9)), byte =>
    (byte % 36).toString(36)
  ).join('');
}
