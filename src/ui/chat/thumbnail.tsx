import { Dialog, showDialog } from '@jupyterlab/apputils';
import React, { useEffect, useState } from 'react';
import { StoredImage } from '../../task/attachment';
import { useChat } from '../services';
import { useTrans } from '../translation';

interface Props {
  image: StoredImage;
  /** The title of the call that produced the image. */
  title: string;
}

export function Thumbnail({ image, title }: Props): JSX.Element {
  const { log } = useChat().task;
  const trans = useTrans();
  const [url, setUrl] = useState<string | null>();
  useEffect(() => {
    log.getBlob(image.hash).then(
      base64 => setUrl(`data:${image.mimeType};base64,${base64}`),
      () => setUrl(null)
    );
  }, [image, log]);
  if (url === null) {
    return (
      <p className="jp-sidecell-hint">
        {trans.__('An image could not be loaded.')}
      </p>
    );
  }
  const alt = trans.__('Image from "%1"', title);
  const enlarge = (): void =>
    void showDialog({
      title,
      body: <img className="jp-sidecell-image" src={url} alt={alt} />,
      buttons: [Dialog.okButton({ label: trans.__('Close') })]
    });
  return (
    <button title={trans.__('Enlarge')} disabled={!url} onClick={enlarge}>
      {url && <img className="jp-sidecell-image" src={url} alt={alt} />}
    </button>
  );
}
