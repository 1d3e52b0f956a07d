// The parts of the API's answers that the page reads. The Rust types of the same names document each field.

type Field = "title" | "abstract" | { section: number };
interface Hidden {
  later: number;
  undated: number;
  untagged: number;
}
interface Extent {
  papers: number;
  until: number | null;
  hidden: Hidden;
}
interface Noted {
  notes: string[];
  corpus: Extent;
}
interface YearCount {
  year: number;
  papers: number;
}
interface Matched {
  text: string;
  papers: number;
}
interface Cited {
  id: string;
  title: string;
  year: number | null;
}
interface Quote {
  sentence: string;
  field: Field;
  marks: Point[];
}
interface Subject {
  name: string;
  papers: number;
  forms: Matched[];
  headings: Matched[];
  narrower: Matched[];
}
interface Refusal {
  error: string;
  unknown?: { name: string; near: string[] };
}

interface Info {
  papers: number;
  with_abstract: number;
  with_year: number;
  with_full_text: number;
  with_headings: number;
  with_references: number;
  retracted: number;
  citations: number;
  years: Point | null;
  per_year: YearCount[];
  vocabularies: string[];
  hidden: Hidden;
}
interface Added {
  read: number;
  added: number;
  merged: number;
  skipped: number;
  problems: string[];
  notes?: string[];
}
interface Search extends Noted {
  total: number;
  hits: (Cited & { retracted: boolean; snippet: Quote | null })[];
}

interface Sided extends Quote {
  id: string;
  year: number | null;
  side: "a" | "c" | "direct";
}
interface Evidence extends Sided {
  together: boolean;
  negated: boolean;
  qualifiers: { heading: string; qualifiers: string[] }[];
}
interface Related {
  head: string;
  tail: string;
  type: string;
  directed: boolean;
}
interface Bridge {
  concept: string;
  variants: string[];
  score: number;
  with_a: number;
  with_c: number;
  a_years: YearCount[];
  c_years: YearCount[];
  q_value: number | null;
  evidence: Evidence[];
  relations: (Sided & Related & { papers: number })[];
}
interface Candidate {
  concept: string;
  variants: string[];
  types: string[];
  score: number;
  papers: number;
  direct: number;
  bridges: Bridge[];
}
interface Discovery extends Noted {
  a: Subject;
  candidates: Candidate[];
}
interface Connection extends Noted {
  a: Subject;
  c: Subject;
  score: number;
  percentile: number | null;
  direct: number;
  direct_years: YearCount[];
  direct_evidence: Evidence[];
  bridges: Bridge[];
  path: ({ kind: "term" | "vocabulary"; name: string } | ({ kind: "paper" } & Cited))[];
  cloud: number;
  topics: { concepts: string[]; near_a: number; near_c: number; papers: Cited[] }[];
}
interface Judged {
  name: string;
  auc: number | null;
  interval: Point | null;
  auc_matched: number | null;
  interval_matched: Point | null;
  curves: [Point[] | null, Point[] | null];
}
interface Validation extends Noted {
  cut: number;
  past_papers: number;
  future_papers: number;
  links: number;
  scorers: Judged[];
  discover: Record<"starts" | "precision" | "matched" | "random" | "commonest", number> | null;
}

type StoryEnd = ({ kind: "paper" } & Cited) | ({ kind: "concept" } & Subject);
interface StoryPaper extends Cited, Quote {
  label: string;
  terms: string[];
  clique: Cited[];
}
interface Story {
  papers: StoryPaper[];
  distances: number[];
  cost: number;
  p_value: number;
  q_value: number;
  dispersion: number;
  shortcuts: Point[];
  clusters: number;
}
interface Stories extends Noted {
  from: StoryEnd[];
  to: StoryEnd[];
  theta: number;
  clique: number;
  stories: Story[];
  usable_papers: number;
  searched_papers: number;
  pairs: number;
  stages: { name: string; stories: number }[];
}

interface Entry extends Cited, Quote {
  label: string;
  citations: number;
  is_trimmed: boolean;
  abbreviations: [string, string][];
  citance: { id: string; label: string; sentence: string } | null;
}
interface ReviewTopic {
  number: number;
  keywords: string[];
  papers: number;
  years: YearCount[];
  is_rest: boolean;
  entries: Entry[];
}
interface Leader {
  name: string;
  papers: number;
}
interface Review extends Noted {
  title: string;
  matching: number;
  mapped: number;
  topics: ReviewTopic[];
  ties: { topics: Point; weight: number }[];
  years: YearCount[];
  authors: Leader[];
  venues: Leader[];
  influential: Cited[];
  rising: (Cited & Record<"since" | "recent" | "earlier", number>)[];
}

interface IdeaSource extends Cited, Quote {
  concept: string | null;
}
interface Idea {
  text: string;
  concept: string | null;
  sources: IdeaSource[];
  nearest: (Cited & Quote & { similarity: number })[];
  copied: number;
  revisions: number;
}
interface Ideas extends Noted {
  seed: string;
  seeds: string[];
  direction: "forward" | "backward" | "linked";
  type: string | null;
  ideas: Idea[];
  known: Idea[];
  inspirations: Record<"semantic" | "graph" | "citations", IdeaSource[]>;
  generator: string;
  read: number;
}

interface Paper {
  id: string;
  title?: string;
  abstract?: string;
  year?: number;
  authors?: string[];
  venue?: string;
  headings?: string[];
  sections?: { heading: string; text: string }[];
  retracted?: boolean;
  link: string | null;
}
interface Mention {
  type: string;
  field: Field;
  start: number;
  end: number;
  entity: number;
}
interface Found {
  mentions: Mention[];
  entities: { name: string; concept: string | null; key: boolean }[];
}
interface Extracted extends Found {
  tagger: string;
  relations: (Related & { confidence: number; negated: boolean; entities: Point })[];
  sentences: { role: string; end: number }[];
  full_text:
    | (Found & { results: (Record<"task" | "dataset" | "method" | "metric", string> & { evidence: Quote })[] })
    | null;
  notes: string[];
}
interface Citers {
  total: number;
  citers: (Cited & { sentence: string | null })[];
}
interface PaperView {
  paper: Paper;
  extracted: Extracted;
  citers: Citers;
}

interface Answers {
  info: Info;
  concepts: { concepts: Matched[] };
  search: Search;
  show: Paper;
  citers: Citers;
  extract: Extracted;
  discover: Discovery;
  connect: Connection;
  validate: Validation;
  story: Stories;
  review: Review;
  ideas: Ideas;
  add: Added;
  fetch: Added;
  progress: { is_waiting: boolean; stage: string | null; done: number; total: number } | null;
}
