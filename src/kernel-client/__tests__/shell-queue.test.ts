import { KernelMessage } from '@jupyterlab/services';
import { ShellQueue } from '../live/shell-queue';

function request(id: string, type = 'execute_request', subshell?: unknown) {
  return message({ msg_id: id, msg_type: type, subshell_id: subshell });
}

function message(header: object, parent_header = {}, content = {}) {
  return { header, parent_header, content } as KernelMessage.IMessage;
}

function status(to: KernelMessage.IMessage, execution_state: string) {
  return message({ msg_type: 'status' }, to.header, { execution_state });
}

let queue: ShellQueue;

beforeEach(() => {
  queue = new ShellQueue();
});

test('the shell stays busy between two queued cells', () => {
  const [first, second] = [request('1'), request('2')];
  queue.sent(first, false);
  queue.sent(second, false);
  queue.received(status(first, 'busy'));
  queue.received(status(first, 'idle'));
  expect(queue.busy).toBe(true);
  queue.received(status(second, 'busy'));
  queue.received(status(second, 'idle'));
  expect(queue.busy).toBe(false);
});

test("another page's cell is busy, whatever a subshell answers meanwhile", () => {
  queue.received(status(request('theirs'), 'busy'));
  queue.received(status(request('w', 'comm_msg', 'sub'), 'idle'));
  queue.received(status(request('e', 'execute_request', 'sub'), 'idle'));
  expect(queue).toMatchObject({ busy: true, current: 'theirs' });
});

test("an empty object in place of a subshell's id means the main shell", () => {
  queue.received(status(request('r', 'execute_request', {}), 'busy'));
  expect(queue.current).toBe('r');
});

test('a helper does not make the shell busy', () => {
  queue.sent(request('helper'), true);
  queue.received(status(request('helper'), 'busy'));
  expect(queue).toMatchObject({ busy: false, helpers: ['helper'] });
});

test('a request that is dropped without a status is over', () => {
  const dropped = request('1');
  queue.sent(dropped, false);
  queue.received(
    message({ msg_type: 'execute_reply' }, dropped.header, {
      status: 'aborted'
    })
  );
  expect(queue.busy).toBe(false);
});

test('the first answer after a dropped socket ends what was sent before it', () => {
  const [cell, greeting] = [request('1'), request('2', 'kernel_info_request')];
  queue.sent(cell, false);
  queue.received(status(cell, 'busy'));
  queue.disconnected();
  queue.sent(greeting, false);
  expect(queue).toMatchObject({ busy: true, answered: false });
  queue.received(message({ msg_type: 'kernel_info_reply' }, greeting.header));
  expect(queue).toMatchObject({ busy: false, answered: true });
});
