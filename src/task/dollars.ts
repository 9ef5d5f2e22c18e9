/** Such as "$1.25" or "$0.004". */
export function dollars(amount: number): string {
  return amount.toLocaleString(undefined, {
    style: 'currency',
    currency: 'USD',
    ...(amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 1 } : {})
  });
}
