import type { Args, Choice } from '../../../core/types.ts';
import type { Operation, Prepared } from '../adapter.ts';
import { readColor } from '../shared/colors.ts';
import { color, flag, operation, parameters, text } from '../shared/parameters.ts';
import { refuse } from '../shared/refuse.ts';
import { given, quote } from '../shared/words.ts';
import { TARGET } from './call.ts';
import { API, type GiteaClient, repositoryPath } from './client.ts';

function call(summary: string, method: string, endpoint: string, body: Args = {}): Prepared {
  return { action: { action_type: 'api_call', target: TARGET, params: { method, endpoint, body } }, summary };
}

export function giteaTools(client: GiteaClient, current: () => Promise<string | undefined>): Operation[] {
  async function inRepository(summary: string, method: string, rest: string, body?: Args): Promise<Prepared> {
    const repository = (await current()) ?? refuse('No repository is open. Open or create one first.');
    return call(`${summary} in ${repository}.`, method, `${repositoryPath(repository)}/${rest}`, body);
  }
  async function choicesOf(part: string, toChoice: (record: Args) => Choice): Promise<Choice[]> {
    const repository = await current();
    return repository ? (await client.listPart(repository, part)).map(toChoice) : [];
  }
  const named = (part: string, key: string) => (): Promise<Choice[]> =>
    choicesOf(part, (record) => ({ value: record[key], label: String(record[key]) }));
  const numbered = (part: string) => (): Promise<Choice[]> =>
    choicesOf(part, ({ number, title }) => ({
      value: number,
      label: `#${number} ${title}`,
      aliases: [`#${number}`, String(title)],
    }));
  const repositories = async (): Promise<Choice[]> =>
    (await client.repositories()).map(({ full_name, name }) => ({
      value: full_name,
      label: String(full_name),
      aliases: [String(name)],
    }));
  async function openRepository(): Promise<Choice | undefined> {
    const name = await current();
    return name ? { value: name, label: name } : undefined;
  }

  const repository = text('The existing repository');
  const issue = { type: 'integer', minimum: 1, description: 'The existing issue' } as const;
  const issues = numbered('issues');
  const setState = (verb: string, state: string): Operation =>
    operation<{ issue: number }>({
      name: `${verb.toLowerCase()}_issue`,
      title: `${verb} an issue`,
      description: `${verb} an existing issue.`,
      parameters: parameters({ issue }),
      choices: { issue: issues },
      prepare: ({ issue }) => inRepository(`${verb} issue #${issue}`, 'PATCH', `issues/${issue}`, { state }),
    });

  return [
    operation({
      name: 'list_repositories',
      title: 'List repositories',
      description: 'List all the repositories.',
      parameters: parameters({}),
      effect: 'confirmation_required',
      examples: ['Which repos do I have?'],
      prepare: () => call('Read the list of repositories.', 'GET', `${API}/repos/search`),
    }),
    operation<{ repository: string }>({
      name: 'open_repository',
      title: 'Go to a repository',
      description: 'Switch to another existing repository.',
      parameters: parameters({ repository }),
      effect: 'confirmation_required',
      choices: { repository: repositories },
      prepare: ({ repository }) => ({
        action: { action_type: 'navigate', target: repository },
        summary: `Go to ${repository}.`,
      }),
    }),
    operation<{ name: string; description?: string; private?: boolean }>({
      name: 'create_repository',
      title: 'Create a repository',
      description: 'Create a new repository.',
      parameters: parameters(
        { name: { ...text('Name of the repository'), pattern: '^[A-Za-z0-9_.-]+$' } },
        { description: text('Its description'), private: flag('Private rather than public') },
      ),
      prepare: (args) =>
        call(
          `Create the ${args.private ? 'private' : 'public'} repository ${args.name}.`,
          'POST',
          `${API}/user/repos`,
          { ...args, auto_init: true },
        ),
    }),
    operation<{ repository: string; description?: string; private?: boolean }>({
      name: 'update_repository',
      title: 'Change a repository',
      description: 'Change the description or the visibility of an existing repository.',
      parameters: parameters(
        { repository },
        { description: text('The new description'), private: flag('Private rather than public') },
      ),
      choices: { repository: repositories },
      defaults: { repository: openRepository },
      prepare({ repository, ...changes }) {
        if (Object.keys(changes).length === 0) refuse(`Say what to change about ${repository}.`);
        return call(`Change the settings of ${repository}.`, 'PATCH', repositoryPath(repository), changes);
      },
    }),
    operation<{ repository: string }>({
      name: 'delete_repository',
      title: 'Delete a repository',
      description: 'Delete a repository.',
      parameters: parameters({ repository }),
      choices: { repository: repositories },
      prepare: ({ repository }) =>
        call(`Delete ${repository} with all its code and issues, for good.`, 'DELETE', repositoryPath(repository)),
    }),
    operation<{ title: string; body?: string }>({
      name: 'create_issue',
      title: 'Create an issue',
      description: 'Create a new issue.',
      parameters: parameters({ title: text('Title of the issue') }, { body: text('Its body or description') }),
      examples: ['File a bug called "Search is slow"'],
      prepare: (args) => inRepository(`Create the issue ${quote(args.title)}`, 'POST', 'issues', args),
    }),
    setState('Close', 'closed'),
    setState('Reopen', 'open'),
    operation<{ issue: number; title?: string; body?: string }>({
      name: 'edit_issue',
      title: 'Edit an issue',
      description: 'Change the title or body of an existing issue.',
      parameters: parameters({ issue }, { title: text('The new title'), body: text('The new body') }),
      choices: { issue: issues },
      prepare({ issue, ...changes }) {
        if (Object.keys(changes).length === 0) refuse(`Say the new title or body of issue #${issue}.`);
        return inRepository(`Edit issue #${issue}`, 'PATCH', `issues/${issue}`, changes);
      },
    }),
    operation<{ issue: number; comment: string }>({
      name: 'comment',
      title: 'Add a comment',
      description: 'Add a comment to an existing issue.',
      parameters: parameters({ issue, comment: text('The words of the comment') }),
      choices: { issue: issues },
      prepare: ({ issue, comment }) =>
        inRepository(`Comment on #${issue}`, 'POST', `issues/${issue}/comments`, { body: comment }),
    }),
    operation<{ issue: number; user: string }>({
      name: 'assign_issue',
      title: 'Assign an issue',
      description: 'Assign an existing issue to a user.',
      parameters: parameters({ issue, user: text('The user') }),
      choices: { issue: issues, user: named('assignees', 'login') },
      prepare: ({ issue, user }) =>
        inRepository(`Assign #${issue} to ${user} alone`, 'PATCH', `issues/${issue}`, { assignees: [user] }),
    }),
    operation<{ issue: number; label: string }>({
      name: 'label_issue',
      title: 'Label an issue',
      description: 'Put an existing label on an issue.',
      parameters: parameters({ issue, label: text('The existing label') }),
      choices: { issue: issues, label: named('labels', 'name') },
      prepare: ({ issue, label }) =>
        inRepository(`Label #${issue} ${quote(label)}`, 'POST', `issues/${issue}/labels`, { labels: [label] }),
    }),
    operation<{ issue: number; milestone: string }>({
      name: 'set_milestone',
      title: 'Put an issue in a milestone',
      description: 'Put an issue in an existing milestone.',
      parameters: parameters({ issue, milestone: text('The existing milestone') }),
      choices: { issue: issues, milestone: named('milestones', 'title') },
      prepare: ({ issue, milestone }) =>
        inRepository(`Put #${issue} in ${quote(milestone)}`, 'PATCH', `issues/${issue}`, { milestone }),
    }),
    operation<{ name: string; color?: string }>({
      name: 'create_label',
      title: 'Create a label',
      description: 'Create a new label.',
      parameters: parameters({ name: text('Name of the label') }, { color: color('Its colour') }),
      prepare: ({ name, color = 'grey' }) =>
        inRepository(`Create the label ${quote(name)}`, 'POST', 'labels', { name, color: readColor(color) }),
    }),
    operation<{ title: string; description?: string; due?: string }>({
      name: 'create_milestone',
      title: 'Create a milestone',
      description: 'Create a new milestone.',
      parameters: parameters(
        { title: text('Name of the milestone') },
        { due: { ...text('Due date'), format: 'date' }, description: text('Its description') },
      ),
      // Noon keeps the date the same in nearly every time zone.
      prepare: ({ due, ...args }) =>
        inRepository(`Create the milestone ${quote(args.title)}`, 'POST', 'milestones', {
          ...args,
          ...given({ due_on: due && `${due}T12:00:00Z` }),
        }),
    }),
    operation<{ from: string; to: string; title?: string }>({
      name: 'create_pull_request',
      title: 'Create a pull request',
      description: 'Create a pull request from one branch to another.',
      parameters: parameters(
        { from: text('The branch with the changes'), to: text('The branch to merge into') },
        { title: text('Its title') },
      ),
      choices: { from: named('branches', 'name'), to: named('branches', 'name') },
      prepare: ({ from, to, title = from }) =>
        inRepository(`Open a pull request from ${from} to ${to}`, 'POST', 'pulls', { head: from, base: to, title }),
    }),
    operation<{ pull_request: number }>({
      name: 'merge_pull_request',
      title: 'Merge a pull request',
      description: 'Merge an existing pull request.',
      parameters: parameters({ pull_request: { ...issue, description: 'The existing pull request' } }),
      choices: { pull_request: numbered('pulls') },
      prepare: ({ pull_request }) =>
        inRepository(`Merge #${pull_request}`, 'POST', `pulls/${pull_request}/merge`, { Do: 'merge' }),
    }),
    operation<{ tag: string; title?: string }>({
      name: 'create_release',
      title: 'Create a release',
      description: 'Publish a new release with a version tag.',
      parameters: parameters({ tag: text('The tag, such as v2.1') }, { title: text('Its title') }),
      prepare: ({ tag, title = tag }) =>
        inRepository(`Publish the release ${quote(tag)}`, 'POST', 'releases', { tag_name: tag, name: title }),
    }),
  ];
}
