import { Columns2, Trash2 } from 'lucide-react';
import { useCallback, useEffect, useMemo, type ReactNode } from 'react';
import type { Library } from '../../server/api.ts';
import { useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { useTopic } from '../data/use-topic.ts';
import { useWorkspace } from '../data/workspace.ts';
import { ImportButton } from '../importing/import-button.tsx';
import { MOD, useShortcuts } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { toastError } from '../parts/toast.tsx';
import { countOf } from '../parts/wording.ts';
import { campaignLink, runLink } from '../route.ts';
import { RUN_COLUMNS } from './columns.tsx';
import { undoLastDeletion } from './deleting.tsx';
import { FilterBar } from './filter-bar.tsx';
import { filterIn, linkWith, type Filter, type FilterName } from './filter.ts';
import { FirstSteps } from './first-steps.tsx';
import { ListTable } from './list-table.tsx';
import { SearchBox } from './search-box.tsx';
import { TrashList } from './trash-list.tsx';
import { useAddress } from './use-address.ts';
import { useRowActions } from './use-row-actions.ts';
import { useRows } from './use-rows.ts';
import { useSelection } from './use-selection.ts';
import './library-page.css';

const LISTS = ['runs', 'campaigns', 'trash'] as const;
type List = (typeof LISTS)[number];

const MENUS: FilterName[] = ['task', 'agent', 'surface', 'outcome', 'pattern', 'silent', 'label', 'mode'];
const NEWEST_FIRST = '-started';

export function LibraryPage(): ReactNode {
  const { folder, index } = useWorkspace();
  const library = useField(index, 'library');
  const error = useField(index, 'error');
  return (
    <Page aside={<span className="clip mono">{folder}</span>}>
      <h1 className="unseen">Runs</h1>
      {error && <Notice tone="bad">{error}</Notice>}
      {library && library.problems.length > 0 && <Problems problems={library.problems} />}
      {library ? <Lists library={library} /> : !error && <Blank title="Reading the lab…" />}
    </Page>
  );
}

function Lists({ library }: { library: Library }): ReactNode {
  const workspace = useWorkspace();
  const { source, view } = workspace;
  // `#/` is the library as it was left, so that the way back from a run keeps the filters.
  const [{ path, query, link }, setLink] = useAddress(
    useCallback((hash: string) => (/^#?\/?$/.test(hash) && view.value.library) || hash, [view]),
  );
  const list = LISTS.find((each) => each === path) ?? 'runs';
  useEffect(() => {
    if (path === 'runs' || path === 'campaigns') view.update({ library: link });
  }, [view, path, link]);
  const filter = useMemo(() => filterIn(query), [query]);
  const sort = query.get('sort') ?? undefined;
  const show = (change: { list?: List; filter?: Filter; sort?: string }): void =>
    setLink(
      linkWith(change.list ?? list, {
        ...(change.filter ?? filter),
        sort: change.list ? undefined : (change.sort ?? sort),
      }),
    );

  const { value: trash } = useLoad(
    useCallback(() => source.call('trash'), [source]),
    useTopic('trash'),
  );
  const { all, runs, campaigns, columns } = useRows(library, filter, sort ?? '');
  const [rows, total, noun] =
    list === 'campaigns' ? [campaigns, library.campaigns.length, 'campaign'] : [runs, all.length, 'run'];
  const selection = useSelection(rows);
  const { chosen } = selection;

  const empty = all.length + library.campaigns.length === 0;
  const { remove, compare } = useRowActions(empty || list === 'trash' ? undefined : list, rows, selection);
  useShortcuts([
    {
      keys: Object.fromEntries(LISTS.map((each, at) => [at + 1, () => show({ list: each })])),
      hint: ['1 2 3', 'runs, campaigns, trash'],
      quiet: empty,
    },
    {
      keys: { 'Mod+z': () => void undoLastDeletion(workspace).catch(toastError) },
      hint: [`${MOD}+Z`, 'restore what was deleted last'],
      quiet: true,
    },
  ]);
  if (empty && !trash?.length && list !== 'trash') return <FirstSteps />;

  const table = { selection, sort: sort ?? NEWEST_FIRST, onSort: (by: string) => show({ sort: by }) };
  const tabs = [
    { id: 'runs', title: 'Runs', count: runs.length },
    { id: 'campaigns', title: 'Campaigns', count: campaigns.length },
    { id: 'trash', title: 'Trash', count: trash?.length },
  ] satisfies { id: List; title: string; count?: number }[];
  let content: ReactNode;
  if (list === 'trash') content = trash && <TrashList deletions={trash} />;
  else if (empty) content = <FirstSteps />;
  else if (rows.length === 0)
    content = <Blank title={total > 0 ? 'Nothing fits these filters' : `This lab has no ${list}`} />;
  else if (list === 'runs')
    content = <ListTable name="Runs" columns={RUN_COLUMNS} rows={runs} linkOf={runLink} {...table} />;
  else content = <ListTable name="Campaigns" columns={columns} rows={campaigns} linkOf={campaignLink} {...table} />;

  return (
    <>
      <div className="tab-bar library-tabs line">
        <Tabs label="List" tabs={tabs} selected={list} onSelect={(each) => show({ list: each })} />
        {list !== 'trash' && (
          <span className="push muted" role="status">
            {rows.length < total
              ? `${rows.length.toLocaleString('en')} of ${countOf(total, noun)}`
              : countOf(total, noun)}
            {chosen.size > 0 && `, ${chosen.size.toLocaleString('en')} selected`}
          </span>
        )}
        {list === 'runs' && chosen.size === 2 && (
          <button className="control" onClick={compare}>
            <Columns2 />
            Compare
          </button>
        )}
        {list !== 'trash' && chosen.size > 0 && (
          <button className="control" onClick={remove}>
            <Trash2 />
            Delete
          </button>
        )}
        {list !== 'trash' && !empty && <ImportButton />}
      </div>
      {list !== 'trash' && !empty && (
        <div className="filter-bar line" role="search">
          <SearchBox text={filter.q ?? ''} onChange={(q) => show({ filter: { ...filter, q } })} />
          <FilterBar
            menus={MENUS}
            elsewhere={['q']}
            runs={all}
            filter={filter}
            onChange={(to) => show({ filter: to })}
          />
        </div>
      )}
      {content}
    </>
  );
}

function Problems({ problems }: { problems: string[] }): ReactNode {
  return (
    <Notice tone="warn">
      <details>
        <summary>{countOf(problems.length, 'file')} could not be read</summary>
        {problems.map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
      </details>
    </Notice>
  );
}
