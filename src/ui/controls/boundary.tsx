import React, { Component, ReactNode } from 'react';
import { messageOf } from '../../base/errors';
import { Banner } from './banner';

/** Contains a rendering error, so that it cannot remove the whole panel and its Stop button. */
export class Boundary extends Component<{ children: ReactNode }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    const { fault } = this.state;
    return fault ? <Banner kind="error" text={fault} /> : this.props.children;
  }
}
