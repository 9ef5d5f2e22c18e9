import { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import { Throttler } from '@lumino/polling';
import React from 'react';
import { Conversation } from '../../agent/conversation';
import { messageOf } from '../../base/errors';
import { Review, reviewOf } from '../../undo/review';
import { LanguagesContext } from '../code/highlight';
import { Banner } from '../controls/banner';
import { keepFocus } from '../focus';
import { reporting } from '../project/dialogs';
import { TranslationContext } from '../translation';
import { confirmInDialog } from '../undo/confirm';
import { ReviewActions, ReviewContext } from './context';
import { ReviewView } from './review-view';

/** The least time between two comparisons, in ms. */
const PAUSE = 500;

interface Options extends Pick<ReviewActions, 'showCell' | 'showFile'> {
  conversation: Conversation;
  languages: IEditorLanguageRegistry;
  trans: TranslationBundle;
}

/** The review of a task, which follows the task and its documents while it is on show. */
export class ReviewWidget extends ReactWidget {
  private readonly comparing = new Throttler(() => this.compare(), {
    limit: PAUSE,
    edge: 'trailing'
  });
  private outcome: { review: Review } | { fault: string } | undefined;
  private comparisons = 0;
  private reverting = false;

  constructor(private readonly options: Options) {
    super();
    this.addClass('jp-sidecell-app');
    this.addClass('jp-sidecell-verify-report');
    this.addClass('jp-sidecell-review');
    this.node.tabIndex = -1;
    this.disposed.connect(keepFocus(this.node));
    this.disposed.connect(options.conversation.subscribe(() => this.refresh()));
    this.disposed.connect(() => this.comparing.dispose());
  }

  /** To be called when a document may have changed. */
  refresh(): void {
    if (this.isVisible) {
      // Disposing rejects the call that is waiting.
      this.comparing.invoke().catch(() => undefined);
    }
  }

  protected override onAfterShow(): void {
    void this.compare();
  }

  protected render(): JSX.Element {
    const { conversation, languages, trans } = this.options;
    const { outcome } = this;
    return (
      <TranslationContext.Provider value={trans}>
        <LanguagesContext.Provider value={languages}>
          <ReviewContext.Provider value={this.actions}>
            <div className="jp-sidecell-view">
              {!outcome ? (
                <p>{trans.__('Comparing…')}</p>
              ) : 'fault' in outcome ? (
                <Banner kind="error" text={outcome.fault} />
              ) : (
                <ReviewView
                  conversation={conversation}
                  review={outcome.review}
                />
              )}
            </div>
          </ReviewContext.Provider>
        </LanguagesContext.Provider>
      </TranslationContext.Provider>
    );
  }

  private get actions(): ReviewActions {
    const { conversation, showCell, showFile } = this.options;
    return {
      language: conversation.root.log.state.system?.language ?? '',
      locked: conversation.running,
      revert: work => void this.revert(work),
      showCell,
      showFile
    };
  }

  /** A second press must not act on a list that is about to change. */
  private async revert(
    work: Parameters<ReviewActions['revert']>[0]
  ): Promise<void> {
    const { conversation, trans } = this.options;
    if (!this.reverting) {
      this.reverting = true;
      await reporting(trans.__('Not all could be restored'), async () => {
        await work(conversation.undo, confirmInDialog(trans));
      });
      await this.compare();
      this.reverting = false;
    }
  }

  private async compare(): Promise<void> {
    const { root, undo } = this.options.conversation;
    const turn = ++this.comparisons;
    const outcome = await reviewOf(undo.timeline.inEffect, root.workspace).then(
      review => ({ review }),
      (error: unknown) => ({ fault: messageOf(error) })
    );
    if (turn === this.comparisons && !this.isDisposed) {
      this.outcome = outcome;
      this.update();
    }
  }
}
