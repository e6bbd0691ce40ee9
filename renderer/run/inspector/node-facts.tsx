import { Fragment, type ReactNode } from 'react';
import { LongText } from '../../parts/long-text.tsx';
import type { OutlineNode, OutlineRow } from '../../snapshot/outline.ts';
import { describePoint } from '../describe-event.ts';

/** A node's box and properties. One that differs has both of its values. */
export function NodeFacts({ row }: { row: OutlineRow | undefined }): ReactNode {
  const node = row?.after ?? row?.before;
  const [old, now] = [factsOf(row?.before ?? node), factsOf(node)];
  return (
    <section className="node-facts" aria-label="Node" tabIndex={0} data-scrolls>
      {node ? (
        <p>
          <strong>{node.label}</strong> <span className="muted">{row?.change}</span>
        </p>
      ) : (
        <p className="muted">Pick a node, here or on the picture, to see its box and properties.</p>
      )}
      <dl className="facts">
        {[...new Set([...old.keys(), ...now.keys()])].map((name) => (
          <Fragment key={name}>
            <dt className="muted">{name}</dt>
            {old.get(name) === now.get(name) ? (
              <dd>
                <LongText text={now.get(name) ?? ''} />
              </dd>
            ) : (
              <dd className="facts">
                <span className="muted">was</span>
                <LongText text={old.get(name) || '(none)'} />
                <span className="muted">now</span>
                <LongText text={now.get(name) || '(none)'} />
              </dd>
            )}
          </Fragment>
        ))}
      </dl>
    </section>
  );
}

function factsOf(node: OutlineNode | undefined): Map<string, string> {
  if (!node) return new Map();
  const { box, properties } = node;
  const place = box ? `${Math.round(box.width)} × ${Math.round(box.height)} at ${describePoint(box)}` : 'not drawn';
  return new Map([['Box', place], ...Object.entries(properties)]);
}
