import React, { useMemo } from 'react';
import { Conversation } from '../../agent/conversation';
import { Composer } from '../composer/composer';
import { Driver, LeftRunning, ToBackground } from '../dock/driver';
import { Footer } from '../dock/footer';
import { Notices } from '../dock/notices';
import { Queue } from '../dock/queue';
import { Status } from '../dock/status';
import { McpNotices } from '../mcp/notices';
import { ProjectNotices } from '../project/notices';
import { ChatContext, useServices } from '../services';
import { UndoBar } from '../undo/buttons';
import { TaskPath } from './task-path';
import { Todos } from './todos';
import { Transcript } from './transcript';
import { Welcome } from './welcome';

interface Props {
  conversation: Conversation;
  /** The chat stays mounted behind other views, to keep the draft and the scroll position. */
  hidden: boolean;
}

export function ChatView({ conversation, hidden }: Props): JSX.Element {
  const { navigation, preferences, projects } = useServices();
  const task = navigation.taskOf(conversation);
  const chat = useMemo(() => ({ conversation, task }), [conversation, task]);
  const { mode, todos } = task.log.state;
  return (
    <ChatContext.Provider value={chat}>
      <div className="jp-sidecell-view" hidden={hidden}>
        <ProjectNotices
          projects={projects}
          mode={mode}
          path={task.workspace.path}
          onOpenRules={() => navigation.show('rules')}
        />
        <McpNotices path={task.workspace.path} />
        <TaskPath />
        {preferences.value.todoList && todos.length > 0 && <Todos />}
        {task.log.begun ? <Transcript key={task.id} /> : <Welcome />}
        <div className="jp-sidecell-dock">
          <Notices />
          <Queue />
          <Progress conversation={conversation} />
          <Composer />
          <Footer />
        </div>
      </div>
    </ChatContext.Provider>
  );
}

function Progress({ conversation }: Pick<Props, 'conversation'>): JSX.Element {
  const { busy, driver, root, running } = conversation;
  if (!busy) {
    return driver ? <Driver claim={driver} /> : <UndoBar />;
  }
  const { activity, log } = root.active;
  const asks = activity.question && activity.question.kind !== 'slow';
  return (
    <>
      {running ? <Status /> : <LeftRunning />}
      {!asks && !driver && !log.state.agent && <ToBackground />}
    </>
  );
}
