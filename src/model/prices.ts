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

/** A model's window, and the size of a request from which its tokens cost more. */
export async function listedLimits(
  profile: Profile
): Promise<{ window?: number; priceStep?: number }> {
  const listed = await lookUp({ input: 0, output: 0 }, profile);
  const price = listed?.model_price.input_mtok;
  const step =
    typeof price === 'object'
      ? price.tiers.find(tier => tier.price > price.base)
      : undefined;
  return { window: listed?.model.context_window, priceStep: step?.start };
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
      // Gemini's ids may have a prefix that the table's lack.
      model.replace(/^models\//, ''),
      { provider }
    );
  } catch {
    // Counts that do not add up, or a table that fails to load, must not cost a reply.
    return null;
  }
}
