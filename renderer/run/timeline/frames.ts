interface Wanted {
  t: number;
  canvas: HTMLCanvasElement;
}

/** Draws moments of a video on canvases, one after another, from a player of its own. */
export class Frames {
  private readonly url: string;
  private readonly origin: number;
  private video: HTMLVideoElement | undefined;
  private waiting: Wanted[] = [];
  private working = false;

  /** `origin` is the time of the first frame on the run's clock. */
  constructor(url: string, origin: number) {
    this.url = url;
    this.origin = origin;
  }

  /** Returns the way to call it off. An `urgent` one goes before those that are waiting. */
  draw(t: number, canvas: HTMLCanvasElement, urgent = false): () => void {
    const wanted = { t, canvas };
    this.waiting = urgent ? [wanted, ...this.waiting] : [...this.waiting, wanted];
    if (!this.working) void this.work();
    return () => void (this.waiting = this.waiting.filter((each) => each !== wanted));
  }

  /** Gives up its connection. A later `draw` opens another. */
  close(): void {
    this.video?.removeAttribute('src');
    this.video?.load();
    this.video = undefined;
  }

  private async work(): Promise<void> {
    this.working = true;
    for (let wanted = this.waiting.shift(); wanted; wanted = this.waiting.shift()) await this.paint(wanted);
    this.working = false;
  }

  /** A video that cannot be played leaves the canvas empty: the picture says why. */
  private async paint({ t, canvas }: Wanted): Promise<void> {
    const video = (this.video ??= Object.assign(document.createElement('video'), { src: this.url, muted: true }));
    if (video.readyState < video.HAVE_METADATA) await next(video, 'loadedmetadata');
    if (video.readyState < video.HAVE_METADATA) return;
    video.currentTime = Math.max(0, Math.min((t - this.origin) / 1000, video.duration - 0.001));
    await next(video, 'seeked');
    const context = canvas.getContext('2d');
    if (!context || video.readyState < video.HAVE_CURRENT_DATA) return;
    context.imageSmoothingQuality = 'medium';
    context.drawImage(video, 0, 0, canvas.width, canvas.height);
  }
}

/** Resolves too when the video fails or is closed. */
function next(video: HTMLVideoElement, name: string): Promise<void> {
  if (video.error) return Promise.resolve();
  const listening = new AbortController();
  return new Promise<void>((resolve) => {
    for (const each of [name, 'error', 'emptied'])
      video.addEventListener(each, () => resolve(), { signal: listening.signal });
  }).finally(() => listening.abort());
}
