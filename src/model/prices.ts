/** Prices and window sizes from the table that ships with genai-prices. Nothing is fetched. */
import type { PriceCalculation } from '@pydantic/genai-prices';
import { Profile } from './profile';
import { Counts } from './wire';

export async function costOf(
  usage: Counts,
  profile: Profile
): Promise<number | undefined> {
  return (await lookUp(usage, profile))?.total_price;
}

export async function listedWindow(
  profile: Profile
): Promise<number | undefined> {
  return (await lookUp({ input: 0, output: 0 }, profile))?.model.context_window;
}

async function lookUp(
  { input, output, cached, cacheWritten }: Counts,
  { model, baseUrl }: Profile
): Promise<PriceCalculation | null> {
  try {
    const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
    // Behind a gateway, the model's name alone tells whose it is.
    const provider = findProvider({ providerApiUrl: baseUrl });
    return calcPrice(
      {
        input_tokens: input,
        output_tokens: output,
        cache_read_tokens: cached,
        cache_write_tokens: cacheWritten
      },
      model,
      { provider }
    );
  } catch {
    // Counts that do not add up, or a table that fails to load, must not cost a reply.
    return null;
  }
}
