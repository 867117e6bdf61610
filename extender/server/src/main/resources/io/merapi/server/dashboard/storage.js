/**
 * One stored value. Where the browser forbids storage the page still works, and forgets at a reload.
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string} key
 */
export function stored(area, key) {
  return {
    read() {
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    /** @param {string | null} value */
    write(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
      } catch {
        // Forbidden or full.
      }
    },
  };
}
