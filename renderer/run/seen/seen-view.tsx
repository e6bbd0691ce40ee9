import { PanelLeftClose, PanelLeftOpen } from 'lucide-react';
import { useMemo, useState, type CSSProperties, type ReactNode } from 'react';
import { intentOf } from '../../../core/marks.ts';
import type { IntentReading } from '../../../core/step-reading.ts';
import type { Step } from '../../../core/steps.ts';
import type { Size } from '../../../core/ui.ts';
import { useField } from '../../data/store.ts';
import { useBlobUrl } from '../../data/use-blob.ts';
import { useView } from '../../data/workspace.ts';
import { Blank } from '../../parts/notice.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { Divider } from '../divider.tsx';
import { Fit } from '../picture/fit.tsx';
import { Marks } from '../picture/marks.tsx';
import type { RunProps } from '../run-props.ts';
import { usePromptEnd, usePromptEndsAhead } from '../use-prompt.ts';
import { useReading } from '../use-reading.ts';
import { isAnswer, observationBefore, observationIn } from './observation.ts';
import { SeenText } from './seen-text.tsx';
import './seen-view.css';

const FORMS = [
  { id: 'image', title: 'Image' },
  { id: 'text', title: 'Text' },
];
/** Shapes that differ by less than this are the same screen. */
const SAME_SHAPE = 0.05;

/** What the agent saw, for a run in which any of that was recorded. */
export function SeenView(props: RunProps): ReactNode {
  const { events, playhead } = props;
  const [shown, setShown] = useView('seen');
  const step = useField(playhead, 'step');
  const any = useMemo(() => playhead.steps.some(({ request }) => request) || events.some(isAnswer), [playhead, events]);
  if (!any || !step) return null;
  if (shown) return <Seen {...props} step={step} onHide={() => setShown(false)} />;
  return (
    <button className="seen-closed muted" onClick={() => setShown(true)}>
      <PanelLeftOpen />
      <span>What the agent saw</span>
    </button>
  );
}

function Seen({ step, onHide, ...props }: RunProps & { step: Step; onHide: () => void }): ReactNode {
  const { playhead } = props;
  usePromptEndsAhead(playhead);
  const [width, setWidth] = useView('seenWidth');
  const [asText, setAsText] = useView('seenAsText');
  const intent = intentOf(useReading(props, step), useField(playhead, 'action'));
  const { value: prompt, error } = usePromptEnd(step);
  const seen = useMemo(
    () => (step.request ? prompt && observationIn(prompt.messages) : observationBefore(step, playhead.steps)),
    [step, prompt, playhead],
  );
  const loading = step.request?.prompt !== undefined && !prompt && !error;
  const image = asText && seen?.text ? undefined : seen?.image;

  let content: ReactNode;
  if (image?.blob) content = <SeenImage blob={image.blob} viewport={step.before?.viewport} intent={intent} />;
  else if (image) content = <Blank title="A linked image, which is not fetched">{image.url}</Blank>;
  else if (seen?.text) content = <SeenText key={step.number} seen={seen} intent={intent} />;
  else if (!loading) content = <Blank title="Nothing that it saw before this step was recorded">{error}</Blank>;
  return (
    <section
      className="picture seen"
      aria-label="What the agent saw"
      aria-busy={loading || undefined}
      style={{ '--width': `${width}px` } as CSSProperties}
    >
      <div className="tab-bar line">
        <h2>Agent saw</h2>
        {seen?.image && seen.text ? (
          <Tabs
            label="Form"
            tabs={FORMS}
            selected={image ? 'image' : 'text'}
            onSelect={(id) => setAsText(id === 'text')}
          />
        ) : (
          <span className="clip muted" title={seen?.origin}>
            {seen?.origin}
          </span>
        )}
        <button className="icon-button push" aria-label="Hide what the agent saw" title="Hide" onClick={onHide}>
          <PanelLeftClose />
        </button>
      </div>
      <div className="picture-well">{content}</div>
      <Divider label="Width of what the agent saw" edge="right" size={width} least={200} onResize={setWidth} />
    </section>
  );
}

function SeenImage({ blob, viewport, intent }: { blob: string; viewport?: Size; intent?: IntentReading }): ReactNode {
  const { value: url, error } = useBlobUrl(blob);
  const [read, setRead] = useState<{ url?: string; size?: Size }>({});
  if (error || (url && read.url === url && !read.size))
    return (
      <Blank title="This image cannot be shown">{error ?? 'It is damaged, or of a kind that is not drawn.'}</Blank>
    );
  const size = read.size ?? viewport ?? { width: 1, height: 1 };
  // On a crop or a whole page, the screen's coordinates mean nothing.
  const whole = viewport && Math.abs(size.width / size.height - viewport.width / viewport.height) < SAME_SHAPE;
  return (
    <>
      <Fit size={size}>
        {url && (
          <img
            src={url}
            alt="The image that the agent was given"
            onLoad={({ currentTarget: { naturalWidth: width, naturalHeight: height } }) =>
              setRead({ url, size: { width, height } })
            }
            onError={() => setRead({ url })}
          />
        )}
        {whole && <Marks intent={intent} viewport={viewport} frame={size} />}
      </Fit>
      {read.size && <p className="seen-size muted">{`${size.width} × ${size.height}`}</p>}
    </>
  );
}
