/** Calls `show` once the slow server, which the page's address names, has answered. */
window.afterServer = async (show) => {
  const server = new URLSearchParams(location.search).get('server');
  await fetch(`${server}/work`, { method: 'POST', mode: 'no-cors' });
  show();
  navigator.sendBeacon(`${server}/shown`);
};
