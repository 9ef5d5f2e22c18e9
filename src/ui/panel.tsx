import { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import React, { ReactNode, useSyncExternalStore } from 'react';
import { Task } from '../agent/task';
import { Announcer } from './announcer';
import { ChatView } from './chat/chat-view';
import { NoNotebook, Unopened } from './chat/welcome';
import { LanguagesContext } from './code/highlight';
import { Boundary } from './controls/boundary';
import { focusHome, keepFocus } from './focus';
import { Header } from './header';
import { HistoryView } from './history/history-view';
import { McpView } from './mcp/mcp-view';
import { ModelsView } from './models/models-view';
import { View } from './navigation';
import { PromptView } from './project/prompt-view';
import { RulesView } from './project/rules-view';
import { PanelServices, ServicesContext, useServices } from './services';
import { TranslationContext } from './translation';
import { useFrames } from './use-frames';
import { useObservable } from './use-observable';

export class PanelWidget extends ReactWidget {
  constructor(
    private readonly services: PanelServices,
    private readonly trans: TranslationBundle
  ) {
    super();
    this.addClass('jp-sidecell-app');
    this.node.tabIndex = -1;
    // The browser's own menu has Copy and Paste.
    this.node.dataset.jpSuppressContextMenu = '';
    this.disposed.connect(keepFocus(this.node));
  }

  protected override onActivateRequest(): void {
    focusHome(this.node);
  }

  protected render(): JSX.Element {
    return (
      <TranslationContext.Provider value={this.trans}>
        <ServicesContext.Provider value={this.services}>
          <LanguagesContext.Provider value={this.services.languages}>
            <Panel />
          </LanguagesContext.Provider>
          <Announcer />
        </ServicesContext.Provider>
      </TranslationContext.Provider>
    );
  }
}

function Panel(): JSX.Element {
  const services = useServices();
  const { agent, navigation, notebooks, profiles } = services;
  useFrames(agent, agent);
  useObservable(navigation);
  useObservable(notebooks);
  useObservable(profiles);
  useObservable(services.preferences);
  useObservable(services.projects);
  // Switch tasks without throttling, so that no click or key reaches the previous task.
  const shown = useSyncExternalStore(agent.subscribe, () => agent.shown);
  const bound = notebooks.current !== undefined || shown?.root.log.begun;
  const conversation = bound ? shown : undefined;
  const task = conversation?.root.active;
  const view = viewOf(services, task);
  return (
    <>
      <Header view={view} notebook={task?.workspace.path} />
      {conversation && (
        <ChatView conversation={conversation} hidden={view !== 'chat'} />
      )}
      <Boundary key={view}>{pageOf(view, task, services)}</Boundary>
    </>
  );
}

/** The view that the user chose, or a fallback if it needs a task or a model that is missing. */
function viewOf({ navigation, profiles }: PanelServices, task?: Task): View {
  const { view } = navigation;
  if (view === 'history' && profiles.state === 'ready') {
    return view;
  }
  // An outside agent's task needs no model.
  const lacksModel = profiles.all.length === 0 && !task?.log.begun;
  if (view === 'models' || lacksModel) {
    return 'models';
  }
  return task ? view : 'chat';
}

function pageOf(
  view: View,
  task: Task | undefined,
  { editor, navigation, notebooks, profiles, projects }: PanelServices
): ReactNode {
  if (view === 'history') {
    return <HistoryView />;
  }
  if (view === 'models') {
    return (
      <ModelsView profiles={profiles} onDone={() => navigation.show('chat')} />
    );
  }
  if (!task) {
    const path = notebooks.current;
    return path ? <Unopened path={path} /> : <NoNotebook />;
  }
  const { mode } = task.log.state;
  if (view === 'mcp') {
    return <McpView path={task.workspace.path} />;
  }
  if (view === 'rules') {
    const { path } = task.workspace;
    return (
      <RulesView projects={projects} editor={editor} path={path} mode={mode} />
    );
  }
  return (
    view === 'prompt' && (
      <PromptView key={task.id + mode} preview={() => task.preview()} />
    )
  );
}
