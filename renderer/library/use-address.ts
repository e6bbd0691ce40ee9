import { useLayoutEffect, useState } from 'react';
import { showInAddress } from '../data/address.ts';
import { onRouteChange, parsePlace, type Place } from '../route.ts';

/**
 * The page's address, as state that a field can be typed into: a change shows at once, and adds nothing to the history.
 * `resolve` turns an address that was navigated to into the one that it stands for. It must be memoised.
 */
export function useAddress(resolve?: (hash: string) => string): [Place & { link: string }, (link: string) => void] {
  const placeOf = (link: string): Place & { link: string } => ({ ...parsePlace(link), link });
  const [place, setPlace] = useState(() => placeOf(resolve?.(location.hash) ?? location.hash));
  useLayoutEffect(() => {
    const follow = (): void => {
      const link = resolve?.(location.hash) ?? location.hash;
      if (link !== location.hash) history.replaceState(null, '', link);
      setPlace((shown) => (shown.link === link ? shown : placeOf(link)));
    };
    follow();
    return onRouteChange(follow);
  }, [resolve]);
  return [
    place,
    (link) => {
      showInAddress(link);
      setPlace(placeOf(link));
    },
  ];
}
