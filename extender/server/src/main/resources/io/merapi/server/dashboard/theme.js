import { stored } from './storage.js';

/**
 * Switching back to the system's theme forgets the choice, so the page follows the system again.
 * @param {HTMLElement} button
 */
export function bindThemeToggle(button) {
  const saved = stored('localStorage', 'merapi.theme');
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const system = () => (systemIsDark.matches ? 'dark' : 'light');
  let chosen = saved.read();
  const other = () => ((chosen ?? system()) === 'dark' ? 'light' : 'dark');
  const apply = () => {
    document.documentElement.dataset.theme = chosen ?? 'system';
    button.textContent = other() === 'dark' ? 'Dark theme' : 'Light theme';
  };
  button.addEventListener('click', () => {
    chosen = other() === system() ? null : other();
    saved.write(chosen);
    apply();
  });
  systemIsDark.addEventListener('change', apply);
  apply();
}
