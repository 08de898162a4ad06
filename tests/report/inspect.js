// Runs around a report in a frame, and leaves what it finds in the outer page, as JSON.
function inspect(frame) {
  const page = frame.contentDocument;
  const faults = [];
  for (const svg of page.querySelectorAll('svg')) {
    const frameBox = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll('text')].map(text => ({words: text.textContent, box: text.getBoundingClientRect()}));
    // A text's box is taller than its letters, by the more the more scripts its font has.
    const ink = box => {
      const trim = 0.15 * Math.min(box.width, box.height);
      return box.width >= box.height ? [box.left, box.top + trim, box.right, box.bottom - trim]
                                     : [box.left + trim, box.top, box.right - trim, box.bottom];
    };
    const where = svg.getAttribute('aria-label').slice(0, 60);
    texts.forEach((text, number) => {
      const a = ink(text.box);
      if (a[0] < frameBox.left - 1 || a[1] < frameBox.top - 1 || a[2] > frameBox.right + 1 || a[3] > frameBox.bottom + 1) {
        faults.push(`${where}: "${text.words}" is cut off`);
      }
      for (const other of texts.slice(0, number)) {
        const b = ink(other.box);
        if (a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]) faults.push(`${where}: "${text.words}" overlaps "${other.words}"`);
      }
    });
  }
  for (const link of page.querySelectorAll('a')) {
    if (!page.querySelector(link.getAttribute('href'))) faults.push(`"${link.textContent}" leads nowhere`);
  }
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) faults.push('the page scrolls sideways');

  const entry = page.querySelector('[data-legend]');
  const series = entry.closest('svg').querySelector(`:scope > [data-key="${entry.dataset.legend}"]`);
  const widthAfterClick = () => {
    entry.dispatchEvent(new MouseEvent('click', {bubbles: true}));
    return series.getBoundingClientRect().width;
  };
  document.querySelector('pre').textContent = JSON.stringify({
    faults,
    charts: page.querySelectorAll('svg').length,
    scripts: page.scripts.length,
    title: page.querySelector('h1').textContent,
    hover: series.querySelector('title').textContent,
    hides: widthAfterClick() === 0 && widthAfterClick() > 0,
    requests: frame.contentWindow.performance.getEntriesByType('resource').map(resource => resource.name),
  });
  frame.remove();
}
