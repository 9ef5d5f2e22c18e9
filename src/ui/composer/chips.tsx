import { closeIcon } from '@jupyterlab/ui-components';
import React, { useEffect, useMemo, useRef, useState } from 'react';
import { textAllowance } from '../../agent/attachments';
import { PER_IMAGE } from '../../agent/context/usage';
import { Chip, MessageDraft } from '../../composer/drafts/message-draft';
import { Connection } from '../../model/connection';
import { Attachment, StoredAttachment } from '../../task/attachment';
import { countTokens } from '../../base/budget';
import { IMAGES_PER_RESULT } from '../../describe/output-text';
import { Translation } from '../../base/translation';
import { Thumbnail } from '../chat/thumbnail';
import { Icon, IconButton } from '../controls/buttons';
import { shortCount } from '../format';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { useTaskProfile } from '../use-task-profile';
import { iconOf } from './icons';

const TOOLTIP_LENGTH = 400;

type Limits = Pick<Connection, 'contextWindow' | 'vision'>;

/** The draft's attachments, each with its estimated tokens. */
export function DraftChips({ draft }: { draft: MessageDraft }): JSX.Element {
  const trans = useTrans();
  const { chips } = draft;
  const limits = useLimits();
  const costs = useMemo(() => costsOf(chips, limits), [chips, limits]);
  const warning = imageWarning(chips, limits, trans);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [chips.length]);
  return (
    <>
      <ul
        ref={list}
        className="jp-sidecell-chips"
        aria-label={trans.__('Attachments')}
      >
        {chips.map(
          ({ id, attachments: [first] }, index) =>
            first && (
              <li key={id} className="jp-sidecell-chip">
                <Name {...first} />{' '}
                <span className="jp-sidecell-tag">
                  {trans.__('%1 tokens', shortCount(costs[index] ?? 0))}
                </span>
                <IconButton
                  icon={closeIcon}
                  label={trans.__('Remove %1', first.label)}
                  onClick={() => draft.remove(id)}
                />
              </li>
            )
        )}
      </ul>
      {warning && <p className="jp-sidecell-hint">{warning}</p>}
    </>
  );
}

/** A sent message's attachments. Each unfolds to show what the model was given. */
export function SentChips(props: {
  attachments: readonly StoredAttachment[];
}): JSX.Element {
  const trans = useTrans();
  const [open, setOpen] = useState<StoredAttachment>();
  return (
    <>
      <ul className="jp-sidecell-chips" aria-label={trans.__('Attachments')}>
        {props.attachments.map((attachment, index) => (
          <li key={index}>
            <button
              className="jp-sidecell-chip"
              aria-expanded={attachment === open}
              onClick={() =>
                setOpen(attachment === open ? undefined : attachment)
              }
            >
              <Name {...attachment} />
            </button>
          </li>
        ))}
      </ul>
      {open?.text && (
        <pre className="jp-sidecell-attached" tabIndex={0}>
          {open.text}
        </pre>
      )}
      {open?.image && (
        <Thumbnail
          key={open.image.hash}
          image={open.image}
          title={open.label}
        />
      )}
    </>
  );
}

function Name({ kind, label, text = '', image }: Attachment): JSX.Element {
  return (
    <>
      {image && 'base64' in image ? (
        <img alt="" src={`data:${image.mimeType};base64,${image.base64}`} />
      ) : (
        <Icon icon={iconOf(kind)} />
      )}
      <span
        className="jp-sidecell-chip-label"
        dir="auto"
        title={`${label}\n${text.slice(0, TOOLTIP_LENGTH)}`.trim()}
      >
        {label}
      </span>
    </>
  );
}

/** The limits of the model that will get the message, once they are known. */
function useLimits(): Limits | undefined {
  const { profiles } = useServices();
  const profile = useTaskProfile();
  const [limits, setLimits] = useState<Limits>();
  useEffect(() => {
    let wanted = true;
    // Errors are ignored here, because sending the message reports a broken profile.
    void profiles
      .connect(profile?.id)
      .catch(() => undefined)
      .then(connection => wanted && setLimits(connection));
    return () => void (wanted = false);
  }, [profile, profiles]);
  return limits;
}

function costsOf(chips: readonly Chip[], limits: Limits | undefined): number[] {
  const { contextWindow = Infinity, vision = true } = limits ?? {};
  const all = chips.flatMap(chip => chip.attachments);
  const most = textAllowance(all, contextWindow);
  const costOf = ({ text = '', image }: Attachment): number =>
    Math.min(most, countTokens(text)) + (image && vision ? PER_IMAGE : 0);
  return chips.map(({ attachments }) =>
    attachments.reduce((sum, it) => sum + costOf(it), 0)
  );
}

function imageWarning(
  chips: readonly Chip[],
  limits: Limits | undefined,
  trans: Translation
): string | undefined {
  const images = chips.flatMap(chip => chip.attachments).filter(it => it.image);
  if (images.length > 0 && limits?.vision === false) {
    return trans.__('This model does not see images.');
  }
  return images.length > IMAGES_PER_RESULT
    ? trans.__('Only the first %1 images are sent.', IMAGES_PER_RESULT)
    : undefined;
}
