import type { Slide } from '../slide';
import { type Markup, markup, prose } from './markup';
import { page, table } from './page';

const LONG_TITLE = 70;

const STYLE = `
main { padding: clamp(2rem, 8vh, 6rem) clamp(1.25rem, 5vw, 3rem) 7rem; font-size: 1.1rem; }
h1 { margin-bottom: 1.5rem; font-size: clamp(1.5rem, 4vw, 2.4rem); }
h1.long { font-size: 1.45rem; line-height: 1.35; }
li { margin: 0.5rem 0; }
td { font-size: 1rem; }
.warning { padding: 0.75rem 1rem; border-radius: 6px; background: var(--warn-well); color: var(--warn); }
nav {
  position: fixed; inset: auto 0 0; display: flex; gap: 1rem; align-items: center; justify-content: center;
  padding: 0.75rem; border-top: 1px solid var(--line); background: var(--page);
}
output { min-width: 4rem; color: var(--soft); text-align: center; font-variant-numeric: tabular-nums; }
button[aria-disabled='true'] { opacity: 0.45; }
@media print { nav { display: none; } section[hidden] { display: block !important; } section { break-after: page; } }
`;

// The address holds the slide's number, so that a reload stays on it.
const SCRIPT = `
const slides = [...document.querySelectorAll('section')];
const [back, next] = document.querySelectorAll('nav button');
let at = 0;
function show(index) {
  at = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, other) => (slide.hidden = other !== at));
  back.ariaDisabled = at === 0;
  next.ariaDisabled = at === slides.length - 1;
  document.querySelector('output').value = at + 1 + ' / ' + slides.length;
  location.replace('#' + (at + 1));
  scrollTo(0, 0);
}
back.onclick = () => show(at - 1);
next.onclick = () => show(at + 1);
onkeydown = (event) => {
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: slides.length }[event.key];
  if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(to);
};
onhashchange = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
onhashchange();
`;

export function slidesPage(title: string, slides: Slide[]): string {
  const body = markup`<main aria-live="polite">${slides.map(section)}</main>
    <nav aria-label="Slides">
      <button aria-keyshortcuts="ArrowLeft">← Back</button>
      <output></output>
      <button aria-keyshortcuts="ArrowRight">Next →</button>
    </nav>`;
  return page(title, body, { style: STYLE, script: SCRIPT });
}

function section(slide: Slide): Markup {
  const { label, title, text, warning, bullets = [], code } = slide;
  return markup`<section>
    ${label && markup`<p class="label">${label}</p>`}
    <h1 class="${title.length > LONG_TITLE && 'long'}">${prose(title)}</h1>
    ${text && markup`<p>${prose(text)}</p>`}
    ${warning && markup`<p class="warning">${prose(warning)}</p>`}
    ${bullets.length > 0 && markup`<ul>${bullets.map((bullet) => markup`<li>${prose(bullet)}</li>`)}</ul>`}
    ${code && markup`<pre>${code}</pre>`}
    ${slide.table && table(slide.table.columns, slide.table.rows)}
  </section>`;
}
