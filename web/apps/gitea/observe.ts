import type { Args, Json } from '../../../core/types.ts';
import { type AppElement, element } from '../protocol.ts';
import { clip } from '../shared/words.ts';
import { type GiteaClient, nameIn } from './client.ts';

/** The parts of a repository, with the type of their elements, the start of their ids, and the field that ends them. */
const PARTS = [
  { part: 'issues', type: 'issue', prefix: 'issue', key: 'number' },
  { part: 'pulls', type: 'pull_request', prefix: 'pr', key: 'number' },
  { part: 'milestones', type: 'milestone', prefix: 'milestone', key: 'id' },
  { part: 'labels', type: 'label', prefix: 'label', key: 'id' },
  { part: 'issues/comments', type: 'comment', prefix: 'comment', key: 'id' },
  { part: 'releases', type: 'release', prefix: 'release', key: 'id' },
];

const NAMED = ['owner', 'user', 'author', 'assignee', 'milestone', 'head', 'base', 'merged_by'];
const NAMED_LISTS = ['labels', 'assignees', 'requested_reviewers'];

/** Gitea's own fields. Nested records become their names, and the others are left out. */
function flatten(record: Args): Args {
  const value: Args = {};
  for (const [key, member] of Object.entries(record)) {
    if (NAMED_LISTS.includes(key)) value[key] = ((member ?? []) as Json[]).map(nameIn);
    else if (NAMED.includes(key) && typeof member === 'object') value[key] = nameIn(member);
    else if (key === 'color') value[key] = `#${String(member).replace('#', '')}`;
    else if (typeof member !== 'object' || member === null || key === 'topics') value[key] = member;
  }
  return value;
}

export function repositoryElement(record: Args): AppElement {
  return element({
    id: `repo:${record.full_name}`,
    type: 'repository',
    label: String(record.full_name),
    value: flatten(record),
  });
}

export async function contentsOf(client: GiteaClient, repository: string): Promise<AppElement[]> {
  const lists = await Promise.all(PARTS.map(({ part }) => client.listPart(repository, part)));
  return PARTS.flatMap(({ type, prefix, key }, index) =>
    lists[index].map((record) => {
      const value = flatten(record);
      if (type === 'comment')
        value.issue_number = Number(/\d+$/.exec(String(record.issue_url || record.pull_request_url)));
      const label = clip(String(record.title || record.name || record.tag_name || record.body || ''), 120);
      return element({ id: `${prefix}:${record[key]}`, type, label, value, metadata: { repository } });
    }),
  );
}
