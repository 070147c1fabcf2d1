const KEY = 'echelon.theme';

export const THEMES = ['system', 'light', 'dark'] as const;

export function chosenTheme(): string {
  return localStorage.getItem(KEY) ?? 'system';
}

export function applyTheme(theme = chosenTheme()): void {
  localStorage.setItem(KEY, theme);
  document.documentElement.dataset.theme = theme;
}
