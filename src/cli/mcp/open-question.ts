import { Agent } from '../../agent/agent';
import { wasAsking } from '../../agent/driving/recovery';
import { Host } from '../../agent/host';
import { Task } from '../../agent/task';

/**
 * Whether a notebook's latest task waits for the user. This does not open the task, which would
 * ask again here, and keep the lease from the page where the user can answer.
 */
export async function hasOpenQuestion(
  host: Host,
  path: string
): Promise<boolean> {
  const tasks = await new Agent(host).history(path);
  const latest = tasks.find(({ notebook }) => notebook === path);
  if (latest?.status !== 'active' && latest?.status !== 'delegated') {
    return false;
  }
  return wasAsking((await Task.load(host, latest.id)).active.log);
}
