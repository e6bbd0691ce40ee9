import { toast } from '../parts/toast.tsx';

/** `link` is a hash, such as `runLink` gives. */
export async function copyLink(link: string, what: string): Promise<void> {
  const { href } = new URL(link, location.href);
  const copied = await navigator.clipboard.writeText(href).then(
    () => true,
    () => copyByCommand(href),
  );
  toast(
    copied ? { text: `Copied the link to ${what}.` } : { text: `Cannot copy here. The link is ${href}`, tone: 'bad' },
  );
}

/** Needs no permission, and the app's window grants none. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}
