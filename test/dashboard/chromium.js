import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { chromium } from 'playwright-core';

/** Starts the Chromium that CHROMIUM names, or else the one on the PATH. */
export function launchChromium() {
  const name = process.env.CHROMIUM || 'chromium';
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = folders.map((folder) => resolve(folder, name)).find(existsSync);
  if (!executablePath) throw new Error(`${name} is not found: install Chromium, or set CHROMIUM to its path`);
  return chromium.launch({
    executablePath,
    // Without these it calls its maker's hosts at every start.
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}
