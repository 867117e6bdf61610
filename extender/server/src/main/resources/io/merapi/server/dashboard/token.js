import { stored } from './storage.js';

export const savedToken = stored('sessionStorage', 'merapi.token');

/**
 * Other characters cannot be sent in a header.
 * @param {string} text
 */
export const looksLikeToken = (text) => /^[!-~]+$/.test(text);

/** Reads #token=... and removes it from the address bar and from the tab's history. */
export function takeTokenFromAddress() {
  const encoded = /[#&]token=([^&]*)/.exec(location.hash)?.[1];
  if (encoded === undefined) return null;
  const address = new URL(location.href);
  address.hash = '';
  history.replaceState(null, '', address);
  try {
    // URLSearchParams would turn the + of a Base64 token into a space.
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}
