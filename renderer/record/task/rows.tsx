import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props<Item> {
  legend: string;
  noun: string;
  hint: string;
  items: Item[];
  /** What a new row starts as. */
  fresh: Item;
  problemOf: (item: Item, index: number) => string | undefined;
  onChange: (items: Item[]) => void;
  children: (item: Item, put: (item: Item) => void, invalid: boolean) => ReactNode;
}

/** A list in a form, to add to and take from. */
export function Rows<Item>({
  legend,
  noun,
  hint,
  items,
  fresh,
  problemOf,
  onChange,
  children,
}: Props<Item>): ReactNode {
  return (
    <fieldset className="field task-rows">
      <legend>{legend}</legend>
      {items.map((item, index) => {
        const problem = problemOf(item, index);
        return (
          <div key={index} className="field" role="group" aria-label={`${noun} ${index + 1}`}>
            <div className="line">
              {children(item, (changed) => onChange(items.with(index, changed)), problem !== undefined)}
              <button
                type="button"
                className="icon-button"
                aria-label={`Remove this ${noun}`}
                onClick={() => onChange(items.toSpliced(index, 1))}
              >
                <X />
              </button>
            </div>
            {problem && <p className="problem">{problem}</p>}
          </div>
        );
      })}
      <p className="line">
        <button type="button" className="control" onClick={() => onChange([...items, fresh])}>
          <Plus />
          Add a {noun}
        </button>
        <span className="muted">{hint}</span>
      </p>
    </fieldset>
  );
}
