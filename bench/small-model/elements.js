/** Runs in the page. The controls of a MiniWoB++ task, each with its centre. */
export function listElements() {
  const controls = 'button, input, textarea, select, a, .alink, [role=tab], h3';
  const kindOf = (element) => {
    if (element.matches('[type=checkbox], [type=radio]')) return element.type;
    if (element.matches('input, textarea')) return 'input';
    if (element.matches('a, .alink')) return 'link';
    return element.matches('select') ? 'select' : 'button';
  };
  const nameOf = (element) => {
    if (!element.matches('input, textarea, select')) return element.innerText || element.title;
    const label = element.labels[0] ?? element.previousElementSibling;
    return label?.matches('label') ? label.innerText : '';
  };
  return [...document.querySelectorAll(`:is(#area, .ui-dialog, .ui-menu) :is(${controls})`)].flatMap((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    if (width === 0 || height === 0 || element.querySelector(controls)) return [];
    const kind = kindOf(element);
    const value = kind === 'input' || kind === 'select' ? element.value : '';
    const name = nameOf(element).trim();
    return [{ kind, name, value, checked: element.checked, x: x + width / 2, y: y + height / 2 }];
  });
}
