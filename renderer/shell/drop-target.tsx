import { FileUp } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { givenByDrop, type Given } from '../importing/given.ts';
import './drop-target.css';

/** The whole window takes files and folders. */
export function DropTarget({ kinds, onDrop }: { kinds: string; onDrop: (given: Given[]) => void }): ReactNode {
  const [over, setOver] = useState(false);
  const dropped = useEffectEvent(onDrop);
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', act: (event: DragEvent) => void): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && act(event), {
        signal: stop.signal,
      });
    // Or a drop that comes just as the pointer meets another element is refused.
    on('dragenter', (event) => event.preventDefault());
    on('dragover', (event) => {
      event.preventDefault();
      setOver(true);
    });
    on('dragleave', ({ relatedTarget }) => relatedTarget === null && setOver(false));
    on('drop', (event) => {
      // Or a browser would leave the app to show the file.
      event.preventDefault();
      setOver(false);
      if (event.dataTransfer) dropped(givenByDrop(event.dataTransfer));
    });
    return () => stop.abort();
  }, []);
  return (
    over && (
      <div className="drop-target">
        <FileUp />
        <strong>Drop to open</strong>
        <span className="muted">Failure Lab opens {kinds}.</span>
      </div>
    )
  );
}
