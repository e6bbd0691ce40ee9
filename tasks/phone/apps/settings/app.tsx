import { SearchX, Settings } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { App, ScreenProps } from '../../app.ts';
import { AppBar, Badge, Empty, Field, matches, Row, SearchBox } from '../../kit/kit.tsx';
import { isOn, SWITCHES } from '../../system-settings.ts';
import { SECTIONS, type Item } from './sections.ts';
import './settings.css';

/** What it changes is the phone's, and outlives this app's data. */
type Props = ScreenProps<object>;

export const app: App<object> = {
  Icon: Settings,
  colour: '#5d6b82',
  initial: () => ({}),
  Screen(props) {
    const section = SECTIONS.find(({ screen }) => screen === props.route.screen);
    if (!section) return <Overview {...props} />;
    return (
      <>
        <AppBar title={section.title} onBack={props.back} />
        <div className="content">
          {section.items.map((item) => (
            <Control key={item.title} item={item} {...props} />
          ))}
        </div>
      </>
    );
  },
};

function Overview({ open }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const rows = SECTIONS.flatMap((section) => {
    const titles = section.items.map(({ title }) => title);
    const own = { section, title: section.title, summary: titles.slice(0, 2).join(', ') };
    const inner = query.trim() ? titles.map((title) => ({ section, title, summary: section.title })) : [];
    return [own, ...inner].filter(({ title }) => matches(query, title));
  });
  return (
    <>
      <AppBar title="Settings" />
      <SearchBox label="Search settings" value={query} onText={setQuery} />
      <div className="content">
        {rows.map(({ section: { screen, Icon, colour }, ...words }) => (
          <Row
            key={words.title}
            {...words}
            before={<Badge Icon={Icon} colour={colour} />}
            onClick={() => open({ screen })}
          />
        ))}
        {rows.length === 0 && <Empty Icon={SearchX}>No results</Empty>}
      </div>
    </>
  );
}

function Control({ item, settings, putSetting }: Props & { item: Item }): ReactNode {
  switch (item.kind) {
    case 'fact':
      return <Row title={item.title} summary={item.summary} />;
    case 'switch': {
      const { namespace, name, on, off } = SWITCHES[item.name];
      const checked = isOn(settings, item.name);
      const flip = (): void => putSetting(namespace, name, checked ? off : on);
      return <Row id={name} role="switch" title={item.title} summary={item.summary} checked={checked} onClick={flip} />;
    }
    case 'slider':
      return (
        <div className="slider">
          {item.title}
          <input
            id={item.name}
            type="range"
            aria-label={item.title}
            max={item.max}
            value={settings.system[item.name] ?? 0}
            onChange={({ target }) => putSetting('system', item.name, target.value)}
          />
        </div>
      );
    case 'choice':
      return (
        <div role="radiogroup" aria-label={item.title}>
          <h2>{item.title}</h2>
          {Object.entries(item.options).map(([value, title]) => (
            <Row
              key={value}
              role="radio"
              title={title}
              checked={settings.system[item.name] === value}
              onClick={() => putSetting('system', item.name, value)}
            />
          ))}
        </div>
      );
    case 'text': {
      const { namespace, name, title } = item;
      return (
        <Field
          id={name}
          label={title}
          value={settings[namespace][name] ?? ''}
          onText={(text) => putSetting(namespace, name, text)}
        />
      );
    }
  }
}
