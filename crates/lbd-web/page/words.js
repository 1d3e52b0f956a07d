// Numbers in words.

/** @type {(count: number) => string} */
export const grouped = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) => `${grouped(count)} ${count === 1 ? noun : plural}`;

/** @type {(value: number) => string} */
export const chance = (value) => (value < 0.001 ? "< 0.001" : `= ${value.toFixed(3)}`);

/** @type {(corpus: Extent) => string} */
export const extent = ({ papers, until }) => counted(papers, "paper") + (until === null ? "" : ` up to ${until}`);

/** @type {(message: string) => string} */
export const sentence = (message) => message.charAt(0).toUpperCase() + message.slice(1).replace(/(?<![.?])$/, ".");
