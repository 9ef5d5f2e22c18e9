import React from 'react';
import { Setup } from '../../mcp/servers';
import { labelOf } from '../../modes/source';
import { Translation } from '../../base/translation';
import { NoticeBar } from '../project/notices';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { useSetup } from './use-setup';

const POLL_MS = 5000;

function noticesOf({ files, servers }: Setup, trans: Translation): string[] {
  const failed = servers.filter(({ state }) => state === 'failed');
  const ofFiles = files.flatMap(({ source, verdict, faults, review }) => {
    const file = labelOf(source);
    if (verdict === 'pending' && review.length > 0) {
      return trans.__(
        'The MCP servers in %1 start once you accept them.',
        file
      );
    }
    return verdict !== 'declined' && faults[0] ? `${file}: ${faults[0]}` : [];
  });
  const ofServers = trans._n(
    'The MCP server %2 is not running.',
    'The MCP servers %2 are not running.',
    failed.length,
    failed.map(({ entry }) => entry.name).join(', ')
  );
  return failed.length > 0 ? [...ofFiles, ofServers] : ofFiles;
}

/** Explains why some of a notebook's MCP servers are not in use. */
export function McpNotices({ path }: { path: string }): JSX.Element {
  const { navigation } = useServices();
  const trans = useTrans();
  const setup = useSetup(path, POLL_MS);
  return (
    <NoticeBar
      notices={setup ? noticesOf(setup, trans) : []}
      onReview={() => navigation.show('mcp')}
    />
  );
}
