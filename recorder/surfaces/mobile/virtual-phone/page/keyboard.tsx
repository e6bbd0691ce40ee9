import {
  ArrowBigUp,
  ArrowRightToLine,
  Check,
  CornerDownLeft,
  Delete,
  Search,
  SendHorizontal,
  Space,
} from 'lucide-react';
import { createElement, useState, type ReactNode } from 'react';
import type { Field } from './protocol.ts';
import { keepFocus, SoftKey } from './soft-key.tsx';
import { request } from './store.ts';

const PAGES = {
  letters: ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'],
  symbols: ['1234567890', '@#$_&-+()/', '*"\':;!?'],
  more: ['~`|•√π÷×§∆', '£€¥^°={}\\', '%©®™[]<>'],
};
const ACTION_ICONS = { Enter: CornerDownLeft, Search, Send: SendHorizontal, Next: ArrowRightToLine, Done: Check };

/** `bare`: the strip that ADB Keyboard shows in place of keys. */
export function Keyboard({ field, bare }: { field: Field; bare: boolean }): ReactNode {
  const [page, setPage] = useState<keyof typeof PAGES>('letters');
  const [shifted, setShifted] = useState(false);
  const ActionIcon = ACTION_ICONS[field.action];

  const type = (text: string): void => {
    request({ kind: 'text', text });
    setShifted(false);
  };
  const keys = (row = ''): ReactNode =>
    [...(shifted && page === 'letters' ? row.toUpperCase() : row)].map((text) => (
      <SoftKey key={text.toLowerCase()} label={text} onPress={() => type(text)}>
        {text}
      </SoftKey>
    ));
  const space = (
    <SoftKey label="Space" className="space" onPress={() => type(' ')}>
      {field.layout === 'digits' && <Space size={20} />}
    </SoftKey>
  );
  const erase = (
    <SoftKey label="Delete" className="function" onPress={() => request({ kind: 'key', key: 'Backspace' })}>
      <Delete size={21} />
    </SoftKey>
  );
  const enter = (
    <SoftKey label={field.action} className="function enter" onPress={() => request({ kind: 'key', key: 'Enter' })}>
      <ActionIcon size={20} />
    </SoftKey>
  );
  const turn = (label: string, cap: string, to: keyof typeof PAGES): ReactNode => (
    <SoftKey label={label} className="function" onPress={() => setPage(to)}>
      {cap}
    </SoftKey>
  );
  const shift = (
    <SoftKey label="Shift" className="function" onPress={() => setShifted(!shifted)}>
      <ArrowBigUp size={22} fill={shifted ? 'currentColor' : 'none'} />
    </SoftKey>
  );
  const modifier = {
    letters: shift,
    symbols: turn('More symbols', '=\\<', 'more'),
    more: turn('Symbols', '?123', 'symbols'),
  };
  const pageKey = page === 'letters' ? turn('Symbols', '?123', 'symbols') : turn('Letters', 'ABC', 'letters');
  const [first, second, third] = PAGES[page];
  const rows =
    field.layout === 'digits'
      ? [[keys('123-')], [keys('456'), space], [keys('789'), erase], [keys(',0.'), enter]]
      : [
          [keys(first)],
          [keys(second)],
          [modifier[page], keys(third), erase],
          [pageKey, keys(','), space, keys('.'), enter],
        ];

  return (
    <div className={`keyboard ${field.layout}`} data-window="keyboard" ref={keepFocus}>
      {bare ? 'ADB Keyboard {ON}' : rows.map((row, index) => createElement('div', { key: index }, ...row))}
    </div>
  );
}
