// What the page's modules share.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>;
/** Parameters to set. An empty string removes one. */
type Changes = Record<string, string | number | string[]>;
type Point = [number, number];

interface YearScale {
  first: number;
  last: number;
  /** The width of a year. */
  step: number;
  x(year: number): number;
}

/** A question, and how its answer is drawn. */
interface View<Answer> {
  name: string;
  question: string;
  /** The parameters without which it is not asked. */
  needs: string[];
  fields(): Child;
  title(answer: Answer): string;
  /** It calls no server, so that a report can use it. */
  draw(answer: Answer): Child;
  /** What makes the first request quick, where `drawLive` then asks for the rest. */
  first?: Changes;
  drawLive?(answer: Answer, params: URLSearchParams, signal: AbortSignal): Child;
  /** What to ask for each format, where that is not the question itself for both CSV and RIS. */
  exports?: Record<string, keyof Answers>;
}
