/** Such as "2.7 GB" or "17 MB". */
export function sizeOf(bytes: number): string {
  const large = bytes >= 1e9;
  return (bytes / (large ? 1e9 : 1e6)).toLocaleString(undefined, {
    style: 'unit',
    unit: large ? 'gigabyte' : 'megabyte',
    maximumFractionDigits: large || bytes < 1e7 ? 1 : 0
  });
}
