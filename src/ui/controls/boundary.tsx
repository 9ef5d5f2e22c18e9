import React, { Component, ReactNode } from 'react';
import { messageOf } from '../../base/errors';
import { Banner } from './banner';

/** Keeps a part that fails to render from taking the whole panel, and its Stop button, with it. */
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
