import { Choice } from '../../server/mcp';
import { Server } from '../../mcp/server';
import { reporting } from '../project/dialogs';
import { useServices } from '../services';
import { useTrans } from '../translation';

export interface ServerProps {
  /** The notebook's path. */
  path: string;
  server: Server;
}

/** Stores one of the user's choices about a server. */
export function useChoose({
  path,
  server
}: ServerProps): (choice: Choice) => void {
  const { mcp } = useServices();
  const trans = useTrans();
  return choice =>
    void reporting(trans.__('Could not store your choice'), () =>
      mcp.choose(path, server.entry, choice)
    );
}
